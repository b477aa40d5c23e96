"""`import helpers` inside a package, for its own module, as Python 2 allowed."""

import ast
from collections.abc import Iterator

from reknit.languages.python import packages
from reknit.languages.python.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("ModuleNotFoundError",)


def read(scene: Scene) -> Iterator[Reading]:
    file, statement, name = scene.file, scene.statement, scene.error.details.get("name", "")
    if not packages.is_sibling(scene.case, scene.frame, name):
        return
    reason = f"`{name}` is in the same package, so the import needs a dot"
    if isinstance(statement, ast.ImportFrom):
        start = file.text.index(name, file.span(statement)[0] + len("from"))
        yield Reading(reason, 0.85, (file.splice(start, start, "."),))
    elif isinstance(statement, ast.Import) and [each.name for each in statement.names] == [name]:
        yield Reading(reason, 0.85, file.wrap(statement, "from . ", ""))
