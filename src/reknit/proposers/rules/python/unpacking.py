"""More or fewer values than there are names for."""

import ast
from collections.abc import Iterator

from reknit.languages.python import flow, inferred
from reknit.languages.python.calls import appended
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import dotted, literal, method
from reknit.records.repair import Reading

ERRORS = ("ValueError", "NameError")


def read(scene: Scene) -> Iterator[Reading]:
    file, statement = scene.file, scene.statement
    if not isinstance(statement, ast.Assign):
        return
    target, value = statement.targets[0], statement.value
    dot = scene.undefined and file.parent(scene.undefined)
    if isinstance(dot, ast.Attribute) and isinstance(dot.ctx, ast.Store) and file.reads(dot.attr):
        yield Reading(
            "a full stop stands for a comma",
            0.9,
            (file.replace(dot, f"{file.source(dot.value)}, {dot.attr}"),),
        )
    if not isinstance(target, ast.Tuple) or not scene.matching("values to unpack"):
        return
    names = [dotted(each) for each in target.elts]
    if (
        isinstance(value, ast.Call)
        and isinstance(value.func, ast.Attribute)
        and method(value) == "split"
    ):
        line = inferred.text_of(scene.value(value.func.value)) or ""
        separator = literal(value.args[0]) if value.args else None
        if (
            "too many" in scene.message
            and len(value.args) == 1
            and separator in ("=", ":", ": ", " - ")
        ):
            yield Reading(
                f"the last part may itself hold {separator!r}",
                0.45 if line.replace(str(separator), "").strip().isdigit() else 0.7,  # as in a time
                (appended(file, value, str(len(names) - 1)),),
            )
        for other in (",", ";", "\t", "|") if len(line.split(separator)) == 1 else ():
            if len(line.split(other)) == len(names):
                quoted = repr(other).replace("'", '"')
                edit = (
                    file.replace(value.args[0], quoted)
                    if value.args
                    else appended(file, value, quoted)
                )
                yield Reading(f"the fields are separated by {other!r}", 0.75, (edit,))

    # The function returns more than is taken, and the names show which are wanted.
    for _, made, _ in flow.trail(scene, value) if "too many" in scene.message else ():
        returned = [dotted(each) for each in made.elts] if isinstance(made, ast.Tuple) else []
        if len(returned) > len(names) and [each for each in returned if each in names] == names:
            text = ", ".join(each if each in names else "_" for each in returned)
            yield Reading(
                f"{len(returned)} values are returned", 0.8, (file.replace(target, text),)
            )
