"""A value of the wrong type for a function of Node or of the language."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import CALLS, Code
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import is_written
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError", "RangeError", "ParseError")
WRITERS = {"write": 0, "end": 0, "update": 0, **dict.fromkeys(("writeFile", "appendFile"), 1)}


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    for call in fault.here(*CALLS):
        if scene.matching("non-global RegExp") and call.name in ("matchAll", "replaceAll"):
            for pattern in (
                each for each in fault.flow.trail(call.argument) if each.type == "regex"
            ):
                yield Reading(f"`{call.name}` needs the flag `g`", 0.85, pattern.suffixed("g"))
        if got := scene.matching(
            r"must be of type string.* Received (type number|an instance of Object)"
        ):
            yield from _not_text(fault, call, is_number="number" in got[1])
        if scene.matching("read only property") and call.name in ("sort", "reverse"):
            if call.parent.type != "expression_statement":
                edits = call.receiver.wrapped("[...", "]")
                yield Reading(f"`{call.name}` changes its list, which is frozen", 0.85, edits)
        if scene.matching("Invalid array length") and call.name == "Array":
            if call.argument["operator"].text == "/":  # up, down or nearest: only the author knows
                for way in ("ceil", "floor"):
                    edits = call.argument.wrapped(f"Math.{way}(", ")")
                    yield Reading("a length is a whole number", 0.55, edits)
    if scene.matching("Cannot mix BigInt"):
        yield from _big(fault)


def _not_text(fault: Fault, call: Code, is_number: bool) -> Iterator[Reading]:
    index = WRITERS.get(call.name.removesuffix("Sync"))
    if is_number:
        for each in call.arguments if index is None else call.arguments[index : index + 1]:
            if fault.type_of(each) == "number" or index is not None:
                yield Reading(f"`{call.name}` takes text", 0.8, each.wrapped("String(", ")"))
    elif index is not None and (index == 0 or "json" in call.tree.text.lower()):
        edits = call.arguments[index].wrapped("JSON.stringify(", ")")
        yield Reading(f"`{call.name}` takes text", 0.7, edits)


def _big(fault: Fault) -> Iterator[Reading]:
    for operation in fault.here("binary_expression", "augmented_assignment_expression"):
        sides = (operation["left"], operation["right"])
        for big, small in (sides, sides[::-1]):
            is_big = fault.type_of(big) == "bigint" or re.fullmatch(r"\d+n", big.text)
            if not is_big or operation["operator"].text[0] in "<>=!/" or is_written(small):
                continue
            if small.text.isdigit():
                yield Reading("a BigInt takes only BigInts", 0.8, small.suffixed("n"))
            elif fault.type_of(small) == "number" and small.type != "number":
                yield Reading("a BigInt takes only BigInts", 0.75, small.wrapped("BigInt(", ")"))
