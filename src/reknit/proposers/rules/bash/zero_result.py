"""Arithmetic whose value is 0 has status 1, which ends a script under `set -e`."""

import re
from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash._script import (
    NAME,
    arguments,
    arithmetic,
    commands,
    is_tested,
    unbound,
)
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("CommandFailed", "ShellError")
TARGET = rf"\$?({NAME}(?:\[.*?\])?)"


def read(scene: Scene) -> Iterator[Reading]:
    statements = [*arithmetic(scene), *commands(scene, "let")]
    edits = [edit for each in statements if not is_tested(each) for edit in _assigned(each)]
    command = scene.error.details.get("inner", "")
    is_zero = re.match(r"\(\(|let ", command) and scene.error.details["status"] == "1"
    is_new_entry = unbound(scene) and re.search(r"\] *(\+\+|\+=).*\)\)", scene.frame.code)
    if is_zero or is_new_entry:
        yield from reading("arithmetic that gives 0 ends the script under `set -e`", 0.9, edits)
    if scene.matching(r"expr\b.*status 1$|expr: syntax error"):
        edits += [edit for each in commands(scene, "expr") for edit in _without_expr(each)]
        yield from reading("`expr` fails on a result of 0, and on a bare `*`", 0.85, edits)
    if scene.matching(r"\d(\+\+|--): syntax error|attempted assignment to non-variable"):
        yield from reading("a `$` makes a value of the variable that was to change", 0.9, edits)


def _assigned(statement: Code) -> Iterator[Edit]:
    if statement.type == "command":
        sums = [each.text.strip("\"'") for each in arguments(statement)]
    else:
        sums = [statement.text[2:-2]] if statement.type == "compound_statement" else []
    assignments = [_as_assignment(each.strip()) for each in sums]
    if assignments and all(assignments):
        yield statement.replaced("; ".join(assignments))


def _as_assignment(change: str) -> str:
    if "," in change:
        return ""
    step = re.fullmatch(rf"{TARGET} *(\+\+|--)", change)
    if step or (step := re.fullmatch(rf"(?=..{TARGET}$)(\+\+|--).*", change)):
        return f"{step[1]}=$(({_read(step[1])} {step[2][0]} 1))"
    if not (found := re.fullmatch(rf"{TARGET} *([-+*/%]?)=(?!=) *(.+)", change)):
        return ""
    name, sign, value = found.groups()
    if sign and sign != "+" and re.search(r"[^\w$\[\]{}]", value):
        value = f"({value})"
    return f"{name}=$(({_read(name)} {sign} {value}))" if sign else f"{name}=$(({value}))"


def _read(target: str) -> str:
    """`++` starts an entry at 0, and `set -u` lets an assignment do so only this way."""
    return f"${{{target}:-0}}" if "[" in target else target


def _without_expr(command: Code) -> Iterator[Edit]:
    words = [each.text.strip("\"'\\") for each in arguments(command)]
    is_sum = all(re.fullmatch(r"\$\{?\w+\}?|\d+|[-+*/%()]", word) for word in words)
    if is_sum and command.parent.type == "command_substitution":
        yield command.parent.replaced(f"$(({' '.join(words)}))")
