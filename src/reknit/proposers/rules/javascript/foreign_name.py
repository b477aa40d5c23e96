"""A name from another language."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import Code, joined
from reknit.languages.javascript.fault import Fault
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
        # `map` would pass `parseInt` an index for its base, and `str` may be a variable's name.
        if name in ("int", "str") and not all(each.call for each in free):
            return
        edits = joined(each.becomes(NAMES_HERE[name]) for each in free)
        yield Reading(f"`{name}` is `{NAMES_HERE[name]}` in JavaScript", 0.8, edits)
    elif name == "len" and all(len(each.call.arguments) == 1 for each in free):
        edits = joined(each.call.becomes(_size(fault, each.call.argument)) for each in free)
        yield Reading("JavaScript has no `len`", 0.8, edits)


def _size(fault: Fault, code: Code) -> str:
    kind = next(filter(None, map(fault.type_of, fault.flow.trail(code))), "")
    if kind == "Object":
        return f"Object.keys({code}).length"
    return f"{code.operand}.{'size' if kind in ('Map', 'Set') else 'length'}"
