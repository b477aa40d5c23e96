"""A variable of the wrong type, beside one of the right type that is nearly its name or is idle."""

import ast
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from reknit.languages.python import accumulators, inferred
from reknit.languages.python.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError", "AttributeError")


def read(scene: Scene) -> Iterator[Reading]:
    file = scene.file
    for use in inferred.operands(scene):
        value = scene.value(use)
        if (
            not isinstance(use, ast.Name)
            or not value
            or value.type == "NoneType"
            or inferred.fits(file, use, value)
        ):
            continue
        if scene.lacking and use is not scene.lacking.value:
            continue
        for name, other in scene.variables.items():
            is_known = other.module == "builtins" and not other.callable and other.type != "module"
            if name == use.id or not is_known or not inferred.fits(file, use, other):
                continue
            is_near = OSA.distance(name.lower(), use.id.lower()) <= (
                max(len(name), len(use.id)) > 1
            )
            is_idle = all(accumulators.growth(file, each) for each in file.reads(name, use))
            if is_near or is_idle:
                reason = f"`{use.id}` is a {value.type}, and this needs the {other.type} `{name}`"
                yield Reading(
                    reason, 0.3 + 0.25 * is_near + 0.15 * is_idle, (file.rename(use, name),)
                )
