"""A name from another language."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import joined
from reknit.languages.javascript.flow import free_uses
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("UnknownName",)
NAMES_HERE = {
    "True": "true",
    "False": "false",
    "None": "null",
    "self": "this",
    "print": "console.log",
    "println": "console.log",
    "str": "String",
    "float": "Number",
    "int": "parseInt",
}


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    name = fault.name
    free = free_uses(fault.root, name)
    if name in NAMES_HERE:
        edits = joined(each.becomes(NAMES_HERE[name]) for each in free)
        yield Reading(f"`{name}` is `{NAMES_HERE[name]}` in JavaScript", 0.8, edits)
    elif name == "len" and all(len(each.call.arguments) == 1 for each in free):
        edits = joined(each.call.becomes(f"{each.call.argument.operand}.length") for each in free)
        yield Reading("`len(x)` is `x.length` in JavaScript", 0.8, edits)
