"""An accessor that uses its own name, or an override that calls itself for its parent."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import joined
from reknit.languages.javascript.flow import is_written
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("RangeError", "TypeError")


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching("Maximum call stack|which has only a getter"):
        return
    fault = faults.of(scene)
    for method in fault.here("method_definition")[:1]:
        body = method.parent
        own = [each for each in body.find("member_expression") if each.receiver.type == "this"]
        accessors = [each for each in body.children if each.token("get") or each.token("set")]
        for name in dict.fromkeys(each.name for each in accessors):
            same = [each for each in accessors if each.name == name]
            inner = [e for e in own if e.name == name and any(e in each for each in same)]
            if inner and not any(each.token("set") for each in same):
                inner += [each for each in own if each.name == name and is_written(each)]
            if any(scene.frame.line in (*each.lines, each.function.lines.start) for each in inner):
                stored = f"#{name}" if f"#{name}" in body.text else f"_{name}"
                edits = joined(each["property"].becomes(stored) for each in inner)
                yield Reading(f"the accessor `{name}` needs a field of another name", 0.85, edits)
        calls = [each for each in own if each.name == method.name and each in method and each.call]
        # With other arguments than its own, it means to recur, and lacks its base case.
        passed = {each.text for call in calls for each in call.call.arguments}
        if (
            calls
            and passed <= {each.pattern.text for each in method.parameters}
            and body.parent.token("class_heritage")
            and len(fault.flow.functions(calls[0])) > 1
        ):
            edits = joined(each.receiver.becomes("super") for each in calls)
            yield Reading(f"`{method.name}` means its parent's", 0.85, edits)
