"""A slice that ends past the length: a last batch, a top ten of nine, a window at the end."""

from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.go.scopes import parent, part
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _edits, _loops
from reknit.records.repair import Reading

ERRORS = ("Panic",)


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(r"slice bounds out of range \[:\d+\] with"):
        return
    for node in scene.on_line("slice_expression"):
        if end := node.child_by_field_name("end"):
            yield from _bounded(scene, node, end)


def _bounded(scene: Scene, node: Node, end: Node) -> Iterator[Reading]:
    tree, statement = scene.tree, scene.statement
    length, start = f"len({tree.source(part(node, 'operand'))})", node.child_by_field_name("start")
    reach = scopes.squeezed(tree, scopes.source_of(tree, end))
    if reach == f"{length}+1":
        yield Reading("a slice ends at the length", 0.8, (tree.replace(end, length),))
        return
    for loop in _loops.counted(tree, node):
        if (
            loop.step == "++"
            and tree.source(start) == loop.name
            and reach.startswith(f"{loop.name}+")
        ):
            edit = tree.replace(loop.test, f"{reach} <= {length}")
            support = 0.75 if len(scopes.statements(loop.loop)) < 6 else 0.45
            yield Reading("the last windows run past the end", support, (edit,))
            return
    # A fixed place within a record is no limit: a short record is the data's fault.
    is_prefix = tree.source(start) in ("", "0")
    if not (is_prefix or (start and tree.all("name", start))) or not _edits.can_hoist(
        tree, node, statement
    ):
        return
    is_field = Types(scene).of(part(node, "operand")) == "string" and tree.source(end).isdigit()
    is_field = is_field and int(tree.source(end)) < 10
    binding = scopes.declaration(tree, end) if end.type == "identifier" else None
    is_own = binding and scopes.scope_of(binding) == parent(statement) and scopes.value_of(binding)
    name = tree.source(end) if is_own else _edits.fresh(tree, "end")
    code = f"if {name} > {length} {{\n\t{name} = {length}\n}}"
    if binding and is_own:
        # Straight after it is set, so that whatever reports it is right too.
        is_known = all(
            scopes.declaration(tree, binding, tree.source(e))
            for e in tree.all("name", part(node, "operand"))
        )
        is_early = is_known and not is_prefix
        edits = [
            _edits.below(tree, scopes.holder(binding), code)
            if is_early
            else _edits.above(tree, statement, code)
        ]
    else:
        edits = [
            _edits.above(tree, statement, f"{name} := {tree.source(end)}\n{code}"),
            tree.replace(end, name),
        ]
    # To mark what was cut, as with "...", is right only where something was.
    is_marked = scopes.operator(parent(node)) == "+"
    # Past a page's end its start may lie too.
    is_paged = not is_prefix and not any(scopes.loops_round(node))
    if is_paged and start and start.type == "identifier":
        first = tree.source(start)
        edits.insert(
            0, _edits.above(tree, statement, f"if {first} > {length} {{\n\t{first} = {length}\n}}")
        )
    support = 0.4 if is_marked or is_field else 0.65 if is_paged else 0.8
    yield Reading("the slice may not end past the length", support, tuple(edits))
