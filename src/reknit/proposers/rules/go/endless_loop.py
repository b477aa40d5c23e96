"""A loop whose counter does not move, or moves the wrong way."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.scopes import part
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, first_line, last_line, walk
from reknit.proposers.rules.go import _edits, _loops
from reknit.records.repair import Reading

ERRORS = ("Timeout", "Panic")


def read(scene: Scene) -> Iterator[Reading]:
    tree, is_stuck = scene.tree, scene.error.is_a("Timeout")
    if not is_stuck and not scene.matching("index out of range"):
        return
    lines = [each.line for each in scene.error.own_frames if each.path == tree.path]
    for loop in walk(tree.root, "for_statement"):
        if not any(first_line(loop) <= line <= last_line(loop) for line in lines):
            continue
        for counted in _loops.counted(tree, part(loop, "body")):
            if counted.loop == loop and (counted.sign[0], counted.step) in (
                ("<", "--"),
                (">", "++"),
            ):
                step = "++" if counted.step == "--" else "--"
                edit = _edits.sign(tree, part(scopes.header(loop), "update"), counted.step, step)
                yield Reading(f"`{counted.name}` moves away from its limit", 0.85, (edit,))
        if is_stuck and scopes.header(loop).type == "binary_expression":
            yield from _stalled(tree, loop, scopes.header(loop))


def _stalled(tree: Tree, loop: Node, test: Node) -> Iterator[Reading]:
    name, body = tree.source(part(test, "left")), scopes.statements(loop)
    tested = set(map(tree.source, tree.all("name", test)))
    changes = [
        scopes.holder(each)
        for each in tree.all("name", loop)
        if tree.source(each) in tested and scopes.is_assigned(each)
    ]
    is_index = any(at == name for _, _, at in scopes.indexes(tree, loop))
    if not changes and body and is_index and scopes.operator(test) == "<":
        yield Reading(f"`{name}` never moves", 0.75, (_edits.below(tree, body[-1], f"{name}++"),))
    for change in changes:
        if change.type == "short_var_declaration":
            edit = _edits.sign(tree, change, ":=", "=")
            yield Reading("`:=` makes a new variable, and the loop tests the old", 0.85, (edit,))
        elif re.fullmatch(rf"{name} = mid\w*", tree.source(change)):
            edit = tree.replace(change, f"{tree.source(change)} + 1")
            yield Reading("the search must move past its middle", 0.65, (edit,))
        elif len(changes) == 1 and change == body[-1] and change.type == "inc_statement":
            skips = list(walk(loop, "continue_statement"))
            edits = tuple(_edits.above(tree, each, tree.source(change)) for each in skips)
            yield from [Reading("`continue` skips the step", 0.8, edits)] * bool(skips)
