"""A property that is not there, which gives `undefined` until something uses it."""

import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import FIELDS, Code, Edits, joined
from reknit.languages.javascript.fault import Fault, Lookup
from reknit.languages.javascript.flow import declaration, is_written
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _kin
from reknit.proposers.rules.shared import _doubts
from reknit.records.evidence import Value
from reknit.records.repair import Edit, Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    for holder, key in fault.misses:
        is_computed = key.parent["index"] == key and key.type != "string"
        value, name = fault.value(holder), key.unquoted
        if is_computed or (value and name in faults.keys(value)):
            continue
        if value and value.type not in faults.NOTHING:
            present = faults.keys(value) if value.type != "Map" else []
            yield from _respelt(fault, Lookup(holder, key), present, list(value.members))
            yield from _nested(holder, key, faults.fields(value))
        elif not value and name not in (known := _all_keys(fault)):
            yield from _respelt(fault, Lookup(holder, key), known, [])
    yield from _dotted(fault)


def _all_keys(fault: Fault) -> list[str]:
    """Of the program's records and its input's."""
    flow, inputs = fault.flow, fault.scene.case.failure.inputs.values()
    found = [each["key"].unquoted for each in flow.all("pair")]
    found += [each.name for each in flow.all("shorthand_property_identifier", *FIELDS)]
    found += [each.name for each in flow.all("member_expression") if is_written(each)]
    found += [key for text in inputs for key in re.findall(r'"([^"\n]+)"\s*:', text)]
    return [*found, "length", "size"]


def _respelt(
    fault: Fault, lookup: Lookup, keys: list[str], members: list[str]
) -> Iterator[Reading]:
    holder, key = lookup
    name = key.unquoted
    read = {each.name for each in fault.flow.all("member_expression") if not is_written(each)}
    read |= {each.text for each in fault.flow.all("shorthand_property_identifier_pattern")}
    is_known = name in _all_keys(fault)
    for meant in dict.fromkeys([*keys, *members]):
        support = spelling.likeness(name, meant)
        ours, theirs = spelling.senses(name), spelling.senses(meant)
        # A key that nothing reads may be this one, under another name.
        if meant in keys and meant not in read and not is_known:
            is_part = ours <= theirs or theirs <= ours
            by_words = 0.7 if is_part else 0.55 if ours & theirs else 0.3
            support = max(support, 0.3 if _doubts.are_two_things(name, meant) else by_words)
        if meant != name and support >= 0.3 and "\r" not in meant:
            sites = [key] if is_known else _sites(fault, name) or [key]
            edits = joined(_rekeyed(each, meant) for each in dict.fromkeys([key, *sites]))
            yield Reading(f"`{holder.text[:40]}` has `{meant}`, and no `{name}`", support, edits)


def _sites(fault: Fault, name: str) -> list[Code]:
    """A key that nothing has is wrong wherever it is read."""
    members = fault.flow.all("member_expression")
    return [each["property"] for each in members if each.name == name and not each.call]


def _rekeyed(key: Code, meant: str) -> Edits:
    if key.type == "string":
        return key.inner.becomes(meant)
    if key.type.startswith("shorthand"):
        return key.wrapped(f"{meant if meant.isidentifier() else key.quoted(meant)}: ")
    if meant.isidentifier():
        return key.becomes(meant)
    return (Edit(key.tree.path, key.start - 1, key.end, f"[{key.quoted(meant)}]"),)


def _nested(holder: Code, key: Code, fields: dict[str, Value]) -> Iterator[Reading]:
    """It is one level further in."""
    source = holder.parent["value"] if holder.type == "object_pattern" else holder
    for outer, inner in fields.items():
        if source and outer.isidentifier() and key.unquoted in faults.keys(inner):
            sites = [each.receiver for each in _kin.accesses(key.parent)] or [source]
            edits = joined(each.suffixed(f".{outer}") for each in sites)
            yield Reading(f"`{key.unquoted}` is under `{outer}`", 0.75, edits)


def _dotted(fault: Fault) -> Iterator[Reading]:
    """`table.key`, where `key` is a variable."""
    for holder, key in fault.misses:
        variable = declaration(key) if key.parent["property"] == key else key.nothing
        value = fault.scene.frame.variables.get(key.text) if variable else None
        if value and faults.text_in(value.text) in faults.keys(fault.value(holder)):
            edits = joined(
                (Edit(key.tree.path, each["object"].end, each.end, f"[{key.text}]"),)
                for each in _kin.accesses(key.parent)
            )
            yield Reading(f"`{key.text}` is a variable, and needs brackets", 0.85, edits)
