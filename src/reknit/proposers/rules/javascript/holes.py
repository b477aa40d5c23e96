"""`map` and `forEach` pass over the slots of a `new Array(n)`."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    for holder, _ in fault.misses:
        for call in (each for each in fault.flow.lists(holder) if each.name == "map"):
            if call.receiver.name == "Array" and len(call.receiver.arguments) == 1:
                yield Reading(
                    "`map` passes over empty slots", 0.95, call.receiver.suffixed(".fill(0)")
                )
