"""`m[k].field = v`: a struct in a map can only be replaced whole."""

from collections.abc import Iterator

from reknit.languages.go.scopes import parent, part
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import walk
from reknit.proposers.rules.go import _compiler, _edits
from reknit.records.repair import Reading

ERRORS = ("CompileError",)


def read(scene: Scene) -> Iterator[Reading]:
    tree, statement = scene.tree, scene.statement
    field = _compiler.about(scene, r"^cannot assign to struct field (.+) in map")
    if field:
        element = part(field, "operand")
    elif scene.matching(r"^cannot call pointer method"):
        owners = (part(each, "operand") for each in scene.on_line("selector_expression"))
        element = next((each for each in owners if each.type == "index_expression"), tree.root)
    else:
        return
    if element.type != "index_expression" or statement.child_by_field_name("body"):
        return
    if statement.type not in (
        "assignment_statement",
        "inc_statement",
        "dec_statement",
        "expression_statement",
    ):
        return
    source, last = tree.source(element), statement
    # The statements that follow on the same element share the one copy.
    while (following := last.next_named_sibling) and tree.source(following).startswith(
        f"{source}."
    ):
        last = following
    name = _edits.fresh(tree, "entry")
    renamed = [
        tree.replace(each, name)
        for each in walk(parent(statement), "index_expression")
        if tree.source(each) == source and statement.start_byte <= each.start_byte < last.end_byte
    ]
    edits = (
        _edits.above(tree, statement, f"{name} := {source}"),
        *renamed,
        _edits.below(tree, last, f"{source} = {name}"),
    )
    yield Reading("a struct in a map is copied out, changed and put back", 0.85, edits)
