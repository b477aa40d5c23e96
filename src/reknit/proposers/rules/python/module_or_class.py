"""A module taken for the class or function of the same name, or the other way round."""

import ast
import importlib
from collections.abc import Iterator

from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import dotted, find
from reknit.records.repair import Reading

ERRORS = ("TypeError", "AttributeError")


def read(scene: Scene) -> Iterator[Reading]:
    file, use, owner = scene.file, scene.lacking, scene.error.owner
    for call in (
        scene.suspects(ast.Call) if scene.matching("'module' object is not callable") else ()
    ):
        value, name = scene.value(call.func), dotted(call.func)
        members = value.members if value and value.type == "module" else ()
        for member in (each for each in members if each.lower() == name.rpartition(".")[2].lower()):
            edits = tuple(
                file.replace(each.func, f"{name}.{member}")
                for each in find(file.root, ast.Call)
                if dotted(each.func) == name
            )
            yield Reading(f"`{name}` is the module; what to call is `{name}.{member}`", 0.9, edits)
    if not use or not owner or not isinstance(use.value, ast.Name):
        return
    name = use.value.id
    same = [each for each in find(file.root, ast.Attribute) if dotted(each) == dotted(use)]
    namesake = scene.error.catalog.get(name)
    if namesake and use.attr in namesake.members:
        edits = tuple(file.replace(each.value, f"{name}.{name}") for each in same)
        yield Reading(
            f"`{use.attr}` belongs to the class `{name}.{name}`, not to the module", 0.8, edits
        )
    for alias in file.bindings(name, use):
        statement = file.parent(alias)
        module = statement.module if isinstance(statement, ast.ImportFrom) else None
        # Only a few harmless standard modules share a name with one of their members.
        if (
            module == name
            and name
            in (
                "datetime",
                "time",
                "random",
                "glob",
                "copy",
                "pprint",
                "bisect",
                "array",
                "socket",
                "getpass",
            )
            and hasattr(importlib.import_module(name), use.attr)
        ):
            edits = tuple(file.replace(each, use.attr) for each in same)
            imports = (
                ()
                if use.attr == name or file.bindings(use.attr)
                else (file.importing(name, use.attr),)
            )
            yield Reading(
                f"`{name}` here is not the module, and `{use.attr}` belongs to the module",
                0.9,
                (*imports, *edits),
            )
