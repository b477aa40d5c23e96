"""`:=` or `var` for what exists already, and a constant that is assigned to."""

from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _compiler
from reknit.records.repair import Reading

ERRORS = ("CompileError", "SyntaxError")
EMPTY = r'^(0|0\.0|""|false|.*\{\})$'


def read(scene: Scene) -> Iterator[Reading]:
    if scene.matching(r"^no new variables|non-name .* on left side of :="):
        for statement in scene.on_line("short_var_declaration")[:1]:
            edit = statement.token(":=").replaced("=")
            yield Reading("it exists already, so it takes `=`", _support(statement), (edit,))
    if (
        scene.matching(r"^\w+ redeclared in this block")
        and scene.statement.type == "var_declaration"
    ):
        for name, value in scopes.pairs(scene.statement.child(0))[:1]:
            edit = scene.statement.replaced(f"{name} = {value}")
            yield Reading("it exists already, so it takes `=`", 0.65, (edit,))
    target = _compiler.about(scene, r"^cannot assign to (\w+) \(", "identifier")
    binding = scopes.declaration(target)
    constant = binding.inside("const_declaration")
    if constant and len(constant.children) == 1:
        edit = constant.token("const").replaced("var")
        yield Reading(f"`{target}` changes, so it is no constant", 0.8, (edit,))


def _support(statement: Code) -> float:
    """If the first value was never read, a second variable may have been meant."""
    target = statement["left"].child(0)
    binding = scopes.declaration(target)
    value = scopes.value_of(binding)
    if not binding or not value or value.matching(EMPTY):
        return 0.9
    earlier = [each for each in scopes.uses(binding) if each.end <= statement.end]
    return 0.9 if len(earlier) > 1 else 0.45
