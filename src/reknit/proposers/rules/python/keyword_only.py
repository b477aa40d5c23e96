"""One argument too many, where the function takes its next one only by name."""

import ast
from collections.abc import Iterator

from reknit.languages.python.calls import option, positional, signature
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import dotted, literal
from reknit.records.repair import Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(r"takes .*positional argument|expected .*argument"):
        return
    for call in scene.suspects(ast.Call):
        wanted = signature(scene.value(call.func))
        # With several, the order may have changed when they became keywords.
        if not wanted or not wanted.kwonlyargs or len(call.args) != len(positional(wanted)) + 1:
            continue
        name, given = wanted.kwonlyargs[0].arg, call.args[-1]
        if option(call, name) or isinstance(given, ast.Starred):
            continue
        value = scene.value(given)
        is_function = isinstance(given, ast.Lambda) or bool(value and value.callable)
        # The place alone proves little: in `json.dumps(rows, 2)` it is that of `skipkeys`.
        fits = (
            dotted(given).rpartition(".")[2] == name
            or (name == "key" and is_function)
            or (name == "axis" and repr(literal(given)) in ("0", "1", "'index'", "'columns'"))
        )
        reason = f"`{scene.file.source(call.func)}` takes `{name}` only by name"
        yield Reading(reason, 0.75 if fits else 0.45, scene.file.wrap(given, f"{name}=", ""))
