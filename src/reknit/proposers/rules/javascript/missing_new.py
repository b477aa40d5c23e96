"""A class that is called without `new`, a function that is called with it, or a late `super()`."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import CALLS, CLASSES, Code, joined
from reknit.languages.javascript.fault import Fault
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Edit, Reading

ERRORS = ("TypeError", "ReferenceError", "CompileError")
NEEDING = r"(?:onstructor|typeof) (\w+)(?: cannot be invoked| requires 'new'|' is not callable)"


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    if found := scene.matching(NEEDING):
        calls = [e for e in fault.flow.all("call_expression") if e.name == found[1]]
        yield Reading(
            f"`{calls[0].name}` needs `new`", 0.9, joined(e.wrapped("new ") for e in calls)
        )
    elif scene.matching(r"is not a constructor") and fault.flow.functions(fault.callee):
        call = fault.callee.call
        if all(each.results for each in fault.flow.functions(fault.callee)):
            edit = Edit(call.tree.path, call.start, call.callee.start, "")
            yield Reading(f"`{call.name}` is a plain function", 0.8, (edit,))
    elif scene.matching(r"Must call super|'super' must be called|must contain a 'super'"):
        yield from _super(fault, fault.here("method_definition")[0])
    # A constructor in the old style runs without `new`, and gives nothing.
    for call in (*fault.trail, *(e for e in fault.flow.all(*CALLS) if fault.is_on_stack(e))):
        if fault.absent and call.type == "call_expression" and call.name[:1].isupper():
            if any(each.own("this") and not each.results for each in fault.flow.producers(call)):
                yield Reading(f"`{call.name}` needs `new`", 0.9, call.wrapped("new "))


def _super(fault: Fault, constructor: Code) -> Iterator[Reading]:
    statements = constructor["body"].children
    first = constructor.first(each for each in statements if each.find("this")) or statements[0]
    for call in (each for each in statements if each.inner.callee.type == "super"):
        yield Reading(
            "`super()` must come first", 0.85, first.preceded_by(call.text) + call.deleted()
        )
        return
    base = constructor.inside(*CLASSES).token("class_heritage").find("identifier")[0]
    ours = [each.pattern.text for each in constructor.parameters]
    theirs = [e.pattern.text for each in fault.flow.functions(base) for e in each.parameters]
    theirs = theirs or ["message"] * base.text.endswith("Error")
    if set(theirs) <= set(ours):
        line = f"super({', '.join(theirs)}){base.semicolon}"
        yield Reading("the constructor must call `super`", 0.85, first.preceded_by(line))
