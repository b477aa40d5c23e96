"""An undefined name that is meant for another: the shared near misses, held to Go's scopes."""

from collections.abc import Iterator

from tree_sitter import Node

from reknit import spelling
from reknit.languages.go import library, scopes
from reknit.languages.go.scopes import parent
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, first_line, holds
from reknit.proposers.rules.shared import near_miss
from reknit.records.repair import Reading

ERRORS = ("Undefined",)
BUILTINS = (
    "append",
    "len",
    "make",
    "delete",
    "close",
    "panic",
    "string",
    "float64",
    "true",
    "false",
)


def read(scene: Scene) -> Iterator[Reading]:
    tree, typed = scene.tree, scene.error.details["name"]
    uses = [each for each in scopes.named(tree, typed) if not scopes.declaration(tree, each)]
    use = next((each for each in uses if first_line(each) == scene.frame.line), None)
    if not use:
        return
    near = [each for each in near_miss.read(scene) if _fits(tree, use, each.edits[0].text)]
    yield from near
    packages = map(library.short, map(tree.text_of, tree.all("import")))
    is_owner = parent(use).child_by_field_name("operand") == use
    for meant, likeness in spelling.near(typed, packages if is_owner else BUILTINS):
        yield Reading(f"`{typed}` is a slip for `{meant}`", likeness, (tree.replace(use, meant),))
    if (
        not near
        and not scopes.is_assigned(use)
        and typed not in map(library.short, library.packages(scene))
    ):
        yield from _renamed(tree, use, uses)


def _fits(tree: Tree, use: Node, meant: str) -> bool:
    """Whether a name can be seen there, and is a variable, a type or a function as needed."""
    binding = scopes.declaration(tree, use, meant)
    if not binding:  # it may be in another file
        return not scopes.named(tree, meant) or bool(scopes.calls(tree, meant))
    if parent(binding).type == "function_declaration":
        is_called = parent(use).child_by_field_name("function") == use
        return is_called or (
            parent(use).type == "argument_list" and meant.lower() != tree.source(use).lower()
        )
    is_type = parent(binding).type == "type_spec"
    return is_type == (use.type == "type_identifier") or parent(use).type == "call_expression"


def _renamed(tree: Tree, use: Node, uses: list[Node]) -> Iterator[Reading]:
    """The one local variable that nothing uses was declared under another name."""
    bindings = filter(None, (scopes.declaration(tree, use, name) for name in tree.visible(use)))
    idle = [
        each
        for each in bindings
        if scopes.scope_of(each) != tree.root and tree.source(each) not in ("_", "err")
        if not scopes.uses(tree, each)
    ]
    if (
        len(idle) == 1
        and use.type == "identifier"
        and parent(use).child_by_field_name("function") != use
    ):
        typed, meant, scope = tree.source(use), tree.source(idle[0]), scopes.scope_of(idle[0])
        is_declared = any(tree.source(each) == typed for each in tree.all("binding", scope))
        edits = tuple(tree.replace(each, meant) for each in uses if holds(scope, each))
        yield Reading(f"`{typed}` is called `{meant}` here", 0.4 if is_declared else 0.6, edits)
