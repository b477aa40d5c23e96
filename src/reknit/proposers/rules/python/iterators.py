"""An iterator used as a list or used twice, and a container changed while it is looped over."""

import ast
from collections.abc import Iterator

from reknit.languages.python import flow, inferred
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, called, method, position
from reknit.records.repair import Edit, Reading

ERRORS = (
    "TypeError",
    "AttributeError",
    "RuntimeError",
    "ValueError",
    "ZeroDivisionError",
    "IndexError",
    "StopIteration",
    "StatisticsError",
)
VIEWS = ("dict_keys", "dict_values", "dict_items", "range")
MAKERS = (*inferred.LAZY, "keys", "values", "items", "range")


def read(scene: Scene) -> Iterator[Reading]:
    file = scene.file
    if scene.matching("changed size during iteration|mutated during iteration|keys changed"):
        for loop in scene.within(ast.For):
            yield Reading(
                "the loop changes what it goes through, so it needs a copy",
                0.85,
                file.wrap(loop.iter, "list("),
            )
        return
    named = scene.matching(rf"'(?:\w+\.)?({'|'.join((*inferred.LAZY, *VIEWS))})'")
    if named and scene.lacking and not hasattr(list, scene.lacking.attr):
        return
    for node in inferred.of_kind(scene, named[1]) or inferred.of_kind(scene, "") if named else ():
        for tree, made, _ in flow.trail(scene, node):
            if _is_lazy(scene, made) and named:
                holder = tree.parent(made)
                reason = f"a {named[1]} is not a list"
                if (
                    isinstance(holder, ast.List)
                    and len(holder.elts) == 1
                    and not scene.matching("subscriptable")
                ):
                    yield Reading(
                        f"`[{named[1]}(...)]` is a list of one {named[1]}",
                        0.85,
                        (tree.replace(holder, f"list({tree.source(made)})"),),
                    )
                else:
                    yield Reading(reason, 0.8, _listed(tree, made))
                break
    if not named and (not scene.error.is_a("TypeError", "AttributeError", "RuntimeError")):
        yield from _spent(scene)


def _is_lazy(scene: Scene, node: ast.AST) -> bool:
    functions = flow.functions_named(scene, method(node))
    yields = any(
        isinstance(each, ast.Yield) for _, function in functions for each in ast.walk(function)
    )
    return isinstance(node, ast.GeneratorExp) or method(node) in MAKERS or yields


def _listed(tree: Tree, node: ast.AST) -> tuple[Edit, ...]:
    start, end = tree.span(node)
    if isinstance(node, ast.GeneratorExp):
        return tree.splice(start, start + 1, "["), tree.splice(end - 1, end, "]")
    return tree.wrap(node, "list(")


def _spent(scene: Scene) -> Iterator[Reading]:
    """Something came out empty, and an iterator behind it had been gone through before."""
    waiting = [flow.Source(scene.file, each) for each in scene.within(ast.Name)]
    for start in waiting:
        trail = flow.trail_from(scene, start) if len(waiting) < 40 else []
        names = [(tree, node) for tree, node, _ in trail if isinstance(node, ast.Name)]
        is_reused = any(
            position(read) < position(node) and called(tree.parent(read)) != "next"
            for tree, node in names
            for read in tree.reads(node.id, node)
        )
        for tree, made, depth in trail:
            if (
                is_reused
                and not depth
                and _is_lazy(scene, made)
                and method(made) not in ("range", "keys", "values", "items")
            ):
                yield Reading(
                    "an iterator is empty the second time; a list is not", 0.8, _listed(tree, made)
                )
                break
            inner = [
                flow.Source(tree, each) for each in ast.walk(made) if isinstance(each, ast.Name)
            ]
            waiting += [each for each in inner if each not in waiting]
