"""A parser that does not fit the data: `Atoi` for fractions, or a layout of another language."""

import re
from collections.abc import Iterator

from reknit.languages.go import data_faults, failures, scopes
from reknit.languages.shared.code import Code, texts
from reknit.languages.shared.scene import Scene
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
            each.replaced(f'"{meant}"')
            for root in scene.roots
            for each in root.all("string")
            if each.unquoted == layout[1] and _is_layout(each)
        )
        yield Reading("a layout is Go's reference date", 0.85, edits)
    if not scene.matching("^strconv.Atoi") or not re.fullmatch(r"-?\d+\.\d+", value):
        return
    for call in failures.sites(scene.message, scene.roots):
        names = texts(scopes.holder(call)["left"].children)
        if names and "d" not in _formats.verbs(scene, names[0]):
            code = f"strconv.ParseFloat({call['arguments'].child(0)}, 64)"
            yield Reading("the numbers have fractions", 0.7, (call.replaced(code),))


def _is_layout(string: Code) -> bool:
    """As against the same text in a message."""
    call = string.inside("call_expression")
    return not call or bool(re.search(r"Parse|Format", call["function"].text))


def _translated(layout: str) -> str:
    if re.fullmatch(r"(19|20)\d\d-\d\d-\d\d", layout):  # some other date, as an example
        return "2006-01-02"
    for foreign, number in LAYOUT.items():
        layout = re.sub(foreign, number, layout)
    return layout
