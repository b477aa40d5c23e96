"""API drift: a name that now lives in another module of the same package."""

import ast
import os
import re
from collections.abc import Collection, Iterator

from reknit import files
from reknit.languages.python.scene import Scene
from reknit.proposers.rules.python import _drift, _members
from reknit.records.repair import Edit, Reading

ERRORS = ("AttributeError", "ImportError")


def read(scene: Scene) -> Iterator[Reading]:
    owner, name = scene.error.owner, scene.error.details.get("member", "")
    statement = scene.statement
    if (
        scene.error.is_a("ModuleNotFoundError")
        and isinstance(statement, ast.ImportFrom)
        and statement.module
    ):
        top = statement.module.partition(".")[0]
        folders = [os.path.join(entry, top) for entry in scene.case.failure.runtime.search_path]
        package, name = next(filter(os.path.isdir, folders), None), statement.names[0].name
    elif owner and owner.type == "module" and owner.defined:
        package = _drift.package_of(owner.defined[0])
    else:
        return
    if hint := scene.matching(r"moved to [`'\"]*([\w.]+\w)"):
        yield Reading(
            f"the library says that `{name}` has moved",
            0.95,
            moved(scene, name, hint[1].removesuffix(f".{name}")),
        )
    homes = sorted(_homes(package, name), key=lambda module: module.count(".")) if package else []
    # What else the statement imports in vain may have gone the same way.
    lost = [
        each.name for each in scene.within(ast.alias) if owner and each.name not in owner.members
    ]
    for module in homes[:3]:
        also = [each for each in lost if each != name and module in _homes(package or "", each)]
        # The shallowest is the public one. Several as shallow may be different things.
        support = 0.8 if module.count(".") == homes[0].count(".") else 0.5
        edits = moved(scene, name, module, also=also)
        yield Reading(f"`{name}` now lives in `{module}`", support, edits)


def _homes(package: str, name: str) -> Iterator[str]:
    defines = re.compile(
        rf"(?m)^(?:(?:async )?def {name}\(|class {name}\b|{name}(?::.*)? =)".encode()
    )
    exports = re.compile(rf"(?m)^from \S+ import (?:\([^)]*|.*)\b{name}\b".encode())
    for path, data in _drift.texts(package):
        parts = (
            os.path.relpath(path, os.path.dirname(package))
            .removesuffix(".py")
            .removesuffix("/__init__")
            .split(os.sep)
        )
        if not path.endswith(".py") or any(part.startswith("_") for part in parts):
            continue
        # A thin public module may take all its names from a private one, or be just another
        # name for it. `collections.abc` has been both.
        for public, private in re.findall(rb"(?m)^_?sys\.modules\[.([\w.]+).\] = (_\w+)$", data):
            if defines.search(_beside(package, private)):
                yield public.decode()
        for private in re.findall(rb"(?m)^from (_\w+) import \*", data):
            data += _beside(package, private)
        if name.encode() in data and (
            defines.search(data) or (path.endswith("__init__.py") and exports.search(data))
        ):
            yield ".".join(parts)


def _beside(package: str, module: bytes) -> bytes:
    return files.read(os.path.join(os.path.dirname(package), f"{module.decode()}.py")) or b""


def moved(
    scene: Scene, name: str, module: str, new: str | None = None, also: Collection[str] = ()
) -> tuple[Edit, ...]:
    """Every use of the missing name, from another module and perhaps under another name."""
    file, statement, new = scene.file, scene.statement, new or name
    if scene.lacking:
        uses = _members.same_uses(scene, scene.lacking)
        edits = [tree.replace(each, f"{module}.{new}") for tree, each in uses]
        trees = dict.fromkeys(tree for tree, _ in uses)
        has = {
            tree: any(
                getattr(each, "name", "") == module and not getattr(each, "asname", None)
                for each in tree.bindings(module.partition(".")[0])
            )
            for tree in trees
        }
        return (*edits, *(tree.importing(module) for tree in trees if not has[tree]))
    if not isinstance(statement, ast.ImportFrom):
        return ()
    gone = scene.error.is_a("ModuleNotFoundError")
    taken = [each for each in statement.names if gone or each.name in (name, *also)]
    kept = [file.source(each) for each in statement.names if each not in taken]
    names = [
        f"{new} as {each.asname or name}" if new != name else file.source(each) for each in taken
    ]
    lines = [
        f"from {'.' * statement.level}{statement.module or ''} import {', '.join(kept)}"
    ] * bool(kept)
    lines.append(f"from {module} import {', '.join(names)}")
    return (file.replace(statement, f"\n{file.indent(statement)}".join(lines)),)
