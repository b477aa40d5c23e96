"""A line that starts with a bracket, and so continues the line above."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError", "ReferenceError")


def read(scene: Scene) -> Iterator[Reading]:
    for code in faults.of(scene).here("subscript_expression", "call_expression"):
        before = code["object"] or code["function"]
        bracket = code.token("[") or code["arguments"]
        if bracket.lines.start >= before.lines.stop and bracket.indent == code.statement.indent:
            yield Reading(
                "with no `;`, the next line continues this one", 0.9, before.suffixed(";")
            )
