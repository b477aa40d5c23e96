"""A counter, a total or an entry that is added to before it has a value."""

import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash import _script
from reknit.proposers.rules.bash._script import LOOPS, NAME, bindings, function_of, unbound
from reknit.proposers.rules.shared import _doubts
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("ShellError",)


def read(scene: Scene) -> Iterator[Reading]:
    name = unbound(scene).partition("[")[0]
    if not re.fullmatch(NAME, name):
        return
    if name in _script.array_names(scene):
        yield from reading("an entry is read before it has a value", 0.8, _entries(scene))
    changes = _changes(scene, name)
    if not changes:
        return
    starts = [each for each in _script.assignments(scene, name) if each not in changes]
    if starts or not (start := _start(name, changes)):
        return
    loop = [*changes[0].around(*LOOPS)][-1:]
    declared = [each for each in bindings(scene, name) if each.parent.type == "declaration_command"]
    if declared:
        edit = declared[0].followed(f"={start}")
    elif loop and (not function_of(loop[0]) or _is_only_in(scene, name, function_of(loop[0]))):
        edit = loop[0].line_above(f"{name}={start}")
    elif function_of(changes[0]):
        edit = function_of(changes[0]).line_above(f"{name}={start}")
    else:
        return
    # A start that is there but misspelt is the likelier fault, and may not be 0.
    for other, likeness in spelling.near(name, _script.variables(scene)):
        uses = [each for each in scene.everywhere("variable_name") if each.text == other]
        if len(uses) == 1 and uses[0].start < changes[0].start:
            slip = f"`{other}` is a slip for `{name}`"
            yield Reading(slip, min(1.0, likeness + 0.2), (uses[0].replaced(name),))
            return
        if uses:
            return
    # In nested loops it might start afresh in each round of the outer one.
    is_nested = len([*changes[0].around(*LOOPS)]) > 1 and _is_only_in(scene, name, loop[0])
    # A number that is shown before it is first added to, as a line's is, may start at 1.
    is_open = start == "0" and (
        scene.frame.line < changes[0].line or _doubts.has_own_start(scene.root)
    )
    support = 0.4 if is_nested or is_open else 0.75
    yield Reading(f"`{name}` is added to, but never started", support, (edit,))


def _changes(scene: Scene, name: str) -> list[Code]:
    grown = [
        each
        for each in _script.assignments(scene, name)
        if each.matching(rf"^{name}\+=") or each["value"].matching(rf"\b{name}\b")
    ]
    sums = [*_script.arithmetic(scene), *_script.commands(scene, "let")]
    return grown + [each for each in sums if each.matching(rf"\b{name} *(\+\+|\+=)|\+\+{name}\b")]


def _start(name: str, changes: list[Code]) -> str:
    if changes[0].matching(r"^\w+\+=\("):
        return "()"
    if not changes[0].matching(r"\(\(|^let |expr "):
        return '""' if changes[0].matching(rf'^\w+(\+=|="?\$\{{?{name}\b)') else ""
    if changes[0].matching(rf"\b{name}\}}? *\*"):
        return "1"
    return "0" if changes[0].matching(rf"\b{name}\}}? *\+|\+[+ $]*{name}\b") else ""


def _is_only_in(scene: Scene, name: str, holder: Code) -> bool:
    return all(each in holder for each in scene.everywhere("variable_name") if each.text == name)


def _entries(scene: Scene) -> Iterator[Edit]:
    """Only where an entry is added to, or asked whether it is there."""
    for entry in scene.everywhere("subscript"):
        expansion = entry.parent if entry.parent.text == f"${{{entry}}}" else None
        assignment = entry.inside("variable_assignment")
        if assignment["name"].text == entry.text and entry in assignment["value"]:
            if entry.inside("arithmetic_expansion"):
                yield (expansion or entry).replaced(f"${{{entry}:-0}}")
            elif expansion:
                yield expansion.replaced(f"${{{entry}:-}}")
        elif expansion and expansion.inside("test_command").matching(
            rf'(-[zn]|\[|!) "?{re.escape(expansion.text)}"? (\]|&&|\|\|)'
        ):
            yield expansion.replaced(f"${{{entry}:-}}")
