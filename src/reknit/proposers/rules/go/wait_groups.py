"""A WaitGroup that is copied, or whose count is not kept; and a lock that is never released."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types, listed
from reknit.languages.go.scopes import items, parent, part, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, walk
from reknit.proposers.rules.go import _edits
from reknit.records.repair import Reading

ERRORS = ("Panic",)


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    is_stuck = scene.matching("all goroutines are asleep")
    if is_stuck:
        yield from _copied(scene)
        yield from _locks(tree)
    for start in walk(tree.root, "go_statement"):
        called = Types(scene).called(items(start)[0])
        if not called or called[0] is not tree or not scopes.statements(called[1]):
            continue
        worker, group = called[1], _group(scene, start)
        dones = scopes.calls(tree, r"[\w.]+\.Done", worker)
        adds = scopes.calls(tree, rf"{group}\.Add")
        name = _group(scene, scopes.statements(worker)[0])
        first = scopes.statements(worker)[0]
        if is_stuck and adds and name and not dones and not _is_closer(tree, worker):
            edit = _edits.above(tree, first, f"defer {name}.Done()")
            yield Reading("the goroutine never says that it is done", 0.9, (edit,))
        elif is_stuck and len(dones) == 1 and _is_skipped(worker, parent(dones[0])):
            edits = (
                _edits.above(tree, first, f"defer {tree.source(dones[0])}"),
                tree.without(parent(dones[0])),
            )
            yield Reading("an early return skips `Done`", 0.9, edits)
        elif scene.matching("negative WaitGroup counter") and group and dones and not adds:
            edit = _edits.above(tree, start, f"{group}.Add(1)")
            yield Reading("the goroutine is never counted", 0.85, (edit,))


def _group(scene: Scene, node: Node) -> str:
    """The WaitGroup that can be seen from a node."""
    tree = scene.tree
    bindings = (scopes.declaration(tree, node, name) for name in tree.visible(node))
    groups = (each for each in bindings if Types(scene).of(each).endswith("sync.WaitGroup"))
    return tree.source(next(groups, None))


def _is_closer(tree: Tree, worker: Node) -> bool:
    return bool(scopes.calls(tree, r"[\w.]+\.Wait", worker))


def _is_skipped(function: Node, statement: Node) -> bool:
    returns = walk(function, "return_statement")
    is_late = any(each.end_byte < statement.start_byte for each in returns)
    return statement.type == "expression_statement" and is_late


def _copied(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    for parameter in walk(tree.root, "parameter_declaration"):
        function, kind = parent(parent(parameter)), part(parameter, "type")
        if tree.source(kind) != "sync.WaitGroup":
            continue
        at = [each for _, each in listed(tree, function, "parameters")].index("sync.WaitGroup")
        calls = [call for call in tree.all("call") if Types(scene).called(call) == (tree, function)]
        given = [side(call, "arguments")[at] for call in calls]
        edits = [tree.replace(each, f"&{tree.source(each)}") for each in given]
        edits.append(tree.replace(kind, "*sync.WaitGroup"))
        yield Reading("the goroutine is given a copy of the WaitGroup", 0.95, tuple(edits))


def _locks(tree: Tree) -> Iterator[Reading]:
    for lock in scopes.calls(tree, r"[\w.]+\.R?Lock"):
        function, statement = scopes.around(lock, *scopes.FUNCTIONS), parent(lock)
        release = scopes.callee(tree, lock).removesuffix("Lock") + "Unlock"
        if not function or statement not in scopes.statements(function):
            continue
        releases = [parent(each) for each in scopes.calls(tree, re.escape(release), function)]
        if not releases or (len(releases) == 1 and _is_skipped(function, releases[0])):
            edits = (
                _edits.below(tree, statement, f"defer {release}()"),
                *map(tree.without, releases),
            )
            yield Reading("the lock is not always released", 0.8, edits)
