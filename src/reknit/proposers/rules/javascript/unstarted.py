"""A list, a table or an entry in one, which is filled before it is started."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import CALLS, FIELDS, Code
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import is_written, uses
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _kin
from reknit.records.repair import Reading

ERRORS = ("TypeError",)
STARTS = {"push": "[]", "unshift": "[]", "add": "new Set()", "set": "new Map()"}


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    if scene.matching("Reduce of empty array"):
        yield from _sum(fault)
    yield from _first_element_as_total(fault)
    target = fault.absent
    if not target or scene.matching("of null"):
        return
    same = _kin.alike(target)
    start = next(filter(None, map(_start_for, (target, *same))), "")
    if target["index"] or (target.callee and target.name == "get"):
        yield from _entry(fault, target, _start_for(target))
    elif target.receiver.type == "this" and not fault.flow.stored(target.name):
        yield from _field(target, start)
    elif (
        start
        and len(fault.trail) == 2
        and (declarator := fault.trail[1].parent).type == "variable_declarator"
    ):
        yield Reading(f"`{target.text}` is never started", 0.85, declarator.suffixed(f" = {start}"))


def _start_for(use: Code) -> str:
    access = use.access
    if access["index"] and is_written(access):
        is_counted = access.user.type != "assignment_expression"
        is_list = re.fullmatch(r"[ijk]|\d+|col|row|[xy]", access["index"].text)
        return "" if is_counted else "[]" if is_list else "{}"
    if access.name in ("has", "get") and use.type != "subscript_expression":
        return ""
    return STARTS.get(access.name, "") if access.call else ""


def _entry(fault: Fault, target: Code, start: str) -> Iterator[Reading]:
    table, statement = target.receiver, target.statement
    # A table with entries written out has a fixed set of keys, and this one is wrong.
    is_fixed = any(
        (each.type in ("object", "array") and each.children) or each.callee.name in ("from", "map")
        for each in fault.flow.trail(table)
    )
    is_started = any(is_written(e.access) or e.access.name == "set" for e in _kin.alike(table))
    if not start or target not in statement.inner or statement.function != target.function:
        return
    if target["index"] and fault.type_of(table) != "Map":
        line = f"{target.text} ??= {start}"
    elif target.callee:
        key = target.argument.text
        line = f"if (!{table.text}.has({key})) {table.text}.set({key}, {start})"
    else:
        return
    support = 0.4 if is_fixed or is_started else 0.8
    yield Reading(
        "a new key has no entry yet", support, statement.preceded_by(line + target.semicolon)
    )


def _field(target: Code, start: str) -> Iterator[Reading]:
    body, name = target.inside("class_body"), target.name
    constructor = body.first(each for each in body.children if each.name == "constructor")
    field = body.first(each for each in body.children if each.type in FIELDS and each.name == name)
    declared = field["type"].inner.text
    for kind, empty in (
        (r".*\[\]|Array<.*", "[]"),
        ("Map<.*", "new Map()"),
        ("Set<.*", "new Set()"),
        ("Record<.*", "{}"),
    ):
        start = empty if start and re.fullmatch(kind, declared) else start
    if name in (each.pattern.text for each in constructor.parameters):
        reason, start = f"the constructor never stores `{name}`", name
    elif start and field:
        edits = field.token("!").becomes("") if field.token("!") else ()
        yield Reading(f"`{name}` is never started", 0.8, edits + field.suffixed(f" = {start}"))
        return
    else:
        reason = f"`{name}` is never started"
    if not start or not body:
        return
    line = f"this.{name} = {start}{target.semicolon}"
    if statements := constructor["body"].children:
        calling = [each for each in statements if "this." in each.text and each.inner.callee]
        edits = calling[0].preceded_by(line) if calling else statements[-1].followed_by(line)
    elif constructor:
        edits = constructor["body"].becomes(f"{{ {line} }}")
    else:
        edits = body.inner.preceded_by(line.removeprefix("this."))
    yield Reading(reason, 0.85 if start == name else 0.65, edits)


def _sum(fault: Fault) -> Iterator[Reading]:
    for call in (each for each in fault.here(*CALLS) if each.name == "reduce"):
        if [each["operator"].text for each in call.argument.results] == ["+"]:
            yield Reading("a sum starts at 0", 0.8, call.argument.suffixed(", 0"))


def _first_element_as_total(fault: Fault) -> Iterator[Reading]:
    """With no initial value, `reduce` starts from the first element, whatever its type."""
    made = [each for holder in fault.holders for each in fault.flow.trail(holder)]
    for call in dict.fromkeys(each if each.callee else each.function.passed_to for each in made):
        function = call.argument
        if call.name != "reduce" or len(call.arguments) != 1 or len(function.parameters) < 2:
            continue
        total, item = (uses(each.pattern) for each in function.parameters[:2])
        is_sum = any(each.user["operator"].text in ("+", "+=") for each in total)
        start = "0" if is_sum and any(each.access for each in item) else ""
        if start := start or next(filter(None, map(_start_for, total)), ""):
            yield Reading(
                "`reduce` needs a value to start from", 0.85, function.suffixed(f", {start}")
            )
