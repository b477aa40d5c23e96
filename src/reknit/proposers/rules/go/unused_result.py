"""A value that is computed and then dropped: above all, that of `append`."""

from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types, results_of
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Edit, Reading

ERRORS = ("CompileError",)


def read(scene: Scene) -> Iterator[Reading]:
    statement = scene.statement
    if scene.matching(r"\(no value\) used as value") and statement.type == "assignment_statement":
        call = statement["right"].child(0)
        if call["function"].text.startswith(("sort.", "slices.", "delete")):
            yield Reading("it works in place", 0.85, (statement.replaced(call.text),))
    if not scene.matching(r"\) is not used$") or statement.type != "expression_statement":
        return
    value = statement.child(0)
    sign, function = value["operator"].text, statement.inside(*scopes.FUNCTIONS)
    if function and results_of(function) and scopes.statements(function)[-1] == statement:
        edit = value.replaced(f"return {value}")
        yield Reading("the result is not returned", 0.85, (edit,))
    elif value["function"].text == "append":
        yield _appended(scene, value, function)
    elif sign == "==":
        yield Reading("`==` compares, and `=` assigns", 0.85, (value.token("==").replaced("="),))
    elif value.type == "unary_expression" and (earlier := statement.previous):
        end, start = earlier.end, value.start
        operand = value["operand"].start
        edits = (
            Edit(scene.tree.path, end, end, f" {sign}"),
            Edit(scene.tree.path, start, operand, ""),
        )
        yield Reading("a line that goes on must end with its operator", 0.8, edits)
    elif sign in ("+", "-", "*", "/") and value.child(0).type != "binary_expression":
        edit = value.token(sign).replaced(f"{sign}=")
        yield Reading("the result is not kept", 0.7, (edit,))


def _appended(scene: Scene, call: Code, function: Code) -> Reading:
    target = call["arguments"].child(0)
    edits = [call.replaced(f"{target} = {call}")]
    root = next(iter(target.all("name")), target)
    binding, support = scopes.declaration(root), 0.9
    # To change a copy compiles too, and loses the element.
    if binding and not any(use.start > call.end for use in scopes.uses(binding)):
        holder, kind = scopes.holder(binding), Types(scene).of(binding)
        is_copy = not kind.startswith(("*", "map")) and scopes.scope_of(binding) != scene.root
        if is_copy and function and holder.parent == function["receiver"]:
            edits.append(holder["type"].replaced(f"*{kind}"))
        elif (is_copy and not any(call.around("for_statement"))) or (
            holder.type == "range_clause" and is_copy
        ):
            support = 0.4
    return Reading("`append` returns the longer slice", support, tuple(edits))
