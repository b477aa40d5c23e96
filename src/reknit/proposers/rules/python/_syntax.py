"""What the syntax rules share. They have no tree, so they work on tokens."""

import re
from collections.abc import Iterator

from reknit.languages.python import lexer, parser
from reknit.languages.python.lexer import Statement
from reknit.languages.python.scene import Scene
from reknit.proposers.rules import spliced
from reknit.records.repair import Edit, Reading


def edit(scene: Scene, start: int, end: int, text: str) -> Edit:
    return Edit(scene.frame.path, start, end, text)


def line_of(scene: Scene, offset: int) -> int:
    return scene.text.count("\n", 0, offset) + 1


def start_of(scene: Scene, line: int) -> int:
    ends = re.finditer("\n", scene.text)
    return (
        0
        if line < 2
        else next((end.end() for at, end in enumerate(ends, 2) if at == line), len(scene.text))
    )


def failing(scene: Scene, physical: bool = False) -> Statement | None:
    start = start_of(scene, scene.frame.line)
    return next((each for each in lexer.statements(scene.text, physical) if each.end > start), None)


def mending(scene: Scene, reason: str, support: float, *edits: Edit) -> Iterator[Reading]:
    """The reading, if the file then parses, or at least parses further."""
    reading = Reading(reason, support, edits)
    if edits:
        error = parser.problem(
            spliced(scene.case, reading)[scene.frame.path], scene.case.failure.runtime
        )
        first = min(line_of(scene, each.start) for each in edits)
        if not error or (error.lineno or 0) > max(first, scene.frame.line):
            yield reading
