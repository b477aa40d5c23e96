"""API drift: a library dropped its own helper, and now uses the standard library's itself."""

from collections.abc import Iterator

from reknit.languages.python.scene import Scene
from reknit.proposers.rules.python import _drift
from reknit.proposers.rules.python.moved_name import moved
from reknit.records.repair import Reading

ERRORS = ("AttributeError", "ImportError")


def read(scene: Scene) -> Iterator[Reading]:
    name = scene.error.details.get("member", "")
    for new, module in _drift.borrowed(scene).items():
        # The two may differ in their defaults, so by itself this is only a suggestion.
        reason = f"`{name}` is gone, and the library itself now uses `{module}.{new}`"
        yield Reading(reason, 0.45, moved(scene, name, module, new))
