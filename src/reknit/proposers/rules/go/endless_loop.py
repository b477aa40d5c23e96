"""A loop whose counter does not move, or moves the wrong way."""

import re
from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.shared.code import Code, texts
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _loops
from reknit.records.repair import Reading

ERRORS = ("Timeout", "Panic")


def read(scene: Scene) -> Iterator[Reading]:
    is_stuck = scene.error.is_a("Timeout")
    if not is_stuck and not scene.matching("index out of range"):
        return
    lines = [each.line for each in scene.error.own_frames if each.path == scene.tree.path]
    for loop in scene.root.find("for_statement"):
        if not any(line in loop.lines for line in lines):
            continue
        for counted in _loops.counted(loop["body"]):
            if counted.loop == loop and (counted.sign[0], counted.step) in (
                ("<", "--"),
                (">", "++"),
            ):
                step = "++" if counted.step == "--" else "--"
                edit = scopes.header(loop)["update"].token(counted.step).replaced(step)
                yield Reading(f"`{counted.name}` moves away from its limit", 0.85, (edit,))
        if is_stuck and scopes.header(loop).type == "binary_expression":
            yield from _stalled(loop, scopes.header(loop))


def _stalled(loop: Code, test: Code) -> Iterator[Reading]:
    name, body = test["left"].text, scopes.statements(loop)
    tested = set(texts(test.all("name")))
    changes = [
        scopes.holder(each)
        for each in loop.all("name")
        if each.text in tested and scopes.is_assigned(each)
    ]
    is_index = any(at == name for _, _, at in scopes.indexes(loop))
    if not changes and body and is_index and test["operator"].text == "<":
        yield Reading(f"`{name}` never moves", 0.75, (body[-1].line_below(f"{name}++"),))
    for change in changes:
        if change.type == "short_var_declaration":
            edit = change.token(":=").replaced("=")
            yield Reading("`:=` makes a new variable, and the loop tests the old", 0.85, (edit,))
        elif re.fullmatch(rf"{name} = mid\w*", change.text):
            edit = change.replaced(f"{change} + 1")
            yield Reading("the search must move past its middle", 0.65, (edit,))
        elif len(changes) == 1 and change == body[-1] and change.type == "inc_statement":
            skips = loop.find("continue_statement")
            edits = tuple(each.line_above(change.text) for each in skips)
            yield from [Reading("`continue` skips the step", 0.8, edits)] * bool(skips)
