"""A module, or something from one, that is used but not imported."""

import ast
import importlib
import os
import sys
from collections.abc import Iterator

from reknit.languages.python import packages
from reknit.languages.python.calls import call_of
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import called, find
from reknit.records.repair import Reading

ERRORS = ("NameError",)
ALIASES = {
    "np": "numpy",
    "pd": "pandas",
    "plt": "matplotlib.pyplot",
    "sns": "seaborn",
    "nx": "networkx",
    "dt": "datetime",
    "tk": "tkinter",
    "ET": "xml.etree.ElementTree",
}
# Where a bare name most likely comes from: the first that has it.
USUAL = (
    *("math", "collections", "itertools", "functools", "heapq", "bisect", "datetime", "pathlib"),
    *("decimal", "fractions", "dataclasses", "enum", "copy", "typing", "time", "random", "sys"),
    *("statistics", "string", "operator", "pprint", "abc", "contextlib", "io", "os.path", "csv"),
    *("textwrap", "glob", "urllib.parse", "argparse", "threading", "queue"),
)
PURE = ("math", "itertools", "copy", "statistics", "textwrap", "os.path")


def read(scene: Scene) -> Iterator[Reading]:
    use = scene.undefined
    if not use or scene.file.bindings(use.id, use):
        return
    file, name, holder = scene.file, use.id, scene.file.parent(use)
    reason = f"`{name}` is used but never imported"
    if isinstance(holder, ast.Attribute) and name in ALIASES:
        yield Reading(reason, 0.9, (file.importing(f"{ALIASES[name]} as {name}"),))
    elif isinstance(holder, ast.Attribute) and name in packages.importable(scene.case):
        is_class = name in USUAL and not hasattr(importlib.import_module(name), holder.attr)
        yield Reading(reason, 0.9, (file.importing(name, name if is_class else None),))
        return

    imported = [each for each in find(file.root, ast.Import) if each in file.root.body]
    modules = {alias.name: alias.asname or alias.name for each in imported for alias in each.names}
    for tree in scene.files(name, r"{}\b"):
        module = _module_name(scene, tree.path)
        if (
            tree is not file
            and module
            and any(
                tree.scope(each) is tree.root and not isinstance(each, ast.alias)
                for each in tree.bindings(name)
            )
        ):
            yield _through(scene, use, module, modules, 0.9)
    # A plain word such as `count` or `total` is more likely a variable that was never set.
    is_code = (
        called(holder) == name
        or name[0].isupper()
        or isinstance(holder, ast.Attribute)
        or name in ("pi", "inf", "argv")
    )
    call = call_of(file, use)
    is_bare = bool(call and not call.args and not call.keywords)  # `time()` is the clock
    for module in (
        sorted(USUAL, key=lambda each: (not (is_bare and each == name), each not in modules))
        if is_code and (len(name) > 2 or name == "pi")
        else ()
    ):
        members = importlib.import_module(module)
        if name in getattr(members, "__all__", dir(members)) and not isinstance(
            getattr(members, name), type(sys)
        ):
            if isinstance(holder, ast.Attribute) and not hasattr(
                getattr(members, name), holder.attr
            ):
                continue
            support = 0.9 if module in modules else 0.75
            # A function of the project's own that is missing may well be called `log` or `add`.
            is_wasted = module in PURE and call and isinstance(file.parent(call), ast.Expr)
            is_operator = module == "operator" and call and not name.endswith(("getter", "caller"))
            yield _through(
                scene, use, module, modules, 0.4 if is_wasted or is_operator else support
            )
            return


def _through(
    scene: Scene, use: ast.Name, module: str, imported: dict[str, str], support: float
) -> Reading:
    file = scene.file
    if module not in imported:
        return Reading(
            f"`{use.id}` is never imported from `{module}`",
            support,
            (file.importing(module, use.id),),
        )
    edits = tuple(
        file.replace(each, f"{imported[module]}.{use.id}") for each in file.reads(use.id, use)
    )
    return Reading(f"`{use.id}` belongs to `{module}`", support, edits)


def _module_name(scene: Scene, path: str) -> str | None:
    for entry in map(os.path.realpath, scene.case.failure.runtime.search_path):
        if path.startswith(entry + os.sep):
            return (
                path[len(entry) + 1 :]
                .removesuffix(".py")
                .removesuffix("/__init__")
                .replace(os.sep, ".")
            )
    return None
