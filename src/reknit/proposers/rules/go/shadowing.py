"""`:=` that makes a new variable where an outer one was to be set, or hides a package."""

from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import library, scopes
from reknit.languages.go.inference import Types
from reknit.languages.go.scopes import parent, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, first_line, holds
from reknit.proposers.rules.go import _compiler, _edits
from reknit.records.repair import Reading

ERRORS = ("CompileError", "Panic")
EMPTY = r"nil map|nil pointer|with length 0|divide by zero"


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    if found := scene.matching(_compiler.UNUSED):
        for binding in scopes.named(tree, found[1] or found[2], scene.statement):
            if first_line(binding) == scene.frame.line and tree.plays("binding", binding):
                yield from _assigned(scene, binding, 0.9)
    elif found := scene.matching(r"result parameter (\w+) not in scope|^(\w+) is shadowed"):
        if inner := scopes.declaration(tree, scene.statement, found[1] or found[2]):
            yield from _assigned(scene, inner, 0.8)
    elif scene.error.is_a("Panic") and scene.matching(EMPTY):
        used = {scopes.declaration(tree, each) for each in tree.own("name", scene.statement)}
        for inner in tree.all("binding"):
            outer = _hidden(tree, inner)
            if outer and outer in used and not holds(scopes.scope_of(inner), scene.statement):
                is_set = any(map(scopes.is_assigned, scopes.uses(tree, outer)))
                yield from _assigned(scene, inner, 0.75 if is_set else 0.95)
    else:
        yield from _renamed(scene)


def _hidden(tree: Tree, binding: Node) -> Node | None:
    statement = scopes.holder(binding)
    if statement.type != "short_var_declaration":
        return None
    outer = scopes.declaration(tree, statement, tree.source(binding))
    is_variable = outer and parent(outer).type not in ("function_declaration", "type_spec")
    return (
        outer
        if outer and is_variable and scopes.scope_of(outer) != scopes.scope_of(binding)
        else None
    )


def _assigned(scene: Scene, binding: Node, support: float) -> Iterator[Reading]:
    tree, statement = scene.tree, scopes.holder(binding)
    name = tree.source(binding)
    if not _hidden(tree, binding) or name in ("err", "_"):
        return
    edits = [_edits.sign(tree, statement, ":=", "=")]
    for other in side(statement, "left"):
        if tree.source(other) != "_" and not scopes.declaration(
            tree, statement, tree.source(other)
        ):
            kind = "error" if tree.source(other) == "err" else Types(scene).of(other)
            place = _edits.statement_of(tree, statement)
            if not kind or not place:
                return
            edits.append(_edits.above(tree, place, f"var {tree.source(other)} {kind}"))
    yield Reading(
        f"`:=` makes a new `{name}`, and the outer one is never set", support, tuple(edits)
    )


def _renamed(scene: Scene) -> Iterator[Reading]:
    """A variable such as `len` or `strings`."""
    tree = scene.tree
    node = _compiler.about(scene, r"cannot call (?:non-function )?(\w+) \(", "identifier")
    node = node or _compiler.about(scene, r"^(\w+)\.\w+ undefined \(type", "identifier")
    binding = node and scopes.declaration(tree, node)
    if not node or not binding or scopes.scope_of(binding) == tree.root:
        return
    name, uses = tree.source(node), [binding, *scopes.uses(tree, binding)]
    members = library.members(scene, name)
    if parent(node).type == "call_expression":
        is_known = name in ("len", "cap", "copy", "new") or any(Types(scene).functions(name))
        theirs = [each for each in uses if parent(each).child_by_field_name("function") == each]
        theirs *= is_known
    else:
        theirs = [e for e in uses if tree.source(parent(e).child_by_field_name("field")) in members]
    if node in theirs:
        new = _edits.fresh(tree, f"{name}Value")
        edits = tuple(tree.replace(each, new) for each in uses if each not in theirs)
        yield Reading(f"the variable `{name}` hides what is called here", 0.9, edits)
