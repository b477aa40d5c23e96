"""A loop over keys, values or entries, which takes them for one of the other two."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import Code
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import VISITING, position, uses
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    flow = fault.flow
    reached = [each for holder in fault.holders for each in flow.trail(holder)]
    for code in dict.fromkeys(reached):
        element = code.parent if code.parent.type == "array_pattern" else code
        if position(code) in (0, 1) and (call := code.function.passed_to):
            yield from _two_parameters(fault, call)
        for source in flow.lists(flow.container(element)):
            yield from _other_part(fault, element, source)
    for call in flow.all("call_expression") if fault.absent else ():
        if re.fullmatch(r"Object\.(keys|values|entries)", call.callee.text):
            if fault.type_of(call.argument) == "Map":
                edits = call.becomes(f"[...{call.argument.operand}.{call.name}()]")
                yield Reading(f"`{call.callee.text}` sees nothing in a Map", 0.85, edits)


def _two_parameters(fault: Fault, call: Code) -> Iterator[Reading]:
    parameters = call.argument.parameters
    if len(parameters) != 2 or call.name not in VISITING:
        return
    first, second = parameters
    if any(each.name == "entries" for each in fault.flow.lists(call.receiver)):
        if first.pattern.type == "identifier" and second.pattern.text not in ("i", "index"):
            edits = call.argument["parameters"].becomes(
                f"([{first.pattern.text}, {second.pattern.text}])"
            )
            yield Reading("each entry is one pair", 0.85, edits)
    elif fault.type_of(call.receiver) == "Map":
        edits = first.becomes(second.text) + second.becomes(first.text)
        yield Reading("a Map gives the value first, and then the key", 0.8, edits)


def _other_part(fault: Fault, element: Code, source: Code) -> Iterator[Reading]:
    is_pair = element.type == "array_pattern"
    found = [] if is_pair else uses(element)
    if any(each.parent["index"] == each or each.passed_to.name == "get" for each in found):
        return
    meant = "entries" if is_pair else "values"
    if source.callee.receiver and source.name in {"keys", "values", "entries"} - {meant}:
        edits = source.callee["property"].becomes(meant)
        yield Reading(f"the code takes its {source.name} for its {meant}", 0.75, edits)
    elif not is_pair and source == element.parent["right"] and fault.type_of(source) == "Map":
        yield Reading("a Map gives pairs, and not values", 0.75, source.suffixed(".values()"))
