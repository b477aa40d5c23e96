"""Text is split at its line ends, and the empty piece after the last is taken for a line."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError", "ParseError", "RangeError")


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    has_return = any(key.endswith("\r") for each in fault.seen for key in faults.keys(each))
    is_empty = "" in fault.texts or any(each.text == '[""]' for each in fault.seen)
    is_empty = is_empty or bool(scene.matching("Unexpected end of JSON"))
    has_last_end = any(text.endswith("\n") for text in scene.case.failure.inputs.values())
    for call in fault.flow.line_splits():
        if has_return and call.argument.type == "string":
            yield Reading("its lines end with CRLF", 0.85, call.argument.becomes(r"/\r?\n/"))
        if is_empty and has_last_end and call.receiver.name not in ("trim", "trimEnd"):
            edits = call.callee["object"].suffixed(".trimEnd()")
            yield Reading("the last line end leaves an empty line", 0.75, edits)
