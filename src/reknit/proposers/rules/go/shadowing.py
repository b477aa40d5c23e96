"""`:=` that makes a new variable where an outer one was to be set, or hides a package."""

from collections.abc import Iterator

from reknit.languages.go import library, scopes
from reknit.languages.go.inference import Types
from reknit.languages.shared.code import Code, texts
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _compiler, _edits
from reknit.records.repair import Reading

ERRORS = ("CompileError", "Panic")
EMPTY = r"nil map|nil pointer|with length 0|divide by zero"


def read(scene: Scene) -> Iterator[Reading]:
    if found := scene.matching(_compiler.UNUSED):
        for binding in scene.statement.named(found[1] or found[2]):
            if binding.line == scene.frame.line and binding.plays("binding"):
                yield from _assigned(scene, binding, 0.9)
    elif found := scene.matching(r"result parameter (\w+) not in scope|^(\w+) is shadowed"):
        if inner := scopes.declaration(scene.statement, found[1] or found[2]):
            yield from _assigned(scene, inner, 0.8)
    elif scene.error.is_a("Panic") and scene.matching(EMPTY):
        used = {scopes.declaration(each) for each in scene.statement.direct("name")}
        for inner in (
            each for name in set(texts(used)) for each in scene.root.named(name, "binding")
        ):
            outer = _hidden(inner)
            if outer and outer in used and scene.statement not in scopes.scope_of(inner):
                is_set = scopes.is_changed(outer)
                yield from _assigned(scene, inner, 0.75 if is_set else 0.95)
    else:
        yield from _renamed(scene)


def _hidden(binding: Code) -> Code:
    statement = scopes.holder(binding)
    if statement.type != "short_var_declaration":
        return binding.nothing
    outer = scopes.declaration(statement, binding.text)
    is_variable = outer.parent.type not in ("function_declaration", "type_spec")
    is_outer = scopes.scope_of(outer) != scopes.scope_of(binding)
    return outer if is_variable and is_outer else binding.nothing


def _assigned(scene: Scene, binding: Code, support: float) -> Iterator[Reading]:
    statement = scopes.holder(binding)
    name = binding.text
    if not _hidden(binding) or name in ("err", "_"):
        return
    edits = [statement.token(":=").replaced("=")]
    for other in statement["left"].children:
        if other.text != "_" and not scopes.declaration(statement, other.text):
            kind = "error" if other.text == "err" else Types(scene).of(other)
            place = _edits.statement_of(statement)
            if not kind or not place:
                return
            edits.append(place.line_above(f"var {other} {kind}"))
    yield Reading(
        f"`:=` makes a new `{name}`, and the outer one is never set", support, tuple(edits)
    )


def _renamed(scene: Scene) -> Iterator[Reading]:
    """A variable such as `len` or `strings`."""
    node = _compiler.about(scene, r"cannot call (?:non-function )?(\w+) \(", "identifier")
    node = node or _compiler.about(scene, r"^(\w+)\.\w+ undefined \(type", "identifier")
    binding = scopes.declaration(node)
    if not node or not binding or scopes.scope_of(binding) == scene.root:
        return
    name, uses = node.text, [binding, *scopes.uses(binding)]
    members = library.members(scene, name)
    if node.parent.type == "call_expression":
        is_known = name in ("len", "cap", "copy", "new") or any(Types(scene).functions(name))
        theirs = [each for each in uses if each.parent["function"] == each]
        theirs *= is_known
    else:
        theirs = [e for e in uses if e.parent["field"].text in members]
    if node in theirs:
        new = scene.root.free_name(f"{name}Value")
        edits = tuple(each.replaced(new) for each in uses if each not in theirs)
        yield Reading(f"the variable `{name}` hides what is called here", 0.9, edits)
