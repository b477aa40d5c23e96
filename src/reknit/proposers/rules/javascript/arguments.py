"""A call whose arguments are not those that its function takes."""

import itertools
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import FUNCTIONS, Code
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import declaration, position, uses
from reknit.languages.shared.code import texts
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    flow = fault.flow
    reached = [each for holder in fault.holders for each in flow.trail(holder)]
    for function in dict.fromkeys(e.function for e in reached if position(e) is not None):
        for call in filter(
            fault.is_on_stack if function.name != "constructor" else bool, flow.calls(function)
        ):
            if all(each.type != "spread_element" for each in call.arguments):
                yield from _swapped(fault, call, function)
                yield from _left_out(call, function)
                yield from _packed(call, function)


def _words(code: Code) -> set[str]:
    return {word.removesuffix("s") for word in spelling.senses(code.name)}


def _swapped(fault: Fault, call: Code, function: Code) -> Iterator[Reading]:
    pairs = list(zip(call.arguments, (each.pattern for each in function.parameters), strict=False))
    for (one, first), (other, second) in itertools.combinations(pairs, 2):
        crossed = bool(_words(one) & _words(second)) + bool(_words(other) & _words(first))
        if not (_words(one) & _words(first) or _words(other) & _words(second)):
            # A number in a variable may as well be in its place, and need to be made text.
            kinds = {fault.type_of(first), fault.type_of(second)}
            is_open = kinds == {"number", "string"} and "number" not in (one.type, other.type)
            support = (0.6 if len(pairs) == 2 and not is_open else 0.45, 0.75, 0.9)[crossed]
            edits = one.becomes(other.text) + other.becomes(one.text)
            yield Reading(f"the arguments of `{call.name}` are swapped", support, edits)


def _left_out(call: Code, function: Code) -> Iterator[Reading]:
    arguments, wanted = call.arguments, function.required
    if len(wanted) != len(arguments) + 1:
        return
    variables = [declaration(call, name) for name in call.visible]
    idle = [each for each in variables if each.parent["value"] and not uses(each)]
    idle = [each for each in idle if each.parent.end <= call.start]
    for index, parameter in enumerate(wanted):
        for variable in variables:
            is_passed = any(each.text == variable.text for each in arguments)
            is_own = call in variable.parent["value"] or variable.parent.type in FUNCTIONS[:1]
            if is_passed or is_own or not _words(variable) & _words(parameter):
                continue
            if index < len(arguments):
                edits = arguments[index].wrapped(f"{variable.text}, ")
            elif arguments:
                edits = arguments[-1].suffixed(f", {variable.text}")
            else:
                edits = call["arguments"].becomes(f"({variable.text})")
            has_rival = any(each != variable for each in idle)
            support = 0.85 if variable.text == parameter.text else 0.45 if has_rival else 0.65
            yield Reading(f"`{call.name}` is not given its `{parameter.text}`", support, edits)


def _packed(call: Code, function: Code) -> Iterator[Reading]:
    """One object for several parameters, or the reverse."""
    arguments, wanted = call.arguments, function.required
    if len(wanted) == 1 and wanted[0].type == "object_pattern":
        keys = [each["key"].text or each.pattern.text for each in wanted[0].children]
        if 1 < len(arguments) <= len(keys):
            passed = texts(arguments)
            free = (key for key in keys if key not in passed)
            named = [each if each in keys else f"{next(free)}: {each}" for each in passed]
            edits = call["arguments"].becomes(f"({{ {', '.join(named)} }})")
            yield Reading(f"`{call.name}` takes one object", 0.75, edits)
    elif len(wanted) > 1 and len(arguments) == 1 and arguments[0].type == "object":
        given = {
            each["key"].text or each.text: (each["value"] or each).text
            for each in arguments[0].children
        }
        if set(given) == {each.text for each in wanted}:
            edits = arguments[0].becomes(", ".join(given[each.text] for each in wanted))
            yield Reading(f"`{call.name}` takes separate arguments", 0.85, edits)
