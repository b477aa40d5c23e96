"""An element is assigned in a slice that has none: it has only a capacity, or was never made."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.go.scopes import parent, part, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, walk
from reknit.proposers.rules.go import _edits, _loops
from reknit.records.repair import Edit, Reading

ERRORS = ("Panic",)


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(r"index out of range \[\d+\] with length 0$"):
        return
    tree = scene.tree
    for node in filter(scopes.is_assigned, scene.on_line("index_expression")):
        operand = part(node, "operand")
        if operand.type == "index_expression":
            yield from _rows(scene, node, operand)
            continue
        binding = scopes.declaration(tree, operand)
        if not binding or any(map(scopes.is_assigned, scopes.uses(tree, binding))):
            continue
        made, name = scopes.value_of(binding), tree.source(operand)
        sizes = side(made, "arguments") if made and scopes.callee(tree, made) == "make" else []
        is_filled = _counts_up(tree, node) and scopes.operator(scene.statement) == "="
        if len(sizes) == 3 and (not is_filled or _is_every_turn(scene)):
            edit = Edit(tree.path, tree.span(sizes[1])[0], tree.span(sizes[2])[0], "")
            yield Reading(f"`{name}` has a capacity, but no length", 0.85, (edit,))
        elif is_filled and scopes.holder(binding).type != "parameter_declaration":
            value = tree.source(scopes.value_of(node))
            edit = tree.replace(scene.statement, f"{name} = append({name}, {value})")
            support = 0.8 if _is_every_turn(scene) else 0.45
            yield Reading(f"`{name}` grows only by `append`", support, (edit,))


def _counts_up(tree: Tree, node: Node) -> bool:
    """Whether the index is 0, 1, 2 and so on."""
    binding = scopes.declaration(tree, part(node, "index"))
    if not binding:
        return False
    holder = scopes.holder(binding)
    if holder.type == "range_clause":
        return binding == side(holder, "left")[0]
    steps = [
        scopes.holder(each).type for each in scopes.uses(tree, binding) if scopes.is_assigned(each)
    ]
    return tree.source(scopes.value_of(binding)) == "0" and steps == ["inc_statement"]


def _is_every_turn(scene: Scene) -> bool:
    loop = next(scopes.loops_round(scene.statement), None)
    return bool(
        loop
        and scene.statement in scopes.statements(loop)
        and not any(walk(loop, "continue_statement"))
    )


def _rows(scene: Scene, node: Node, row: Node) -> Iterator[Reading]:
    """`make([][]T, n)` makes no rows. The loops that fill them say how long they are."""
    tree, grid = scene.tree, part(row, "operand")
    binding = scopes.declaration(tree, grid)
    made, kind = scopes.source_of(tree, grid), Types(scene).of(row)
    if not binding or scopes.callee(tree, made) != "make" or not kind:
        return
    if any(scopes.is_assigned(parent(each)) for each in scopes.uses(tree, binding)):
        return
    at, size = tree.source(part(node, "index")), ""
    for loop in _loops.counted(tree, node):
        if loop.name == at and loop.sign in ("<", "<="):
            size = tree.source(loop.limit) + "+1" * (loop.sign == "<=")
    counter = scopes.declaration(tree, part(node, "index"))
    if counter and scopes.holder(counter).type == "range_clause":
        size = f"len({tree.source(part(scopes.holder(counter), 'right'))})"
    names = re.findall(r"[A-Za-z_]\w*", size.replace("len(", ""))
    if size and all(scopes.declaration(tree, binding, each) for each in names):
        name, index = tree.source(grid), _edits.fresh(tree, "row")
        code = f"for {index} := range {name} {{\n\t{name}[{index}] = make({kind}, {size})\n}}"
        edit = _edits.below(tree, scopes.holder(binding), code)
        yield Reading(f"the rows of `{name}` are never made", 0.75, (edit,))
