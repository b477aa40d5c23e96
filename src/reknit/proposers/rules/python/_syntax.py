"""What the syntax rules share. They have no tree, so they work on tokens."""

from collections.abc import Iterator

from reknit.languages.python import lexer, parser
from reknit.languages.python.lexer import Statement
from reknit.languages.python.scene import Scene
from reknit.probe import excerpts
from reknit.records.repair import Edit, Reading, applied


def edit(scene: Scene, start: int, end: int, text: str) -> Edit:
    return Edit(scene.frame.path, start, end, text)


def line_of(scene: Scene, offset: int) -> int:
    return scene.text.count("\n", 0, offset) + 1


def line_start(scene: Scene) -> int:
    """Of the failing line, which Python may put past either end of the file."""
    return scene.starts[min(max(scene.frame.line, 1), len(scene.starts)) - 1]


def line_text(scene: Scene) -> str:
    return scene.text[line_start(scene) :].partition("\n")[0]


def nearby(scene: Scene, *edits: Edit) -> tuple[int, int]:
    """The span of the definitions around the error, and around some edits."""
    offsets = [line_start(scene)]
    offsets += [offset for each in edits for offset in (each.start, each.end)]
    return excerpts.around(scene.text, min(offsets), max(offsets))


def statements(scene: Scene, physical: bool = False) -> list[Statement]:
    """Those near the error."""
    return lexer.statements(scene.text, physical, nearby(scene))


def failing(scene: Scene, physical: bool = False) -> Statement | None:
    start = line_start(scene)
    return next((each for each in statements(scene, physical) if each.end > start), None)


def edited(scene: Scene, *edits: Edit) -> str:
    """Only the code near the error and the edits, since a rule may parse dozens of these."""
    start, end = nearby(scene, *edits)
    return excerpts.in_place(scene.text, start, applied(scene.text[:end], edits)[start:])


def mending(scene: Scene, reason: str, support: float, *edits: Edit) -> Iterator[Reading]:
    """The reading, if the code then parses, or at least parses further."""
    if edits:
        error = parser.problem(edited(scene, *edits), scene.case.failure.runtime)
        first = line_of(scene, min(each.start for each in edits))
        if not error or (error.lineno or 0) > max(first, scene.frame.line):
            yield Reading(reason, support, edits)
