"""A dataclass field whose default could change, which all the objects would then share."""

import ast
from collections.abc import Iterator

from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, called, dotted
from reknit.records.repair import Edit, Reading

ERRORS = ("ValueError",)
MADE_ANEW = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp, ast.Call)
EMPTY = {"[]": "list", "{}": "dict"}


def read(scene: Scene) -> Iterator[Reading]:
    named, file = scene.matching(r"mutable default .* for field (\w+)"), scene.file
    if not named or not isinstance(scene.statement, ast.ClassDef):
        return
    field, imports = _field(file, scene.statement)
    for each in scene.statement.body:
        if isinstance(each, ast.AnnAssign) and dotted(each.target) == named[1] and each.value:
            if edit := _with_factory(file, each.value, field):
                reason = f"each object needs a `{named[1]}` of its own"
                yield Reading(reason, 0.9, (*imports, edit))


def _with_factory(file: Tree, value: ast.expr, field: str) -> Edit | None:
    if isinstance(value, ast.Call) and dotted(value.func).rpartition(".")[2] == "field":
        given = next((each for each in value.keywords if each.arg == "default"), None)
        maker = given and _maker(file, given.value)
        return file.replace(given, f"default_factory={maker}") if given and maker else None
    maker = _maker(file, value)
    return file.replace(value, f"{field}(default_factory={maker})") if maker else None


def _field(file: Tree, owner: ast.ClassDef) -> tuple[str, list[Edit]]:
    """What `dataclasses.field` is called in the file, and the import that it needs."""
    for decorator in owner.decorator_list:
        module, _, name = (called(decorator) or dotted(decorator)).rpartition(".")
        if module and name == "dataclass":
            return f"{module}.field", []
    homes = {getattr(file.parent(each), "module", None) for each in file.bindings("field", owner)}
    if homes - {"dataclasses"}:
        return "dataclasses.field", [file.importing("dataclasses")]
    return "field", [] if homes else [file.importing("dataclasses", "field")]


def _maker(file: Tree, default: ast.expr) -> str | None:
    if not isinstance(default, MADE_ANEW):  # a name would be shared just the same
        return None
    if isinstance(default, ast.Call) and not default.args and not default.keywords:
        return file.source(default.func)
    return EMPTY.get(file.source(default), f"lambda: {file.source(default)}")
