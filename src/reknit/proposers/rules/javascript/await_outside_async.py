"""An `await` in a function that is not `async`."""

import contextlib
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _awaiting
from reknit.records.repair import Reading

ERRORS = ("SyntaxError", "ReferenceError")


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    # In brackets, Node takes `await` for a name, and complains of what follows it.
    if scene.tree.root.has_error or not (scene.error.is_a("SyntaxError") or fault.name == "await"):
        return
    for code in fault.here("await_expression")[:1]:
        with contextlib.suppress(_awaiting.Impossible):
            if edits := _awaiting.allowed(fault.flow, code):
                yield Reading("`await` needs an async function", 0.85, edits)
