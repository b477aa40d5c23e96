"""Two modules that import names from each other as they load."""

import ast
from collections.abc import Iterator

from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import bound_name, code_in
from reknit.records.repair import Reading

ERRORS = ("ImportError",)


def read(scene: Scene) -> Iterator[Reading]:
    at: Scene | None = scene if scene.matching("partially initialized|circular import") else None
    support = 0.85
    while at:
        file, statement = at.file, at.statement
        if isinstance(statement, ast.ImportFrom) and statement in file.root.body:
            reads = [
                read
                for alias in statement.names
                for read in file.reads(bound_name(alias) or "", statement)
            ]
            # An annotation or a default is evaluated as the module loads, though it is in a `def`.
            users = [
                function
                for read in reads
                if (function := file.function(read)) and file.statement(read) is not function
            ]
            if reads and len(users) == len(reads):
                code = file.source(statement)
                edits = [file.before(code_in(each)[0], code) for each in dict.fromkeys(users)]
                removal = file.splice(
                    file.offset(statement.lineno), file.offset((statement.end_lineno or 0) + 1), ""
                )
                yield Reading(
                    f"`{code}` closes a cycle of imports; it can wait until it is needed",
                    support,
                    (removal, *edits),
                )
                support -= 0.2
        at = at.caller
