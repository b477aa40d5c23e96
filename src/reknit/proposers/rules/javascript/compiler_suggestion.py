"""A name that tsc does not know, and the one that it suggests."""

from collections.abc import Iterator

from reknit import spelling
from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import NAMES, joined
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("CompileError",)


def read(scene: Scene) -> Iterator[Reading]:
    found = scene.matching(r"'([\w$]+)' does not exist")
    typed = scene.error.details.get("name") or (found and found[1])
    meant = scene.matching(r"Did you mean (?:to write )?'([\w$]+)'")
    if not typed or not meant:
        return
    words = faults.of(scene).here(*NAMES, "property_identifier", "type_identifier")
    edits = joined(each.becomes(meant[1]) for each in words if each.text == typed)
    yield Reading(
        f"`{typed}` is a slip for `{meant[1]}`", spelling.likeness(typed, meant[1]), edits
    )
