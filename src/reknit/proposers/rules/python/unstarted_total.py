"""A counter, sum or list that is added to but never started."""

import ast
import itertools
from collections.abc import Iterator

from reknit.languages.python import accumulators, inferred
from reknit.languages.python.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("NameError",)
STARTS = {"str": '""', "list": "[]"}


def read(scene: Scene) -> Iterator[Reading]:
    use, file = scene.undefined, scene.file
    if not use:
        return
    # From where the name is given a value of its own, it is another variable.
    own = [each for each in file.bindings(use.id, use) if not accumulators.is_updated(file, each)]
    own = [each for each in own if set(file.loops(each)).isdisjoint(file.loops(use))]  # not a reset
    mentions = list(itertools.takewhile(lambda each: each not in own, file.mentions(use.id, use)))
    grown = [
        (each, operation) for each in mentions if (operation := accumulators.growth(file, each))
    ]
    used = [
        each
        for each in file.reads(use.id, use)
        if each in mentions and not accumulators.growth(file, each)
    ]
    # A total that nothing uses is a slip for another's name, and what counts down has a start.
    shrinks = any(
        isinstance(getattr(each, "op", None), ast.Div | ast.FloorDiv | ast.Mod | ast.Sub)
        for _, each in grown
    )
    if not grown or not used or shrinks:
        return
    first, operation = grown[0]
    loops = file.loops(first)
    around = [
        each
        for each in (file.statement(first), *file.ancestors(first))
        if isinstance(each, ast.stmt)
    ]
    outermost = next(each for each in around if file.parent(each) is file.body_of(first))
    # It starts just outside the loops that only add to it. Outside them all is a reading as well.
    users = {loop for each in used for loop in file.loops(each)}
    inner: list[ast.stmt] = [loop for loop in loops[:-1] if loop not in users]
    for place in (*inner[-1:] * bool(users & set(loops)), outermost):
        support = 0.75 if loops else 0.6 if len(grown) > 1 else 0.45
        edit = file.before(place, f"{use.id} = {_start(scene, operation)}")
        yield Reading(f"`{use.id}` is added to but never started", support, (edit,))


def _start(scene: Scene, operation: ast.AST) -> str:
    if isinstance(operation, ast.Attribute):
        return accumulators.GROWERS[operation.attr]
    if isinstance(operation, ast.AugAssign | ast.BinOp):
        added = operation.value if isinstance(operation, ast.AugAssign) else operation.right
        return (
            "1"
            if isinstance(operation.op, ast.Mult)
            else STARTS.get(inferred.kind(scene, added), "0")
        )
    return "{}"
