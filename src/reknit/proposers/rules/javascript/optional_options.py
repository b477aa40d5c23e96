"""Options that are all optional, in a parameter that is not."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import Code
from reknit.languages.javascript.flow import declaration, position, uses
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    target = declaration(fault.absent) or fault.absent
    index = position(target) if target else None
    if index is None or target.function.required[-1:] != [target]:
        return
    is_left_out = any(len(call.arguments) == index for call in fault.flow.calls(target.function))
    if is_left_out and _is_all_optional(target):
        parameter = target.function.parameters[index]
        yield Reading(
            "each option has a default, so all may be left out", 0.7, parameter.suffixed(" = {}")
        )


def _is_all_optional(code: Code) -> bool:
    if code.type == "object_pattern":
        return all("=" in each.text for each in code.children)
    return all(
        each.access.user["operator"].text in ("??", "||")
        or (each.user["name"].type == "object_pattern" and _is_all_optional(each.user["name"]))
        for each in uses(code)
    )
