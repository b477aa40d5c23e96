"""An arrow function whose object, with no brackets round it, is read as a block."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError", "SyntaxError")


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    arrows = fault.here("arrow_function") if scene.error.is_a("SyntaxError") else fault.makers
    for body in (each["body"] for each in arrows if each.type == "arrow_function"):
        if body.type == "object" or re.fullmatch(r"\{\s*[\w$]+\s*[:,][^;]*\}", body.text):
            yield Reading(
                "the braces make a block, and not an object", 0.95, body.wrapped("(", ")")
            )
