"""A function where its result was meant: `input.split()` for `input().split()`."""

import ast
from collections.abc import Iterator

from reknit.languages.python import flow, inferred
from reknit.languages.python.calls import accepts, call_of
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import called, dotted
from reknit.records.evidence import Value
from reknit.records.repair import Reading

ERRORS = ("TypeError", "AttributeError")
FUNCTIONS = ("builtin_function_or_method", "function", "method")


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(r"\b(builtin_function_or_method|function|method)\b(?! ?\()"):
        return
    file = scene.file
    for node in inferred.operands(scene):
        holder = file.parent(node)
        is_meant = call_of(file, node) or (
            isinstance(holder, ast.Call)
            and called(holder) in ("map", "filter")
            and holder.args[0] is node
        )
        # The probe does not evaluate a method of a call's result, such as `input().split`.
        is_unseen = (
            isinstance(node, ast.Attribute) and not scene.value(node) and hasattr(str, node.attr)
        )
        if (
            is_meant
            or isinstance(holder, ast.keyword)
            or not (is_unseen or inferred.kind(scene, node) in FUNCTIONS)
        ):
            continue
        value = scene.value(node)
        if value and not accepts(value, ast.Call(node, [], [])):
            continue
        # However it got here, the value is a method that the code names and does not call.
        named = value.text.removeprefix("<function ").removesuffix(">") if value else ""
        bare = [
            (tree, each)
            for tree, each in (scene.attributes(named) if named else ())
            if not call_of(tree, each) and not isinstance(tree.parent(each), ast.keyword)
        ]
        if decorated := list(_as_property(scene, value)):
            yield from decorated
            continue
        if (
            len(bare) == 1
            and isinstance(node, ast.Name)
            and not any(call_of(file, each) for each in file.reads(node.id, node))
        ):
            yield Reading(
                f"`{bare[0][0].source(bare[0][1])}` is never called",
                0.85,
                bare[0][0].wrap(bare[0][1], "", "()"),
            )
            continue
        for tree, made, _ in flow.origins(scene, node):
            if dotted(made) and (
                made is node or isinstance(tree.parent(made), ast.Assign | ast.Return)
            ):
                # An alias such as `read = sys.stdin.readline` is called elsewhere, so is meant.
                is_alias = isinstance(node, ast.Name) and any(
                    call_of(file, each) for each in file.reads(node.id, node)
                )
                where, target = (
                    (file, node) if is_alias or dotted(node) == "input" else (tree, made)
                )
                yield Reading(
                    f"`{where.source(target)}` is never called", 0.85, where.wrap(target, "", "()")
                )
    # Further out, the failure may be in a loop over, or an unpacking of, the bare method.
    for node in scene.within(ast.Attribute):
        if node.attr in (
            "split",
            "items",
            "keys",
            "values",
            "readlines",
            "splitlines",
        ) and not call_of(file, node):
            yield Reading(f"`{file.source(node)}` is never called", 0.85, file.wrap(node, "", "()"))


def _as_property(scene: Scene, value: Value | None) -> Iterator[Reading]:
    """A method that is read in several places and called in none was meant as a property."""
    found = scene.definition(value) if value and value.type == "method" else None
    if found:
        home, function = found
        uses = scene.attributes(function.name)
        if len(uses) > 2 and not any(call_of(*each) for each in uses):
            yield Reading(
                f"`{function.name}` is read everywhere as a property",
                0.85,
                (home.before(function, "@property"),),
            )
