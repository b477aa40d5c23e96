"""A coroutine where its result was meant."""

import ast
from collections.abc import Iterator

from reknit.languages.python import flow
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import called, method
from reknit.proposers.rules.python import _values
from reknit.records.repair import Reading

ERRORS = ("TypeError", "AttributeError")


def read(scene: Scene) -> Iterator[Reading]:
    if "coroutine" not in scene.message:
        return
    for node in _values.operands(scene):
        for file, call, _ in (
            flow.trail(scene, node) if _values.kind(scene, node) in ("", "coroutine") else ()
        ):
            functions = flow.functions_named(scene, method(call))
            is_async = any(isinstance(each, ast.AsyncFunctionDef) for _, each in functions)
            holder = file.parent(call)
            if (
                not isinstance(call, ast.Call)
                or isinstance(holder, ast.Await)
                or (functions and not is_async)
            ):
                continue
            reason, support = (
                f"`{called(call)}` is a coroutine that is never awaited",
                0.9 if is_async else 0.6,
            )
            if isinstance(file.function(call), ast.AsyncFunctionDef):
                is_inner = isinstance(holder, ast.Subscript | ast.Attribute)
                yield Reading(
                    reason,
                    support,
                    file.wrap(call, "(await ") if is_inner else file.wrap(call, "await ", ""),
                )
            elif file.bindings("asyncio"):
                yield Reading(reason, support - 0.2, file.wrap(call, "asyncio.run("))
