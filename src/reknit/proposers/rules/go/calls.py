"""A call with arguments missing or out of order, a missing `()` or `...`, or a surplus `()`."""

import itertools
import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit import spelling
from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.go.scopes import parent, part, side
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _compiler
from reknit.proposers.rules.go._compiler import Mismatch
from reknit.records.repair import Reading

ERRORS = ("CompileError",)
# By function and number of arguments, what nearly every program passes besides.
USUAL = {
    ("strconv.ParseFloat", 1): "64",
    ("strconv.ParseInt", 1): "10, 64",
    ("strconv.ParseInt", 2): "64",
    ("strconv.FormatInt", 1): "10",
    ("strings.Replace", 3): "-1",
    ("make", 1): "0",
}


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    short = scene.matching(r"^not enough arguments in call to (\S+)|(make)\(.*\) expects 2")
    if short:
        for call in scopes.calls(tree, re.escape(short[1] or short[2]), scene.statement):
            yield from _completed(scene, call)
    for slip in _compiler.mismatches(scene):
        source = tree.source(slip.node)
        if slip.have.startswith("func() ") and not slip.want.startswith("func"):
            yield Reading(
                f"`{source}` is not called", 0.85, (tree.replace(slip.node, f"{source}()"),)
            )
        elif parent(slip.node).type == "argument_list":
            yield from _spread(scene, slip)
            yield from _swapped(scene, parent(parent(slip.node)))
    value = _compiler.about(scene, r"cannot call (?:non-function )?(\S+\.\w+) \(")
    if value and not side(parent(value), "arguments"):
        edit = tree.replace(parent(value), tree.source(value))
        yield Reading(f"`{tree.source(value)}` is a field, not a method", 0.85, (edit,))


def _completed(scene: Scene, call: Node) -> Iterator[Reading]:
    tree, types = scene.tree, Types(scene)
    name, arguments = scopes.callee(tree, call), side(call, "arguments")
    given = [*map(tree.source, arguments)]

    def passing(values: list[str], support: float) -> Reading:
        edit = tree.replace(part(call, "arguments"), f"({', '.join(values)})")
        return Reading(f"`{name}` takes another argument", support, (edit,))

    if usual := USUAL.get((name, len(given))):
        yield passing([*given, usual], 0.8)
    parameters = types.parameters(call)
    for at, (missing, kind) in enumerate(parameters * (len(parameters) == len(given) + 1)):
        others = [each for _, each in parameters[:at] + parameters[at + 1 :]]
        if missing in given or any(
            types.of(a) not in ("", b) for a, b in zip(arguments, others, strict=True)
        ):
            continue
        for visible in set(tree.visible(call)) - set(given):
            binding = scopes.declaration(tree, call, visible)
            if binding and missing and types.of(binding) == kind:
                is_meant = spelling.senses(missing) <= spelling.senses(visible)
                is_idle = not scopes.uses(tree, binding)
                support = 0.8 if is_meant else 0.6 if is_idle else 0.3
                yield passing([*given[:at], visible, *given[at:]], support)


def _spread(scene: Scene, slip: Mismatch) -> Iterator[Reading]:
    tree, call = scene.tree, parent(parent(slip.node))
    parameters = Types(scene).parameters(call)
    is_open = scopes.callee(tree, call) == "append" or any("..." in kind for _, kind in parameters)
    if is_open and slip.have == f"[]{slip.want}" and slip.node == side(call, "arguments")[-1]:
        edit = tree.replace(slip.node, f"{tree.source(slip.node)}...")
        yield Reading("`...` passes a slice's elements", 0.85, (edit,))


def _swapped(scene: Scene, call: Node) -> Iterator[Reading]:
    tree, types, arguments = scene.tree, Types(scene), side(call, "arguments")
    wanted = [kind for _, kind in types.parameters(call)]
    wrong = [
        (a, kind)
        for a, kind in zip(arguments, wanted, strict=False)
        if types.of(a) not in ("", kind)
    ]
    for (one, first), (other, second) in itertools.combinations(wrong, 2):
        if (types.of(one), types.of(other)) == (second, first):
            edits = (tree.replace(one, tree.source(other)), tree.replace(other, tree.source(one)))
            yield Reading("two arguments are the wrong way round", 0.95, edits)
