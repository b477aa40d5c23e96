"""A variable that is assigned but never declared, or declared in a block and used after it."""

from collections.abc import Iterator

from tree_sitter import Node

from reknit import spelling
from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.go.scopes import parent, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, ancestors, holds, walk
from reknit.proposers.rules.go import _edits
from reknit.records.repair import Reading

ERRORS = ("Undefined",)


def read(scene: Scene) -> Iterator[Reading]:
    tree, name = scene.tree, scene.error.details["name"]
    function = scopes.around(scene.statement, *scopes.FUNCTIONS)
    named = scopes.named(tree, name, function) if function else []
    unknown = [each for each in named if not scopes.declaration(tree, each)]
    if not unknown:
        return
    inner = [
        each
        for each in named
        if tree.plays("binding", each) and each.end_byte < unknown[0].start_byte
    ]
    if inner:
        yield from _hoisted(scene, inner, unknown[0])
    elif scopes.is_assigned(unknown[0]):
        yield from _declared(scene, unknown)


def _declared(scene: Scene, uses: list[Node]) -> Iterator[Reading]:
    tree, statement, name = scene.tree, scopes.holder(uses[0]), scene.tree.source(uses[0])
    if all(map(scopes.is_assigned, uses)):  # nothing reads it, so it is a slip for another
        return
    is_slip = any(
        not scopes.uses(tree, binding) or likeness >= 0.7
        for other, likeness in spelling.near(name, tree.visible(uses[0]))
        if (binding := scopes.declaration(tree, uses[0], other))
        if parent(binding).type not in ("function_declaration", "type_spec")
    )
    support = 0.4 if is_slip else 0.85
    is_first = scopes.operator(statement) == "=" and len(scopes.named(tree, name, statement)) == 1
    others = [scopes.declaration(tree, each) for each in side(statement, "left")]
    scope = scopes.scope_of(uses[0])
    would_hide = any(each and scopes.scope_of(each) != scope for each in others)
    if is_first and not would_hide and all(holds(scope, each) for each in uses):
        edit = _edits.sign(tree, statement, "=", ":=")
        yield Reading(f"`{name}` is new here, so it needs `:=`", support, (edit,))
        return
    kind = "error" if name == "err" else Types(scene).of(scopes.value_of(uses[0]))
    kind = "int" if statement.type == "inc_statement" else kind
    if scopes.callee(tree, scopes.value_of(uses[0])) == "append":
        added = Types(scene).of(side(side(statement, "right")[0], "arguments")[-1])
        kind = added and f"[]{added}"
    place = _common(tree, uses[0], uses[-1])
    # A total starts before the loop that adds to it, and nothing shows where else or at what.
    is_plain = is_first or scopes.operator(statement) in ("", "+=", "=")
    if kind and place and is_plain and (is_first or place.type == "for_statement"):
        edit = _edits.above(tree, place, f"var {name} {kind}")
        yield Reading(f"`{name}` is never declared", support - 0.15, (edit,))


def _hoisted(scene: Scene, bindings: list[Node], use: Node) -> Iterator[Reading]:
    tree, name = scene.tree, scene.tree.source(use)
    kind, place = Types(scene).of(bindings[0]), _common(tree, bindings[0], use)
    holders = [scopes.holder(each) for each in bindings]
    if not kind or not place or any(each.type != "short_var_declaration" for each in holders):
        return
    if any(len(side(each, "left")) > 1 or not tree.plays("statement", each) for each in holders):
        return
    if place.type == "for_statement" and scopes.statements(place).count(holders[0]):
        value = tree.source(scopes.value_of(bindings[0]))
        is_total = value in ("0", "0.0") and any(
            map(scopes.is_assigned, scopes.uses(tree, bindings[0]))
        )
        moved = (tree.without(holders[0]), _edits.above(tree, place, tree.source(holders[0])))
        yield Reading(f"`{name}` must start before the loop", 0.75 if is_total else 0.3, moved)
        return
    edits = [_edits.sign(tree, each, ":=", "=") for each in holders]
    edits.append(_edits.above(tree, place, f"var {name} {kind}"))
    # Unless each way through sets it, the zero value stands in for the others.
    branches = [each for each in walk(place, "block") if parent(each).type == "if_statement"]
    is_whole = len(holders) > 1 and (len(holders) >= len(branches))
    yield Reading(f"`{name}` ends with its block", 0.85 if is_whole else 0.55, tuple(edits))


def _common(tree: Tree, first: Node, last: Node) -> Node | None:
    """The statement with the first use, in the innermost block that has both."""
    found = (each for each in ancestors(first) if tree.plays("statement", each))
    return next((each for each in found if holds(parent(each), last)), None)
