"""A variable that takes the name of a built-in, a function or a module that is still needed."""

import ast
import builtins
from collections.abc import Iterator

from reknit.languages.python.calls import call_of
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import FUNCTIONS, Tree
from reknit.records.repair import Reading

ERRORS = ("TypeError", "UnboundLocalError", "AttributeError")


def read(scene: Scene) -> Iterator[Reading]:
    file = scene.file
    uses: list[ast.expr | None]
    if scene.matching("object is not callable"):
        uses = [call.func for call in scene.suspects(ast.Call)]
    else:
        uses = [scene.undefined or (scene.lacking and scene.lacking.value)]
    for use in (each for each in uses if isinstance(each, ast.Name)):
        name = use.id
        definitions = [
            each
            for each in file.bindings(name)
            if isinstance(each, (*FUNCTIONS, ast.ClassDef, ast.alias))
        ]
        is_module = any(isinstance(each, ast.alias) for each in definitions)
        variable = [
            each
            for each in file.mentions(name, use)
            if each not in definitions and not _is_original(file, each, is_module, scene)
        ]
        is_taken = definitions or hasattr(builtins, name)
        if (
            is_taken
            and _is_original(file, use, is_module, scene)
            and any(each in file.bindings(name) for each in variable)
        ):
            new = next(
                each
                for each in (f"{name}_value", f"{name}_", f"{name}__")
                if not file.mentions(each)
            )
            edits = tuple(file.rename(each, new) for each in variable)
            yield Reading(
                f"the variable `{name}` hides the `{name}` that is needed here", 0.85, edits
            )


def _is_original(file: Tree, mention: ast.AST, is_module: bool, scene: Scene) -> bool:
    holder = file.parent(mention)
    if is_module and isinstance(holder, ast.Attribute):
        members = scene.error.owner.members if scene.error.owner else ()
        return holder.attr not in members
    is_converter = (
        isinstance(holder, ast.Call)
        and getattr(holder.func, "id", "") == "map"
        and holder.args[0] is mention
    )
    return is_converter or bool(call_of(file, mention))
