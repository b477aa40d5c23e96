"""An element is assigned in a slice that has none: it has only a capacity, or was never made."""

import re
from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _loops
from reknit.records.repair import Edit, Reading

ERRORS = ("Panic",)


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(r"index out of range \[\d+\] with length 0$"):
        return
    for node in filter(scopes.is_assigned, scene.on_line("index_expression")):
        operand = node["operand"]
        if operand.type == "index_expression":
            yield from _rows(scene, node, operand)
            continue
        binding = scopes.declaration(operand)
        if not binding or scopes.is_changed(binding):
            continue
        made, name = scopes.value_of(binding), operand.text
        sizes = made["arguments"].children if made["function"].text == "make" else []
        is_filled = _counts_up(node) and scene.statement["operator"].text == "="
        # A round number is only room to grow in, and as a length would leave blanks at the end.
        is_room = len(sizes) == 3 and sizes[2].text.isdigit()
        if len(sizes) == 3 and (not is_filled or (_is_every_turn(scene) and not is_room)):
            edit = Edit(scene.tree.path, sizes[1].start, sizes[2].start, "")
            support = 0.4 if is_room and node["index"].text.isdigit() else 0.85
            yield Reading(f"`{name}` has a capacity, but no length", support, (edit,))
        elif is_filled and scopes.holder(binding).type != "parameter_declaration":
            value = scopes.value_of(node).text
            edit = scene.statement.replaced(f"{name} = append({name}, {value})")
            support = 0.8 if _is_every_turn(scene) else 0.45
            yield Reading(f"`{name}` grows only by `append`", support, (edit,))


def _counts_up(node: Code) -> bool:
    """Whether the index is 0, 1, 2 and so on."""
    binding = scopes.declaration(node["index"])
    if not binding:
        return False
    holder = scopes.holder(binding)
    if holder.type == "range_clause":
        return binding == holder["left"].child(0)
    steps = [scopes.holder(each).type for each in scopes.uses(binding) if scopes.is_assigned(each)]
    return scopes.value_of(binding).text == "0" and steps == ["inc_statement"]


def _is_every_turn(scene: Scene) -> bool:
    loop = scene.statement.inside("for_statement")
    return scene.statement in scopes.statements(loop) and not loop.find("continue_statement")


def _rows(scene: Scene, node: Code, row: Code) -> Iterator[Reading]:
    """`make([][]T, n)` makes no rows. The loops that fill them say how long they are."""
    grid = row["operand"]
    binding = scopes.declaration(grid)
    made, kind = scopes.source_of(grid), Types(scene).of(row)
    if not binding or made["function"].text != "make" or not kind:
        return
    if any(scopes.is_assigned(each.parent) for each in scopes.uses(binding)):
        return
    at, size = node["index"].text, ""
    for loop in _loops.counted(node):
        if loop.name == at and loop.sign in ("<", "<="):
            size = loop.limit.text + "+1" * (loop.sign == "<=")
    counter = scopes.declaration(node["index"])
    if counter and scopes.holder(counter).type == "range_clause":
        size = f"len({scopes.holder(counter)['right']})"
    names = re.findall(r"[A-Za-z_]\w*", size.replace("len(", ""))
    if size and all(scopes.declaration(binding, each) for each in names):
        name, index = grid.text, scene.root.free_name("row")
        code = f"for {index} := range {name} {{\n\t{name}[{index}] = make({kind}, {size})\n}}"
        edit = scopes.holder(binding).line_below(code)
        yield Reading(f"the rows of `{name}` are never made", 0.75, (edit,))
