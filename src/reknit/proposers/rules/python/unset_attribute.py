"""An attribute that `__init__` forgot to keep, or left to a base class that it never called."""

import ast
from collections.abc import Iterator

from reknit.languages.python import flow
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import FUNCTIONS, Function, Tree, code_in, dotted, find, method
from reknit.records.repair import Reading

ERRORS = ("AttributeError", "TypeError")
MISSPELT = (
    "_init_",
    "__int__",
    "__init_",
    "_init__",
    "__innit__",
    "__inti__",
    "___init___",
    "init",
)


def read(scene: Scene) -> Iterator[Reading]:
    no_arguments = scene.matching(r"^(\w+)\(\) takes no arguments")
    kind = no_arguments[1] if no_arguments else scene.error.owner.type if scene.error.owner else ""
    name = scene.error.details.get("member", "")
    for file, owner in _lineage(scene, kind):
        methods = {each.name: each for each in owner.body if isinstance(each, FUNCTIONS)}
        if "__init__" not in methods:
            for typed in methods.keys() & MISSPELT:
                yield Reading(
                    f"`{typed}` is a slip for `__init__`",
                    0.9,
                    (file.rename(methods[typed], "__init__"),),
                )
            continue
        init = methods["__init__"]
        local = [each for each in file.mentions(name) if file.function(each) is init]
        assigned = [
            each for each in local if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
        ]
        if assigned and len(local) - len(assigned) <= 2:
            is_parameter = isinstance(local[0], ast.arg)
            edits = tuple(
                file.replace(each, f"self.{name}") for each in (assigned if is_parameter else local)
            )
            yield Reading(f"`__init__` sets a local `{name}`, not `self.{name}`", 0.9, edits)
        elif (
            not (inherited := list(_base_call(scene, file, owner, init, name))) and len(local) == 1
        ):
            yield Reading(
                f"`__init__` takes `{name}` but never keeps it",
                0.85,
                (file.before(_first(init), f"self.{name} = {name}"),),
            )
        else:
            yield from inherited


def _lineage(scene: Scene, name: str, depth: int = 0) -> Iterator[tuple[Tree, ast.ClassDef]]:
    for file, owner in scene.classes(name) if depth < 5 else ():
        yield file, owner
        for base in owner.bases:
            yield from _lineage(scene, dotted(base).rpartition(".")[2], depth + 1)


def _first(function: Function) -> ast.stmt:
    return (code_in(function) or function.body)[0]


def _base_call(
    scene: Scene, file: Tree, owner: ast.ClassDef, init: Function, name: str
) -> Iterator[Reading]:
    if any(method(call) == "__init__" for call in find(init, ast.Call)):
        return
    for tree, base in list(_lineage(scene, owner.name))[1:]:
        theirs = next(
            (each for each in base.body if isinstance(each, FUNCTIONS) and each.name == "__init__"),
            None,
        )
        if theirs and any(each.attr == name for each in find(theirs, ast.Attribute)):
            ours, wanted = flow.own_parameters(file, init), flow.own_parameters(tree, theirs)
            given = [each for each in wanted if each in ours]
            arguments = [
                each if wanted[at] == each else f"{each}={each}" for at, each in enumerate(given)
            ]
            call = f"super().__init__({', '.join(arguments)})"
            yield Reading(
                f"`{name}` is set by `{base.name}.__init__`, which is never called",
                0.85,
                (file.before(_first(init), call),),
            )
            return
