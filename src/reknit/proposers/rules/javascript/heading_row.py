"""A table's heading, taken for its first row."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.fault import Fault
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError", "RangeError")


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    if not any(_is_at_heading(fault, text) for text in scene.case.failure.inputs.values()):
        return
    for call in fault.flow.line_splits():
        if call.access.name != "slice" and call.parent["name"].type != "array_pattern":
            yield Reading("the first line is a heading", 0.7, call.suffixed(".slice(1)"))


def _is_at_heading(fault: Fault, text: str) -> bool:
    """Whether the first line has no digit, all others have, and the code holds a word of it."""
    heading, *rows = text.strip().splitlines() or [""]
    if re.search(r"\d", heading) or not rows or not all(re.search(r"\d", row) for row in rows):
        return False
    words = {heading, *re.split(r"[,;\t]", heading)}
    return any(each in words for each in fault.texts)
