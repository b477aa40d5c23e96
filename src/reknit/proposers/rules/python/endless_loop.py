"""A `while` whose `continue` skips the step that would end it."""

import ast
from collections.abc import Iterator

from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import dotted, find, literal, names
from reknit.records.repair import Reading

ERRORS = ("Timeout",)


def read(scene: Scene) -> Iterator[Reading]:
    at: Scene | None = scene
    while at:
        file = at.file
        for loop in (at.statement, *file.loops(at.statement)):
            if not isinstance(loop, ast.While):
                continue
            steps = [
                each
                for each in find(loop, ast.AugAssign)
                if dotted(each.target) in names(loop.test)
            ]
            usual = [each for each in steps if each in loop.body and literal(each.value)]
            for skip in find(loop, ast.Continue) if usual else ():
                around = set(file.ancestors(skip))
                is_stepped = any(
                    each.lineno < skip.lineno and file.parent(each) in around for each in steps
                )
                if not is_stepped and file.loops(skip)[0] is loop:
                    step = file.source(usual[-1])
                    yield Reading(
                        f"`continue` skips `{step}`, so the loop never moves on",
                        0.8,
                        (file.before(skip, step),),
                    )
            compared = [
                each.left
                for each in find(loop.test, ast.Compare)
                if isinstance(each.ops[0], ast.Lt | ast.LtE)
            ]
            assigned = {each.id for each in find(loop, ast.Name) if isinstance(each.ctx, ast.Store)}
            for counter in compared if not names(loop.test) & assigned else ():
                if any(
                    dotted(each.slice) == dotted(counter) != ""
                    for each in find(loop, ast.Subscript)
                ):
                    step = f"{dotted(counter)} += 1"
                    yield Reading(
                        f"nothing in the loop moves `{dotted(counter)}` on",
                        0.7,
                        (file.after(loop.body[-1], step),),
                    )
        at = at.caller
