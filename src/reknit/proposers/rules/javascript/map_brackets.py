"""A Map, read with brackets as if it were an object."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import Code, Edits, joined
from reknit.languages.javascript.flow import is_written
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _kin
from reknit.records.repair import Edit, Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    for holder, key in fault.misses:
        value = fault.value(holder)
        if not value or value.type not in ("Map", "Set"):
            continue
        accesses = [each.access for each in _kin.alike(holder)]
        if key.text == "length":
            edits = joined(e["property"].becomes("size") for e in accesses if e.name == "length")
            yield Reading(f"a {value.type} has a `size`, and no `length`", 0.9, edits)
        elif value.type == "Map" and key.parent["index"] == key:
            indexed = [each for each in accesses if each["index"]]
            if all(
                each.user.type == "assignment_expression" for each in filter(is_written, indexed)
            ):
                yield Reading("a Map is read with `get`", 0.85, joined(map(_by_method, indexed)))
        elif value.type == "Map" and key.text in faults.keys(value):
            yield Reading(
                "a Map is read with `get`", 0.85, key.becomes(f"get({key.quoted(key.text)})")
            )
    # The reverse: entries were stored as properties, where `get` does not see them.
    for call in (
        each for each in fault.trail if fault.absent and each.callee and each.name == "get"
    ):
        indexed = [each.access for each in _kin.alike(call.receiver) if each.access["index"]]
        if fault.type_of(call.receiver) == "Map" and indexed:
            yield Reading("a Map is filled with `set`", 0.85, joined(map(_by_method, indexed)))


def _by_method(lookup: Code) -> Edits:
    opening, closing = lookup.token("["), lookup.token("]")
    if not is_written(lookup):
        return opening.becomes(".get(") + closing.becomes(")")
    value = lookup.user["right"]
    between = Edit(lookup.tree.path, closing.start, value.start, ", ")
    return (*opening.becomes(".set("), between, *value.suffixed(")"))
