"""`for ... in` over an array gives its indexes, and not its elements."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.flow import uses
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _kin
from reknit.records.repair import Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    for code in (each for holder in fault.holders for each in fault.flow.trail(holder)):
        loop = code.inside("for_in_statement")
        if not loop.token("in") or code not in loop["left"]:
            continue
        subject, found = loop["right"], uses(code)
        if any(_kin.is_key(each, subject) for each in found):
            continue
        edits = loop.token("in").becomes("of")
        if fault.type_of(subject) == "Object":
            part = "entries" if loop["left"].type == "array_pattern" else "values"
            edits += subject.wrapped(f"Object.{part}(", ")")
        yield Reading("`in` gives the keys, and `of` the elements", 0.85, edits)
