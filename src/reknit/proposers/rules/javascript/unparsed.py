"""The bytes of a file, used as text; its text, used as data; or data that is parsed twice."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import Code, joined
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError", "ParseError")
READERS = ("readFileSync", "readFile", "execSync", "execFileSync")


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    if scene.matching(r'"\[object Object\]" is not valid JSON'):
        for call in fault.here("call_expression"):
            if call.callee.text == "JSON.parse" and not any(
                e.name in READERS for e in fault.flow.trail(call.argument)
            ):
                yield Reading("it is parsed already", 0.8, call.becomes(call.argument.operand))
    for holder in fault.holders:
        kind = fault.type_of(holder)
        reads = [each for each in fault.flow.trail(holder) if each.callee and each.name in READERS]
        if kind not in ("Buffer", "string", ""):
            continue
        wants_text = fault.name in (
            "split",
            "trim",
            "trimEnd",
            "replace",
            "replaceAll",
            "match",
            "matchAll",
            "toLowerCase",
            "toUpperCase",
            "startsWith",
        )
        if wants_text and holder == fault.method.receiver:
            yield from _decoded(holder, reads, kind)
        elif any(text.lstrip()[:1] in "[{" for text in scene.case.failure.inputs.values()):
            for call in reads:
                whole = call.user if call.user.type == "await_expression" else call
                yield Reading("the JSON is never parsed", 0.8, whole.wrapped("JSON.parse(", ")"))


def _decoded(holder: Code, reads: list[Code], kind: str) -> Iterator[Reading]:
    reason = "with no encoding, it gives bytes"
    if reads and all(len(call.arguments) == 1 and "File" in call.name for call in reads):
        edits = joined(call.argument.suffixed(f", {call.quoted('utf8')}") for call in reads)
        yield Reading(reason, 0.9, edits)
    elif kind == "Buffer" and holder.function.passed_to.name == "readFile":
        path = holder.function.passed_to.argument
        yield Reading(reason, 0.9, path.suffixed(f", {path.quoted('utf8')}"))
    elif kind == "Buffer":
        yield Reading(reason, 0.8, holder.suffixed(".toString()"))
