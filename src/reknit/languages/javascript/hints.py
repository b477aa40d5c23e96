"""Facts about a failure that a model would not find in the lines that it is shown."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript import modules
from reknit.languages.shared.scene import Scene

MAX_KEYS = 12


def of(scene: Scene) -> Iterator[str]:
    if not scene.case.failure.frame or scene.tree.root.has_error:
        return
    fault = faults.of(scene)
    if scene.error.is_a("UnknownName", "SyntaxError") and modules.is_module(fault.root):
        yield "The file is an ES module."
    if not fault.culprit:
        return
    culprit, origin = fault.culprit, fault.trail[-1].statement
    if fault.absent:
        yield f"`{culprit.text[:80]}` has no value. Mend its source; add no `?.` or default."
    if origin and origin != culprit.statement and len(origin.lines) == 1:
        yield f"`{culprit.text[:80]}` comes from `{origin.text[:200]}`."
    for holder in fault.holders[:3]:
        value = fault.value(holder)
        if value and value.type not in faults.NOTHING:
            keys = ", ".join(faults.keys(value)[:MAX_KEYS])
            yield f"`{holder.text[:80]}` is of type {value.type}" + f", with {keys}" * bool(keys)
