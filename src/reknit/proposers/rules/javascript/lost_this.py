"""A function that runs without the `this` that it was written for."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import CALLS, CLASSES, FUNCTIONS, NAMES, Code, Edits, joined
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import VISITING, is_written, uses
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Edit, Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    if scene.matching(r"incompatible receiver|private member .* from an object"):
        selves = fault.here("this")
    else:
        selves = [each for each in (*fault.holders, *fault.trail) if each.type == "this"]
    for this in selves[:1]:
        function = this.first(
            e for e in this.around() if e.type in FUNCTIONS and e.type != "arrow_function"
        )
        owner = this.inside(*CLASSES).name
        if owner and fault.type_of(this) == owner:
            continue
        if function.passed_to and function.function:
            edits = joined(map(_as_arrow, _fellow_callbacks(function)))
            yield Reading("a `function` has a `this` of its own, unlike an arrow", 0.9, edits)
        elif not function and (arrow := this.function).parent.type == "pair":
            yield Reading("an arrow function has no `this` of its own", 0.85, _as_method(arrow))
        elif function.type == "function_declaration" and function.function:
            named = uses(function["name"])
            edits = joined(each.suffixed(".bind(this)") for each in named)
            yield Reading(f"`{function.name}` is called without `this`", 0.8, edits)
        elif edits := joined(_bound(fault, function)):
            yield Reading(f"`{function.name}` is taken off its object", 0.9, edits)


def _fellow_callbacks(function: Code) -> list[Code]:
    """The same slip elsewhere in the class, where nothing gives the callback a `this`."""
    others = function.inside("class_body").find("function_expression")
    visiting = [e for e in others if e.passed_to.name in VISITING and e.passed_to.arguments == [e]]
    return list(dict.fromkeys([function, *(each for each in visiting if each.own("this"))]))


def _as_arrow(function: Code) -> Edits:
    start, heading = (
        function.token("function").start,
        function["return_type"] or function["parameters"],
    )
    return (
        Edit(function.tree.path, start, function["parameters"].start, ""),
        *heading.suffixed(" =>"),
    )


def _as_method(arrow: Code) -> Edits:
    body = arrow["body"]
    block = (
        body.text if body.type == "statement_block" else f"{{ return {body.text}{body.semicolon} }}"
    )
    parameters = ", ".join(each.text for each in arrow.parameters)
    return arrow.becomes(f"{'async ' * bool(arrow.token('async'))}function ({parameters}) {block}")


def _bound(fault: Fault, method: Code) -> Iterator[Edits]:
    for each in fault.flow.all("member_expression"):
        if each.name == method.name and not (each.call or each.access or is_written(each)):
            owner = each.receiver.text
            # `map` passes an index too, which would fill an optional parameter.
            if each.passed_to.name in VISITING and len(method.required) < len(method.parameters):
                names = ", ".join(e.text if e.type in NAMES else "item" for e in method.required)
                yield each.becomes(f"({names}) => {each.text}({names})")
            elif each.receiver.type not in CALLS:
                yield each.suffixed(f".bind({owner})")
    for each in fault.flow.all("shorthand_property_identifier_pattern"):
        source, statement = each.parent.parent["value"], each.statement
        if each.text == method.name and source.type in NAMES:
            called = (use for use in uses(each) if statement.end <= use.start or use.function)
            yield joined(use.suffixed(f".bind({source.text})") for use in called)
