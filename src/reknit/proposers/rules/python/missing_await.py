"""A coroutine where its result was meant."""

import ast
from collections.abc import Iterator

from reknit.languages.python import flow, inferred
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, called, method
from reknit.records.repair import Reading

ERRORS = ("TypeError", "AttributeError")
SCHEDULERS = ("run", "gather", "create_task", "ensure_future", "wait_for", "run_until_complete")


def read(scene: Scene) -> Iterator[Reading]:
    if "coroutine" not in scene.message:
        return
    # Wherever the coroutine travelled, it began at a call of one of the project's `async def`s.
    defined = scene.everywhere(ast.AsyncFunctionDef, "async")
    for name in dict.fromkeys(function.name for _, function in defined):
        functions = flow.functions_named(scene, name)
        if all(isinstance(each, ast.AsyncFunctionDef) for _, each in functions):
            for file, call in scene.calls(name):
                yield from _awaited(file, call, 0.8)
    for node in inferred.of_kind(scene, "coroutine"):
        for file, made, _ in flow.trail(scene, node):
            if isinstance(made, ast.Call):
                yield from _awaited(file, made, 0.95)


def _awaited(file: Tree, call: ast.Call, support: float) -> Iterator[Reading]:
    holder = file.parent(call)
    is_scheduled = method(holder) in SCHEDULERS or (
        isinstance(holder, ast.ListComp | ast.GeneratorExp | ast.List) and support < 0.9
    )
    if isinstance(holder, ast.Await | ast.AsyncFor | ast.withitem) or is_scheduled:
        return
    reason = f"`{called(call)}` is a coroutine that is never awaited"
    if isinstance(file.function(call), ast.AsyncFunctionDef):
        is_inner = isinstance(holder, ast.Subscript | ast.Attribute)
        yield Reading(
            reason,
            support,
            file.wrap(call, "(await ") if is_inner else file.wrap(call, "await ", ""),
        )
    elif file.bindings("asyncio"):
        yield Reading(reason, support - 0.2, file.wrap(call, "asyncio.run("))
