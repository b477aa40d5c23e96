"""A slice that ends past the length: a last batch, a top ten of nine, a window at the end."""

from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _edits, _loops
from reknit.records.repair import Reading

ERRORS = ("Panic",)


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(r"slice bounds out of range \[:\d+\] with"):
        return
    for node in scene.on_line("slice_expression"):
        if end := node["end"]:
            yield from _bounded(scene, node, end)


def _bounded(scene: Scene, node: Code, end: Code) -> Iterator[Reading]:
    statement = scene.statement
    length, start = f"len({node['operand']})", node["start"]
    reach = scopes.squeezed(scopes.source_of(end))
    if reach == f"{length}+1":
        yield Reading("a slice ends at the length", 0.8, (end.replaced(length),))
        return
    for loop in _loops.counted(node):
        if loop.step == "++" and start.text == loop.name and reach.startswith(f"{loop.name}+"):
            edit = loop.test.replaced(f"{reach} <= {length}")
            support = 0.75 if len(scopes.statements(loop.loop)) < 6 else 0.45
            yield Reading("the last windows run past the end", support, (edit,))
            return
    # A fixed place within a record is no limit: a short record is the data's fault.
    is_prefix = start.text in ("", "0")
    if not (is_prefix or (start and start.all("name"))) or not _edits.can_hoist(node, statement):
        return
    is_field = Types(scene).of(node["operand"]) == "string" and end.text.isdigit()
    is_field = is_field and int(end.text) < 10
    binding = scopes.declaration(end)
    is_own = binding and scopes.scope_of(binding) == statement.parent and scopes.value_of(binding)
    name = end.text if is_own else scene.root.free_name("end")
    code = f"if {name} > {length} {{\n\t{name} = {length}\n}}"
    if binding and is_own:
        # Straight after it is set, so that whatever reports it is right too.
        is_known = all(scopes.declaration(binding, e.text) for e in node["operand"].all("name"))
        is_early = is_known and not is_prefix
        edits = [
            scopes.holder(binding).line_below(code) if is_early else statement.line_above(code)
        ]
    else:
        edits = [statement.line_above(f"{name} := {end}\n{code}"), end.replaced(name)]
    # To mark what was cut, as with "...", is right only where something was.
    is_marked = node.parent["operator"].text == "+"
    # Past a page's end its start may lie too.
    is_paged = not is_prefix and not any(node.around("for_statement"))
    if is_paged and start.type == "identifier":
        first = start.text
        edits.insert(0, statement.line_above(f"if {first} > {length} {{\n\t{first} = {length}\n}}"))
    support = 0.4 if is_marked or is_field else 0.65 if is_paged else 0.8
    yield Reading("the slice may not end past the length", support, tuple(edits))
