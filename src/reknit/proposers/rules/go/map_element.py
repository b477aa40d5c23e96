"""`m[k].field = v`: a struct in a map can only be replaced whole."""

from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _compiler
from reknit.records.repair import Reading

ERRORS = ("CompileError",)


def read(scene: Scene) -> Iterator[Reading]:
    statement = scene.statement
    field = _compiler.about(scene, r"^cannot assign to struct field (.+) in map")
    if field:
        element = field["operand"]
    elif scene.matching(r"^cannot call pointer method"):
        owners = (each["operand"] for each in scene.on_line("selector_expression"))
        element = next((each for each in owners if each.type == "index_expression"), scene.root)
    else:
        return
    if element.type != "index_expression" or statement["body"]:
        return
    if statement.type not in (
        "assignment_statement",
        "inc_statement",
        "dec_statement",
        "expression_statement",
    ):
        return
    source, last = element.text, statement
    # The statements that follow on the same element share the one copy.
    while (following := last.next) and following.text.startswith(f"{source}."):
        last = following
    name = scene.root.free_name("entry")
    renamed = [
        each.replaced(name)
        for each in statement.parent.find("index_expression")
        if each.text == source and statement.start <= each.start < last.end
    ]
    edits = (
        statement.line_above(f"{name} := {source}"),
        *renamed,
        last.line_below(f"{source} = {name}"),
    )
    yield Reading("a struct in a map is copied out, changed and put back", 0.85, edits)
