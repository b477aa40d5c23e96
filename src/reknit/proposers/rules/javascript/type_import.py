"""A type, imported as if it were a value. Node strips types without reading the other file."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript import modules
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("UnknownExport",)
TYPES = ("interface_declaration", "type_alias_declaration")


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    for each in modules.imports(fault.root):
        exported = modules.exports(fault.flow.module(each.source)).get(each.name)
        if each.name == fault.name and exported and exported.type in TYPES:
            yield Reading(
                f"`{each.name}` is only a type", 0.9, each.binding.parent.wrapped("type ")
            )
