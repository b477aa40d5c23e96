"""A property that is called, or a function that is used without being called."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import CALLS, LOOKUPS, NAMES, Code, joined
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import declaration
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _kin
from reknit.records.repair import Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    callee = fault.callee
    kind = fault.type_of(callee) if callee else ""
    is_getter = any(each.token("get") for each in fault.flow.functions(callee))
    if callee and (is_getter or kind not in ("", "function", *faults.NOTHING)):
        calls = [each.call for each in _kin.accesses(callee) if each.call] or [callee.call]
        if fault.method and not any(each.arguments for each in calls):
            edits = joined(each["arguments"].becomes("") for each in calls)
            yield Reading(f"`{callee.name}` is a property, and no method", 0.9, edits)
        elif kind in ("Array", "Object", "Map") and len(callee.call.arguments) == 1:
            key = callee.call.argument.text
            edits = callee.call["arguments"].becomes(
                f".get({key})" if kind == "Map" else f"[{key}]"
            )
            yield Reading(f"`{callee.name}` is looked up, and not called", 0.75, edits)
    for holder in fault.holders:
        if fault.type_of(holder) == "function":
            yield from _uncalled(fault, holder)
    if scene.matching(r'is not a function|"(callback|listener)" argument must be'):
        yield from _called_too_soon(fault)


def _uncalled(fault: Fault, holder: Code) -> Iterator[Reading]:
    for each in fault.flow.trail(holder):
        functions = fault.flow.functions(each)
        is_built_in = each.type == "member_expression" and not fault.flow.stored(each.name)
        if (
            each.type in (*NAMES, *LOOKUPS)
            and declaration(each) != each
            and (functions or is_built_in)
        ):
            is_class = any(function.name == "constructor" for function in functions)
            if not any(function.required for function in functions) and not is_class:
                yield Reading(f"`{each.name}` is never called", 0.8, each.suffixed("()"))
            return


def _called_too_soon(fault: Fault) -> Iterator[Reading]:
    """`setTimeout(report(), 10)`"""
    for call in fault.here(*CALLS):
        passed = call.argument
        if call.name in ("setTimeout", "setInterval", "setImmediate") and passed.callee:
            yield Reading(f"`{passed.name}` runs at once", 0.8, passed.wrapped("() => "))
