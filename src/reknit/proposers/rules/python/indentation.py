"""A line that is indented too far, too little, or with tabs among spaces."""

from collections.abc import Iterator

from reknit.languages.python import lexer
from reknit.languages.python.lexer import Statement
from reknit.languages.python.scene import Scene
from reknit.proposers.rules.python import _syntax
from reknit.records.repair import Edit, Reading

ERRORS = ("SyntaxError",)
CONTINUERS = ("else", "elif", "except", "finally")


def read(scene: Scene) -> Iterator[Reading]:
    statements = lexer.statements(scene.text)
    failing = _syntax.failing(scene)
    if not failing or not (
        scene.error.is_a("IndentationError") or failing.tokens[0].text in CONTINUERS
    ):
        return
    if any("\t" in each.indent for each in statements) and any(
        " " in each.indent for each in statements
    ):
        yield from _tabs(scene, statements)
        return
    index = statements.index(failing)
    step = next((len(each.indent) for each in statements if each.indent), 4)
    levels = _levels(statements[:index])
    if index and statements[index - 1].tokens[-1].text == ":":
        yield from _block(
            scene, statements[index:], levels[-1] + ("\t" if "\t" in scene.text else " " * step)
        )
        return
    # The line itself is out of place, alone or with the lines that follow it; or the one before is.
    for first in (index, index - 1)[: 1 + (index > 0)]:
        line = statements[first]
        choices = _levels(statements[:first]) if first == index else [failing.indent]
        for level in choices:
            others = [abs(len(each) - len(line.indent)) for each in choices if each != level]
            is_nearest = all(abs(len(level) - len(line.indent)) < other for other in others)
            is_regular = len(line.indent) % step == 0
            support = 0.45 if first != index and is_regular else 0.8 if is_nearest else 0.55
            reason = f"line {_syntax.line_of(scene, line.start)} does not line up with its block"
            for run in ([line], _run(statements[first:])):
                edits = [_shifted(scene, each, line.indent, level) for each in run]
                if found := list(_syntax.mending(scene, reason, support, *edits)):
                    yield from found
                    break


def _levels(statements: list[Statement]) -> list[str]:
    levels = [""]
    for each in statements:
        levels = [level for level in levels if len(level) < len(each.indent)] + [each.indent]
    return levels


def _run(statements: list[Statement]) -> list[Statement]:
    """A line and those after it, up to the first that is indented less."""
    stop = next(
        (at for at, each in enumerate(statements) if len(each.indent) < len(statements[0].indent)),
        None,
    )
    return statements[:stop]


def _shifted(scene: Scene, line: Statement, old: str, new: str) -> Edit:
    return _syntax.edit(scene, line.start, line.start + len(old), new)


def _block(scene: Scene, statements: list[Statement], indent: str) -> Iterator[Reading]:
    """How many lines were meant to be in the block is open, up to a blank line or a deeper one."""
    run = _run(statements)
    first = run[0]
    for count in range(1, min(len(run), 8) + 1):
        edits = [_shifted(scene, each, first.indent, indent) for each in run[:count]]
        yield from _syntax.mending(scene, "the block after the colon is not indented", 0.7, *edits)
        following = run[count] if count < len(run) else None
        if (
            not following
            or following.start > run[count - 1].end
            or following.tokens[0].text in CONTINUERS
        ):
            return
        if following.indent == indent and first.tokens[-1].text != ":":
            return


def _tabs(scene: Scene, statements: list[Statement]) -> Iterator[Reading]:
    step = (
        min(len(each.indent) for each in statements if set(each.indent) == {" "})
        if any(set(each.indent) == {" "} for each in statements)
        else 4
    )
    mostly_tabs = sum("\t" in each.indent for each in statements) * 2 > sum(
        bool(each.indent) for each in statements
    )
    for width in dict.fromkeys((4, 8, step)):
        wanted = [each.indent.expandtabs(width) for each in statements]
        if mostly_tabs and not any(len(indent) % width for indent in wanted):
            wanted = ["\t" * (len(indent) // width) for indent in wanted]
        edits = [
            _shifted(scene, each, each.indent, new)
            for each, new in zip(statements, wanted, strict=True)
            if new != each.indent
        ]
        support = 0.85 if width == 4 else 0.65
        yield from _syntax.mending(
            scene, "tabs and spaces are mixed in the indentation", support, *edits
        )
