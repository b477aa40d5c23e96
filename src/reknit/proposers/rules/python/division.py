"""`/` for `//` behind an index or a count, and `^` for `**`."""

import ast
from collections.abc import Iterator

from reknit.languages.python import flow, inferred
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, find, literal
from reknit.records.repair import Edit, Reading

ERRORS = ("TypeError", "ValueError", "IndexError")
NEEDS_WHOLE = (
    r"'float' object cannot be interpreted|indices must be integers.*(float|__index__)"
    r"|non-int of type 'float'|format code '[dbx]' for object of type 'float'|only integers"
)


def read(scene: Scene) -> Iterator[Reading]:
    if scene.matching(r"for \^: .*'float'"):
        for node in scene.within(ast.BinOp):
            if isinstance(node.op, ast.BitXor):
                yield Reading(
                    "a power is written `**`", 0.85, (_operator(scene.file, node, "^", "**"),)
                )
    if not scene.matching(NEEDS_WHOLE):
        return
    waiting = [
        flow.Source(scene.file, each)
        for each in inferred.of_kind(scene, "float") or inferred.of_kind(scene, "")
    ]
    edits = []
    for start in waiting:
        for file, made, _ in flow.trail_from(scene, start) if len(waiting) < 30 else ():
            if isinstance(made, ast.BinOp):
                if isinstance(made.op, ast.Div) and not isinstance(literal(made.right), float):
                    edits.append(_operator(file, made, "/", "//"))
                waiting += [
                    each
                    for side in (made.left, made.right)
                    if (each := flow.Source(file, side)) not in waiting
                ]
            elif isinstance(made, ast.Name):
                halved = [
                    each
                    for each in find(file.body_of(made), ast.AugAssign)
                    if isinstance(each.op, ast.Div)
                ]
                edits += [
                    _operator(file, each, "/", "//")
                    for each in halved
                    if getattr(each.target, "id", "") == made.id
                ]
    if edits:
        yield Reading(
            "`/` always gives a float, and a whole number is needed: `//`", 0.8, tuple(edits)
        )


def _operator(file: Tree, node: ast.BinOp | ast.AugAssign, old: str, new: str) -> Edit:
    start = file.text.index(
        old, file.span(node.left if isinstance(node, ast.BinOp) else node.target)[1]
    )
    return file.splice(start, start + len(old), new)
