"""A member, named without its owner: `this`, its class, `Math` or an imported module."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import CALLS, CLASSES, Code, joined
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import free_uses, is_written
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _kin
from reknit.records.repair import Reading

ERRORS = ("UnknownName", "NotCallable")
OWNERS = {
    "Math": "abs ceil floor hypot max min pow random round sqrt trunc PI",
    "JSON": "stringify",
}


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    if fault.method:
        yield from _static(fault)
    elif scene.error.is_a("UnknownName") and (use := fault.unknown):
        for owner, support, region in _owners(fault, use):
            free = free_uses(region, use.text)
            edits = joined(each.wrapped(f"{owner}.") for each in free)
            yield Reading(f"`{use.text}` belongs to `{owner}`", support, edits)


def _owners(fault: Fault, use: Code) -> Iterator[tuple[str, float, Code]]:
    name, body = use.text, use.inside("class_body", "object")
    body = use.inside("class_body") or body
    members = [each for each in body.children if name in (each.name, each["key"].text)]
    if any(each.token("static") for each in members):
        yield body.parent.name, 0.9, body
    elif use.function and use.function in body:
        known = fault.value(use.first(use.statement.find("this")))
        is_stored = re.search(rf"this\.{name}\b|(private|public|readonly) {name}\b", body.text)
        if members or is_stored or (known and name in known.members):
            yield "this", 0.9, body
    if _is_called_as_built_in(use):
        owners = (owner for owner, names in OWNERS.items() if name in names.split())
        yield from ((owner, 0.8, use.root) for owner in owners)
    # `price`, where a record at hand has one.
    for variable, value in fault.scene.frame.variables.items():
        if value.type != "Map" and name in faults.keys(value) and not is_written(use):
            yield variable, 0.7, use.statement


def _is_called_as_built_in(use: Code) -> bool:
    """`Math.round` takes no number of places, and `Math.max` no list, yet neither complains."""
    given = use.call.arguments
    if use.text in ("max", "min"):
        return len(given) > 1 or use.call.argument.type == "spread_element"
    if use.text == "round" and len(given) > 1:
        return False
    return bool(use.call or use.passed_to) or use.text == "PI"


def _static(fault: Fault) -> Iterator[Reading]:
    """A static method, called on an instance."""
    method = fault.method
    for definition in fault.flow.functions(method):
        owner = definition.inside(*CLASSES).name
        if definition.token("static") and fault.type_of(method.receiver) == owner:
            if method.receiver.type not in CALLS:
                edits = joined(each.receiver.becomes(owner) for each in _kin.accesses(method))
                yield Reading(f"`{method.name}` is static", 0.85, edits)
        elif owner == method.receiver.text and "this" not in definition["body"].text:
            yield Reading(
                f"`{method.name}` is called as static", 0.8, definition["name"].wrapped("static ")
            )
