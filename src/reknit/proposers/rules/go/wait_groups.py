"""A WaitGroup that is copied, or whose count is not kept; and a lock that is never released."""

import re
from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types, listed
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("Panic",)


def read(scene: Scene) -> Iterator[Reading]:
    is_stuck = scene.matching("all goroutines are asleep")
    if is_stuck:
        yield from _copied(scene)
        yield from _locks(scene.root)
    for start in scene.root.find("go_statement"):
        worker = Types(scene).called(start.child(0))
        if worker not in scene.root or not scopes.statements(worker):
            continue
        group = _group(scene, start)
        dones = scopes.calls(worker, r"[\w.]+\.Done")
        adds = scopes.calls(scene.root, rf"{group}\.Add")
        name = _group(scene, scopes.statements(worker)[0])
        first = scopes.statements(worker)[0]
        if is_stuck and adds and name and not dones and not _is_closer(worker):
            edit = first.line_above(f"defer {name}.Done()")
            yield Reading("the goroutine never says that it is done", 0.9, (edit,))
        elif is_stuck and len(dones) == 1 and _is_skipped(worker, dones[0].parent):
            edits = (first.line_above(f"defer {dones[0]}"), dones[0].parent.removed())
            yield Reading("an early return skips `Done`", 0.9, edits)
        elif scene.matching("negative WaitGroup counter") and group and dones and not adds:
            edit = start.line_above(f"{group}.Add(1)")
            yield Reading("the goroutine is never counted", 0.85, (edit,))


def _group(scene: Scene, node: Code) -> str:
    """The WaitGroup that can be seen from a node."""
    bindings = (scopes.declaration(node, name) for name in node.visible)
    groups = (each for each in bindings if Types(scene).of(each).endswith("sync.WaitGroup"))
    return node.first(groups).text


def _is_closer(worker: Code) -> bool:
    return bool(scopes.calls(worker, r"[\w.]+\.Wait"))


def _is_skipped(function: Code, statement: Code) -> bool:
    returns = function.find("return_statement")
    is_late = any(each.end < statement.start for each in returns)
    return statement.type == "expression_statement" and is_late


def _copied(scene: Scene) -> Iterator[Reading]:
    for parameter in scene.root.find("parameter_declaration"):
        function, kind = parameter.parent.parent, parameter["type"]
        if kind.text != "sync.WaitGroup":
            continue
        at = [each for _, each in listed(function, "parameters")].index("sync.WaitGroup")
        calls = [call for call in scene.root.all("call") if Types(scene).called(call) == function]
        given = [call["arguments"].children[at] for call in calls]
        edits = [each.replaced(f"&{each}") for each in given]
        edits.append(kind.replaced("*sync.WaitGroup"))
        yield Reading("the goroutine is given a copy of the WaitGroup", 0.95, tuple(edits))


def _locks(root: Code) -> Iterator[Reading]:
    for lock in scopes.calls(root, r"[\w.]+\.R?Lock"):
        function, statement = lock.inside(*scopes.FUNCTIONS), lock.parent
        release = lock["function"].text.removesuffix("Lock") + "Unlock"
        if not function or statement not in scopes.statements(function):
            continue
        releases = [each.parent for each in scopes.calls(function, re.escape(release))]
        if not releases or (len(releases) == 1 and _is_skipped(function, releases[0])):
            edits = (statement.line_below(f"defer {release}()"), *map(Code.removed, releases))
            yield Reading("the lock is not always released", 0.8, edits)
