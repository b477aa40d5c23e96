"""A stream or an async generator in a plain `for`, or promises that are not in a list."""

import contextlib
import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _awaiting
from reknit.records.repair import Reading

ERRORS = ("NotIterable",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    loop = fault.iterated.user
    is_stream = re.search(r"^Async|Interface|Stream|Readable", fault.type_of(fault.iterated))
    is_yielded = any(e.token("*") for code in fault.trail for e in fault.flow.producers(code))
    if loop.type == "for_in_statement" and (is_stream or is_yielded):
        with contextlib.suppress(_awaiting.Impossible):
            edits = _awaiting.allowed(fault.flow, loop) + loop.token("for").suffixed(" await")
            yield Reading("its elements must be awaited", 0.85, edits)
    for call in fault.here("call_expression"):
        if call.receiver.text == "Promise" and len(call.arguments) > 1:
            edits = call.argument.wrapped("[") + call.arguments[-1].suffixed("]")
            yield Reading(f"`Promise.{call.name}` takes one list", 0.9, edits)
