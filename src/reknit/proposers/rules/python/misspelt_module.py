"""`import collection` for `import collections`, and modules that Python 3 renamed."""

import ast
from collections.abc import Iterator

from reknit.languages.python import packages
from reknit.languages.python.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("ModuleNotFoundError",)


def read(scene: Scene) -> Iterator[Reading]:
    file, statement, missing = scene.file, scene.statement, scene.error.details.get("name", "")
    if not isinstance(statement, ast.Import | ast.ImportFrom) or not missing:
        return
    start = file.text.find(missing, *file.span(statement))
    for module, support in packages.meant(scene.case, missing) if start >= 0 else ():
        edits = [file.splice(start, start + len(missing), module)]
        if isinstance(statement, ast.Import) and any(
            each.name == missing and not each.asname for each in statement.names
        ):
            edits += [file.replace(each, module) for each in file.reads(missing, statement)]
        yield Reading(f"there is no module `{missing}`; it is `{module}`", support, tuple(edits))
