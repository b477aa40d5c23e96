"""Round brackets for square ones or the reverse, and a call of what is no function."""

import ast
from collections.abc import Iterator

from reknit.languages.python import inferred
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, dotted, find
from reknit.records.repair import Edit, Reading

ERRORS = ("TypeError",)
INDEXED = (
    "list",
    "dict",
    "tuple",
    "str",
    "defaultdict",
    "Counter",
    "ndarray",
    "DataFrame",
    "Series",
    "_Environ",
)


def read(scene: Scene) -> Iterator[Reading]:
    file = scene.file
    if uncallable := scene.matching(r"'(?:\w+\.)*(\w+)' object is not callable"):
        for call in scene.suspects(ast.Call):
            if inferred.kind(scene, call.func) in ("", uncallable[1]):
                yield from _not_callable(scene, call, uncallable[1])
    if scene.matching(
        r"'(builtin_function_or_method|function|method|type)' object is not subscriptable"
        r"|^type '\w+' is not subs"
    ):
        for node in scene.suspects(ast.Subscript):
            value = scene.value(node.value)
            if not isinstance(node.slice, ast.Slice) and (not value or value.callable):
                yield Reading(
                    f"`{file.source(node.value)}` is called with round brackets",
                    0.7,
                    _rebracketed(file, node, node.value, "()"),
                )
    if scene.matching("indices must be integers or slices, not tuple"):
        for node in scene.suspects(ast.Subscript):
            value = scene.value(node.value)
            if (
                isinstance(node.slice, ast.Tuple)
                and value
                and value.items
                and value.items[0].type in INDEXED
            ):
                text = "][".join(map(file.source, node.slice.elts))
                yield Reading(
                    "a list of lists takes one index at a time",
                    0.8,
                    (file.replace(node.slice, text),),
                )


def _not_callable(scene: Scene, call: ast.Call, kind: str) -> Iterator[Reading]:
    file, name = scene.file, scene.file.source(call.func)
    count = len(call.args) + len(call.keywords)
    if not count and isinstance(call.func, ast.Attribute):
        same = [
            each
            for each in find(file.root, ast.Call)
            if dotted(each.func) == dotted(call.func) and not each.args
        ]
        edits = tuple(file.splice(file.span(each.func)[1], file.span(each)[1], "") for each in same)
        yield Reading(f"`{name}` is a value, not a method", 0.85, edits)
    elif count == 1 and kind in INDEXED and dotted(call.func):
        yield Reading(
            f"a {kind} is indexed with square brackets",
            0.7,
            _rebracketed(file, call, call.func, "[]"),
        )
    elif count == 1 and kind in inferred.NUMBERS:
        opening = file.text.index("(", file.span(call.func)[1])
        support = 0.6 if dotted(call.func) else 0.85
        yield Reading("a product needs its `*`", support, (file.splice(opening, opening, " * "),))
    elif kind == "tuple" and isinstance(call.func, ast.Tuple):
        end = file.span(call.func)[1]
        yield Reading("a comma is missing between two tuples", 0.85, (file.splice(end, end, ","),))


def _rebracketed(file: Tree, whole: ast.AST, head: ast.AST, pair: str) -> tuple[Edit, ...]:
    opening = file.text.index("(" if pair == "[]" else "[", file.span(head)[1])
    end = file.span(whole)[1]
    return file.splice(opening, opening + 1, pair[0]), file.splice(end - 1, end, pair[1])
