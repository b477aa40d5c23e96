"""One list where the function takes its items one by one."""

import ast
from collections.abc import Iterator

from reknit.languages.python import inferred
from reknit.languages.python.calls import signature
from reknit.languages.python.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("Exception",)


def read(scene: Scene) -> Iterator[Reading]:
    file = scene.file
    for call in scene.suspects(ast.Call):
        wanted = signature(scene.value(call.func))
        if not wanted or not wanted.vararg or len(call.args) != len(wanted.args) + 1:
            continue
        last = call.args[-1]
        if inferred.kind(scene, last) in ("list", "generator") and not scene.is_direct:
            reason = f"`{file.source(call.func)}` takes these one by one, not as a list"
            is_written_out = isinstance(last, ast.List)
            text = file.source(last)[1:-1] if is_written_out else f"*{file.source(last)}"
            yield Reading(reason, 0.7, (file.replace(last, text),))
