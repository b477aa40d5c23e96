"""A name that exists, but in another scope: the module's, an outer function's or the object's."""

import ast
from collections.abc import Iterator

from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import code_in, parameters, stored_attributes
from reknit.records.repair import Reading

ERRORS = ("NameError",)


def read(scene: Scene) -> Iterator[Reading]:
    use, file = scene.undefined, scene.file
    function = use and file.function(use)
    if not use or not function:
        return
    name = use.id
    if scene.error.is_a("UnboundLocalError"):
        outer = file.owner(name, function)
        holders = [file.parent(each) for each in file.bindings(name, function)]
        if any(isinstance(each, ast.Assign | ast.AnnAssign) for each in holders):
            word = "global" if outer is file.root else "nonlocal"
            first = code_in(function)[0]
            yield Reading(
                f"`{name}` is assigned here, which makes it local without `{word}`",
                0.9,
                (file.before(first, f"{word} {name}"),),
            )

    owner = file.parent(function)
    if isinstance(owner, ast.ClassDef) and "self" in parameters(function):
        declared = any(file.scope(each) is owner for each in file.bindings(name))
        if name in stored_attributes(owner) or declared:
            edits = tuple(file.replace(each, f"self.{name}") for each in file.mentions(name, use))
            yield Reading(f"`{name}` belongs to the object: `self.{name}`", 0.9, edits)
