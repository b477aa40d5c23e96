"""`:=` or `var` for what exists already, and a constant that is assigned to."""

from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.inference import LITERALS
from reknit.languages.go.scopes import items, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree
from reknit.proposers.rules.go import _compiler, _edits
from reknit.records.repair import Reading

ERRORS = ("CompileError", "SyntaxError")


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    if scene.matching(r"^no new variables|non-name .* on left side of :="):
        for statement in scene.on_line("short_var_declaration")[:1]:
            edit = _edits.sign(tree, statement, ":=", "=")
            yield Reading("it exists already, so it takes `=`", _support(tree, statement), (edit,))
    if (
        scene.matching(r"^\w+ redeclared in this block")
        and scene.statement.type == "var_declaration"
    ):
        for name, value in scopes.pairs(items(scene.statement)[0])[:1]:
            edit = tree.replace(scene.statement, f"{tree.source(name)} = {tree.source(value)}")
            yield Reading("it exists already, so it takes `=`", 0.65, (edit,))
    target = _compiler.about(scene, r"^cannot assign to (\w+) \(", "identifier")
    binding = target and scopes.declaration(tree, target)
    constant = binding and scopes.around(binding, "const_declaration")
    if constant and len(items(constant)) == 1:
        edit = _edits.sign(tree, constant, "const", "var")
        yield Reading(f"`{tree.source(target)}` changes, so it is no constant", 0.8, (edit,))


def _support(tree: Tree, statement: Node) -> float:
    """If the first value was never read, a second variable may have been meant."""
    target = side(statement, "left")[0]
    binding = scopes.declaration(tree, target) if target.type == "identifier" else None
    value = scopes.value_of(binding)
    if not binding or not value or value.type in (*LITERALS, "composite_literal"):
        return 0.9
    earlier = [each for each in scopes.uses(tree, binding) if each.end_byte <= statement.end_byte]
    return 0.9 if len(earlier) > 1 else 0.45
