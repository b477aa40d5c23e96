"""A list where one element is meant, or a pattern of the wrong kind for its value."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import Code
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import VISITING
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _kin
from reknit.proposers.rules.shared import _doubts
from reknit.records.repair import Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    flow = fault.flow
    for holder in fault.holders:
        trail = flow.trail(holder)
        kinds = {each.type for each in trail}
        kind = fault.type_of(holder)
        if holder.type == "array_pattern" and (kind == "Object" or "object" in kinds):
            yield from _as_object(holder, faults.keys(fault.value(holder)) or _written_keys(trail))
        elif holder.type == "object_pattern" and _is_list(fault, holder, trail):
            if all(each.type.startswith("shorthand") for each in holder.children):
                yield _as_list(holder, trail)
        elif holder.type != "array_pattern":
            for call in (each for each in trail if each.callee and each.name == "filter"):
                if kind in ("Array", "") and not _is_used_as_list(holder):
                    edits = call.callee["property"].becomes("find")
                    support = 0.4 if _doubts.is_plural(call.parent["name"].text) else 0.8
                    yield Reading("`filter` gives a list, and `find` one element", support, edits)
    for call in (each for each in fault.trail if each.callee.receiver and each.name == "push"):
        if call in call.function.results and call.function.passed_to.name == "reduce":
            edits = call.becomes(f"[...{call.receiver.text}, {call['arguments'].text[1:-1]}]")
            yield Reading("`push` gives the new length, and not the list", 0.85, edits)
        elif call.user["left"].text == call.receiver.text:
            edits = call.callee["property"].becomes("concat") + call.argument.wrapped("[", "]")
            yield Reading("`push` gives the new length, and not the list", 0.85, edits)


def _is_list(fault: Fault, pattern: Code, trail: list[Code]) -> bool:
    lists = fault.flow.lists(fault.flow.container(pattern))
    is_entry = any(each.name == "entries" or fault.type_of(each) == "Map" for each in lists)
    is_made = any(each.type == "array" or each.name == "split" for each in trail)
    return is_entry or is_made or fault.type_of(pattern) == "Array"


def _is_used_as_list(code: Code) -> bool:
    listing = (*VISITING, "length", "join", "reduce")
    return any(each.access["index"] or each.access.name in listing for each in _kin.alike(code))


def _written_keys(trail: list[Code]) -> list[str]:
    objects = (each for each in trail if each.type == "object")
    return [entry["key"].unquoted or entry.name for each in objects for entry in each.children]


def _as_object(pattern: Code, keys: list[str]) -> Iterator[Reading]:
    names = [each.text for each in pattern.children]
    if set(names) <= set(keys):
        yield Reading(
            "it is an object, and no list", 0.9, pattern.becomes(f"{{ {', '.join(names)} }}")
        )


def _as_list(pattern: Code, trail: list[Code]) -> Reading:
    names = [each.text for each in pattern.children]
    written = [each.text for code in trail if code.type == "array" for each in code.children]
    is_reordered = set(names) <= set(written) and names != written[: len(names)]
    edits = pattern.becomes(f"[{', '.join(names)}]")
    return Reading("it is a list, and no object", 0.3 if is_reordered else 0.8, edits)
