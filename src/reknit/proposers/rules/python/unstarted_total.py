"""A counter, sum or list that is added to but never started."""

import ast
from collections.abc import Iterator

from reknit.languages.python import accumulators
from reknit.languages.python.scene import Scene
from reknit.proposers.rules.python import _values
from reknit.records.repair import Reading

ERRORS = ("NameError",)
STARTS = {"str": '""', "list": "[]"}


def read(scene: Scene) -> Iterator[Reading]:
    use, file = scene.undefined, scene.file
    if not use:
        return
    mentions = file.mentions(use.id, use)
    grown = [
        (each, operation) for each in mentions if (operation := accumulators.growth(file, each))
    ]
    used = [each for each in file.reads(use.id, use) if not accumulators.growth(file, each)]
    if not grown or not used:  # a total that nothing uses is a slip for another's name
        return
    first, operation = grown[0]
    start = _start(scene, operation)
    loops = file.loops(first)
    if not start or any(
        isinstance(getattr(each, "op", None), ast.Div | ast.FloorDiv | ast.Mod | ast.Sub)
        for _, each in grown
    ):
        return
    # It starts just outside the loops that only add to it. Further out is a reading as well.
    users = {loop for each in used for loop in file.loops(each)}
    places = [loop for loop in loops if loop not in users][-1:] + [
        loop for loop in loops if loop in users
    ][-1:]
    holders = [file.statement(first), *file.ancestors(first)]
    outermost = next(each for each in holders if file.parent(each) is file.body_of(first))
    for place in places or [outermost]:
        if isinstance(place, ast.stmt):
            is_read_after = any(place not in file.ancestors(each) for each in used)
            support = 0.75 if loops and is_read_after else 0.6 if loops or len(grown) > 1 else 0.45
            at = outermost if place in loops[-1:] and isinstance(outermost, ast.stmt) else place
            yield Reading(
                f"`{use.id}` is added to but never started",
                support,
                (file.before(at, f"{use.id} = {start}"),),
            )


def _start(scene: Scene, operation: ast.AST) -> str | None:
    if isinstance(operation, ast.Attribute):
        return accumulators.GROWERS[operation.attr]
    if isinstance(operation, ast.AugAssign | ast.BinOp):
        added = operation.value if isinstance(operation, ast.AugAssign) else operation.right
        return (
            "1"
            if isinstance(operation.op, ast.Mult)
            else STARTS.get(_values.kind(scene, added), "0")
        )
    return "{}"
