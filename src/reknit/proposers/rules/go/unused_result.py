"""A value that is computed and then dropped: above all, that of `append`."""

from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types, results_of
from reknit.languages.go.scopes import items, parent, part, side
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _edits
from reknit.records.repair import Edit, Reading

ERRORS = ("CompileError",)


def read(scene: Scene) -> Iterator[Reading]:
    tree, statement = scene.tree, scene.statement
    if scene.matching(r"\(no value\) used as value") and statement.type == "assignment_statement":
        call = side(statement, "right")[0]
        if scopes.callee(tree, call).startswith(("sort.", "slices.", "delete")):
            yield Reading("it works in place", 0.85, (tree.replace(statement, tree.source(call)),))
    if not scene.matching(r"\) is not used$") or statement.type != "expression_statement":
        return
    value = items(statement)[0]
    sign, function = scopes.operator(value), scopes.around(statement, *scopes.FUNCTIONS)
    if function and results_of(tree, function) and scopes.statements(function)[-1] == statement:
        edit = tree.replace(value, f"return {tree.source(value)}")
        yield Reading("the result is not returned", 0.85, (edit,))
    elif scopes.callee(tree, value) == "append":
        yield _appended(scene, value, function)
    elif sign == "==":
        yield Reading(
            "`==` compares, and `=` assigns", 0.85, (_edits.sign(tree, value, "==", "="),)
        )
    elif value.type == "unary_expression" and (earlier := statement.prev_named_sibling):
        end, start = tree.span(earlier)[1], tree.span(value)[0]
        operand = tree.span(part(value, "operand"))[0]
        edits = (Edit(tree.path, end, end, f" {sign}"), Edit(tree.path, start, operand, ""))
        yield Reading("a line that goes on must end with its operator", 0.8, edits)
    elif sign in ("+", "-", "*", "/") and items(value)[0].type != "binary_expression":
        edit = _edits.sign(tree, value, sign, f"{sign}=")
        yield Reading("the result is not kept", 0.7, (edit,))


def _appended(scene: Scene, call: Node, function: Node | None) -> Reading:
    tree, target = scene.tree, side(call, "arguments")[0]
    edits = [tree.replace(call, f"{tree.source(target)} = {tree.source(call)}")]
    root = next(iter(tree.all("name", target)), target)
    binding, support = scopes.declaration(tree, root), 0.9
    # To change a copy compiles too, and loses the element.
    if binding and not any(use.start_byte > call.end_byte for use in scopes.uses(tree, binding)):
        holder, kind = scopes.holder(binding), Types(scene).of(binding)
        is_copy = not kind.startswith(("*", "map")) and scopes.scope_of(binding) != tree.root
        if is_copy and function and parent(holder) == function.child_by_field_name("receiver"):
            edits.append(tree.replace(part(holder, "type"), f"*{kind}"))
        elif (is_copy and not any(scopes.loops_round(call))) or (
            holder.type == "range_clause" and is_copy
        ):
            support = 0.4
    return Reading("`append` returns the longer slice", support, tuple(edits))
