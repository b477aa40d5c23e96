"""Text that is never made a number, so that `+` joins it and `toFixed` is missing."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import CALLS, Code, Edits, joined
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import Flow, declaration, is_written, uses
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("NotCallable",)
TEXTS = ("split", "trim", "replace", "match", "exec", "slice", "substring", "argv", "env")


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    subject = fault.method.receiver
    value = fault.value(subject)
    if fault.name not in ("toFixed", "toPrecision") or not value or value.type != "string":
        return
    if not re.fullmatch(r"[-\d.\s]+", faults.text_in(value.text)):
        return
    trails = [fault.flow.trail(each) for each in _terms(fault.flow, subject)]
    texts = [trail for trail in trails if any(_is_text(fault, each) for each in trail)]
    if not texts:
        return
    reason = "it is text, and not yet a number"
    origins = [place for trail in texts for place in _origins(fault, trail)]
    is_rounded = any(each.name == "toFixed" for trail in texts for each in trail)
    if origins and not is_rounded:
        yield Reading(reason, 0.8, _converted(origins))
    yield Reading(reason, 0.6, _converted([trail[0] for trail in texts]))


def _converted(places: list[Code]) -> Edits:
    def converted(code: Code) -> Edits:
        is_list = code.callee and code.name == "split"
        return code.suffixed(".map(Number)") if is_list else code.wrapped("Number(", ")")

    return joined(map(converted, dict.fromkeys(places)))


def _terms(flow: Flow, total: Code) -> list[Code]:
    """All that is added up to make a value."""
    waiting, terms = [total], []
    for code in waiting:
        added = [term for each in flow.trail(code) for term in _added(flow, each)]
        waiting += [each for each in dict.fromkeys(added) if each not in waiting]
        terms += [code] * (not added)
    return terms


def _added(flow: Flow, code: Code) -> Iterator[Code]:
    if code["operator"].text in ("+", "||", "??"):
        yield from (code["left"].bare, code["right"].bare)
    same = uses(code) if declaration(code) == code else []
    if code.type == "member_expression":
        same = [each for each in flow.all(code.type) if each.name == code.name]
    for each in same:
        if each.user["operator"].text == "+=" and is_written(each):
            yield each.user["right"].bare
    # The values of a table of totals.
    is_entry = code.parent.type == "array_pattern" or code["index"] or code.name == "get"
    if is_entry and not any(e.name in TEXTS for e in flow.lists(flow.container(code))):
        for each in flow.all("assignment_expression", "augmented_assignment_expression"):
            yield from [each["right"].bare] * bool(each["left"]["index"])
        yield from (e.arguments[1] for e in flow.all(*CALLS) if e.name == "set" and e.arguments[1:])


def _is_text(fault: Fault, code: Code) -> bool:
    if code.callee:
        return code.name in (*TEXTS, "toFixed", "readFileSync")
    if any(each.name in TEXTS for each in fault.flow.lists(fault.flow.container(code))):
        return True
    if code.type != "member_expression" and not code.type.endswith("identifier_pattern"):
        return False
    inputs = "\n".join(fault.scene.case.failure.inputs.values())
    name = re.escape(code.name)
    is_column = not fault.flow.stored(code.name) and re.match(rf"(.*[,;\t])?{name}\b", inputs)
    return bool(is_column or code.receiver.name == "env" or re.search(rf'"{name}"\s*:\s*"', inputs))


def _origins(fault: Fault, trail: list[Code]) -> list[Code]:
    """Where the text enters a record or a variable, from which all its uses have it."""
    holders = ("pair", "object", "variable_declarator")
    entering = [e for e in trail if e.parent.type in holders and declaration(e) != e]
    textual = [e for e in entering if any(_is_text(fault, each) for each in fault.flow.trail(e))]
    return textual[-1:] or trail[:1]
