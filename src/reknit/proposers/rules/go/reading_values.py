"""A parser that does not fit the data: `Atoi` for fractions, or a layout of another language."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import data_faults, failures, scopes
from reknit.languages.go.scopes import side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree
from reknit.proposers.rules.go import _formats
from reknit.records.repair import Reading

ERRORS = ("ReturnedError",)
LAYOUT = {
    "YYYY|yyyy|%Y": "2006",
    "(?<=:)(mm|MM)|%M": "04",
    "MM|mm|%m": "01",
    "DD|dd|%d": "02",
    "HH|hh|%H": "15",
    "ss|SS|%S": "05",
}


def read(scene: Scene) -> Iterator[Reading]:
    value = data_faults.unparsed(scene) or ""
    layout = scene.matching(r'^parsing time ".*" as "(.*)": cannot')
    if layout and (meant := _translated(layout[1])) != layout[1]:
        edits = tuple(
            tree.replace(each, f'"{meant}"')
            for tree in scene.trees
            for each in tree.all("string")
            if tree.text_of(each) == layout[1] and _is_layout(tree, each)
        )
        yield Reading("a layout is Go's reference date", 0.85, edits)
    if not scene.matching("^strconv.Atoi") or not re.fullmatch(r"-?\d+\.\d+", value):
        return
    for tree, call in failures.sites(scene.message, scene.trees):
        names = [*map(tree.source, side(scopes.holder(call), "left"))]
        if names and "d" not in _formats.verbs(scene, names[0]):
            code = f"strconv.ParseFloat({tree.source(side(call, 'arguments')[0])}, 64)"
            yield Reading("the numbers have fractions", 0.7, (tree.replace(call, code),))


def _is_layout(tree: Tree, string: Node) -> bool:
    """As against the same text in a message."""
    call = scopes.around(string, "call_expression")
    return not call or bool(re.search(r"Parse|Format", scopes.callee(tree, call)))


def _translated(layout: str) -> str:
    if re.fullmatch(r"(19|20)\d\d-\d\d-\d\d", layout):  # some other date, as an example
        return "2006-01-02"
    for foreign, number in LAYOUT.items():
        layout = re.sub(foreign, number, layout)
    return layout
