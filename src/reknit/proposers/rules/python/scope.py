"""A name that exists, but in another scope: the module's, an outer function's or the object's."""

import ast
from collections.abc import Iterator

from reknit.languages.python import accumulators
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import code_in, parameters, position, stored_attributes
from reknit.records.repair import Reading

ERRORS = ("NameError",)


def read(scene: Scene) -> Iterator[Reading]:
    use, file = scene.undefined, scene.file
    function = use and file.function(use)
    if not use or not function:
        return
    name = use.id
    # What a loop adds up for the function's own use may just lack its start.
    is_total = bool(file.loops(use) and accumulators.growth(file, use)) and any(
        isinstance(file.statement(each), ast.Return) for each in file.reads(name, use)
    )
    support = 0.75 if is_total else 0.9
    if scene.error.is_a("UnboundLocalError"):
        outer = file.owner(name, function)
        holders = [file.parent(each) for each in file.bindings(name, function)]
        if any(isinstance(each, ast.Assign | ast.AnnAssign) for each in holders):
            word = "global" if outer is file.root else "nonlocal"
            # A name that is only read after some branch has set it may just lack its default.
            is_read_last = not file.loops(use) and all(
                position(file.statement(each)) < position(file.statement(use))
                and not accumulators.is_updated(file, each)
                for each in file.bindings(name, use)
            )
            yield Reading(
                f"`{name}` is assigned here, which makes it local without `{word}`",
                0.45 if is_read_last else support,
                (file.before(code_in(function)[0], f"{word} {name}"),),
            )

    owner = file.parent(function)
    if isinstance(owner, ast.ClassDef) and "self" in parameters(function):
        declared = any(file.scope(each) is owner for each in file.bindings(name))
        is_idle = file.source(scene.statement).replace(" ", "") == f"self.{name}={name}"
        if (name in stored_attributes(owner) or declared) and not is_idle:
            edits = tuple(file.replace(each, f"self.{name}") for each in file.mentions(name, use))
            yield Reading(f"`{name}` belongs to the object: `self.{name}`", support, edits)
