"""A line that is indented too far, too little, or with tabs among spaces."""

import itertools
from collections.abc import Iterator

from reknit.languages.python import lexer
from reknit.languages.python.lexer import Statement
from reknit.languages.python.scene import Scene
from reknit.proposers.rules.python import _syntax
from reknit.records.repair import Edit, Reading

ERRORS = ("SyntaxError",)
CONTINUERS = ("else", "elif", "except", "finally")


def read(scene: Scene) -> Iterator[Reading]:
    failing = _syntax.failing(scene)
    if not failing or not (
        scene.error.is_a("IndentationError") or failing.tokens[0].text in CONTINUERS
    ):
        return
    # Tabs are mended throughout the file; anything else, where it is.
    has_tabs = "\t" in scene.text
    statements = lexer.statements(scene.text) if has_tabs else _syntax.statements(scene)
    if any("\t" in each.indent for each in statements) and any(
        " " in each.indent for each in statements
    ):
        yield from _tabs(scene, statements)
        return
    index = next(at for at, each in enumerate(statements) if each.end > failing.start)
    step = next((len(each.indent) for each in statements if each.indent), 4)
    levels = _levels(statements[:index])
    if index and statements[index - 1].tokens[-1].text == ":":
        yield from _block(
            scene, statements[index:], levels[-1] + ("\t" if has_tabs else " " * step)
        )
        return
    # The line itself is out of place, alone or with the lines that follow it; or the one before is.
    for first in (index, index - 1)[: 1 + (index > 0)]:
        line = statements[first]
        choices = _levels(statements[:first]) if first == index else [failing.indent]
        nearest = sorted(abs(len(each) - len(line.indent)) for each in choices)
        for level in choices:
            distance = abs(len(level) - len(line.indent))
            support = (
                0.3
                if distance > nearest[0] + step // 2
                else 0.55
                if distance in nearest[1:]
                else 0.75
            )
            if first != index and len(line.indent) % step == 0:
                support = 0.45
            elif support == 0.55:
                support += 0.15 * _belongs(statements[:first], line, level)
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


def _belongs(before: list[Statement], line: Statement, level: str) -> int:
    """1 if the line uses what the loop at that level makes, -1 if it uses none of it, else 0."""
    start = max(
        (at for at, each in enumerate(before) if len(each.indent) < len(level)), default=None
    )
    if start is None or before[start].tokens[0].text != "for":
        return 0
    made = {
        token.text
        for token in itertools.takewhile(lambda token: token.text != "in", before[start].tokens[1:])
    }
    made |= {
        each.tokens[0].text
        for each in before[start + 1 :]
        if each.tokens[1:] and each.tokens[1].text == "="
    }
    return 1 if any(token.text in made for token in line.tokens if token.kind == "name") else -1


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
    step = min((len(each.indent) for each in statements if set(each.indent) == {" "}), default=4)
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
