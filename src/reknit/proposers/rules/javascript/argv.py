"""The program's arguments start at `process.argv[2]`, after Node and the script."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import joined
from reknit.languages.javascript.flow import uses
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError", "ParseError")


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    lookups = [each for each in fault.flow.all("member_expression") if each.text == "process.argv"]
    numbers = [each.access["index"] or each.access.call.argument for each in lookups]
    if not scene.case.failure.arguments or not lookups:
        return
    reason = "the arguments start at `process.argv[2]`"
    if all(each.text.isdigit() for each in numbers):
        if (shift := 2 - min(int(each.text) for each in numbers)) > 0:
            yield Reading(
                reason, 0.75, joined(e.becomes(str(int(e.text) + shift)) for e in numbers)
            )
    for each in lookups:
        pattern = each.parent["name"]
        if pattern.type == "array_pattern" and re.match(r"\[\s*[a-z]", pattern.text):
            if all(uses(name) for name in pattern.children):
                yield Reading(reason, 0.75, each.suffixed(".slice(2)"))
