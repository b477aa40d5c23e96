"""A deadlock on a channel: it is never closed, or nobody reads it yet."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.go.scopes import items, parent, part
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, ancestors, first_line, walk
from reknit.proposers.rules.go import _edits
from reknit.records.repair import Reading

ERRORS = ("Panic",)


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching("all goroutines are asleep"):
        return
    tree, statement = scene.tree, scene.statement
    function = scopes.around(statement, *scopes.FUNCTIONS) or tree.root
    for clause in walk(function, "range_clause"):
        channel = part(clause, "right")
        binding = scopes.declaration(tree, channel)
        if binding and _is_channel(scene, binding):
            if parent(clause) == statement:
                yield from _closed(scene, binding)
            elif _is_wait(tree, statement) and clause.start_byte > statement.end_byte:
                yield from _waiting_aside(scene, tree.source(channel))
    for binding in tree.all("binding", function) if _is_wait(tree, statement) else ():
        if _is_channel(scene, binding) and any(_ranges(scene, binding)):
            yield from _closed(scene, binding)
    if statement.type == "for_statement" and scopes.header(statement).type == "range_clause":
        source = scopes.source_of(tree, part(scopes.header(statement), "right"))
        called = Types(scene).called(source) if source.type == "call_expression" else None
        for binding in tree.all("binding", called[1]) if called and called[0] is tree else ():
            yield from _closed(scene, binding) if _is_channel(scene, binding) else ()


def _is_channel(scene: Scene, binding: Node) -> bool:
    return Types(scene).of(binding).startswith("chan") and bool(scopes.value_of(binding))


def _is_wait(tree: Tree, statement: Node) -> bool:
    return bool(re.fullmatch(r"[\w.]+\.Wait\(\)", tree.source(statement)))


def _aliases(scene: Scene, binding: Node) -> Iterator[tuple[Node, Node]]:
    """Each use of a channel, in its function or one that it is passed to; and its use here."""
    tree = scene.tree
    for use in scopes.uses(tree, binding):
        yield use, use
        called = (
            Types(scene).called(parent(parent(use)))
            if parent(use).type == "argument_list"
            else None
        )
        if called and called[0] is tree:
            parameters = tree.all("binding", part(called[1], "parameters"))
            for parameter in parameters[items(parent(use)).index(use) :][:1]:
                yield from ((inner, use) for inner in scopes.uses(tree, parameter))


def _ranges(scene: Scene, binding: Node) -> Iterator[bool]:
    """For each loop over the channel, whether a goroutine runs it."""
    for use, here in _aliases(scene, binding):
        if parent(use).type == "range_clause":
            yield bool(scopes.around(here, "go_statement"))


def _closed(scene: Scene, binding: Node) -> Iterator[Reading]:
    tree, name = scene.tree, scene.tree.source(binding)
    aliases = list(_aliases(scene, binding))
    sends = [pair for pair in aliases if parent(pair[0]).child_by_field_name("channel") == pair[0]]
    if not sends or any(scopes.callee(tree, parent(parent(use))) == "close" for use, _ in aliases):
        return
    reason, (use, here) = f"`{name}` is never closed, so the loop over it never ends", sends[-1]
    starts = {scopes.around(each, "go_statement") for _, each in sends}
    block = scopes.scope_of(binding)
    top = next(each for each in ancestors(here) if parent(each) == block)
    start = next(iter(starts))
    if starts == {None}:
        yield Reading(reason, 0.8, (_edits.below(tree, top, f"close({name})"),))
    elif len(starts) == 1 and start == top:
        sender = scopes.around(use, *scopes.FUNCTIONS) or top
        edit = _edits.above(tree, scopes.statements(sender)[0], f"defer close({tree.source(use)})")
        yield Reading(reason, 0.8, (edit,))
    elif waits := scopes.calls(tree, r"[\w.]+\.Wait", block):
        yield Reading(reason, 0.8, (_edits.below(tree, parent(waits[-1]), f"close({name})"),))
    elif groups := scopes.calls(tree, r"[\w.]+\.Add", top):
        wait = f"{scopes.callee(tree, groups[0]).removesuffix('.Add')}.Wait()"
        yield Reading(reason, 0.8, (_edits.below(tree, top, _closing(wait, name)),))


def _closing(wait: str, channel: str) -> str:
    return f"go func() {{\n\t{wait}\n\tclose({channel})\n}}()"


def _waiting_aside(scene: Scene, channel: str) -> Iterator[Reading]:
    """The workers cannot send until their results are read, which comes after the wait."""
    tree, wait = scene.tree, scene.statement
    following = wait.next_named_sibling
    is_closed = following and tree.source(following) == f"close({channel})"
    code = _closing(tree.source(wait), channel).replace("\n", "\n" + tree.indent(first_line(wait)))
    edits = [
        tree.replace(wait, code),
        *([tree.without(following)] if following and is_closed else []),
    ]
    yield Reading(f"nothing reads `{channel}` until the wait is over", 0.65, tuple(edits))
