"""A bracket that is missing, surplus or of the wrong kind."""

import ast
import keyword
from collections.abc import Iterator

from reknit.languages.python import lexer, parser
from reknit.languages.python.lexer import CLOSER, Token
from reknit.languages.python.scene import Scene
from reknit.proposers.rules.python import _syntax
from reknit.records.repair import Reading

ERRORS = ("SyntaxError",)
MAX_PLACES = 40


def read(scene: Scene) -> Iterator[Reading]:
    opened: list[Token] = []
    limit = _syntax.nearby(scene)[1]
    for line in _syntax.statements(scene, physical=True):
        first = line.tokens[0]
        # A line that is indented no further than the one with the bracket starts a new statement.
        is_new = (
            opened
            and len(line.indent) <= _indent(scene, opened[0])
            and first.text not in CLOSER.values()
        )
        if (
            is_new
            and (scene.frame.line <= _syntax.line_of(scene, first.start))
            and not _balances(scene, opened[0])
        ):
            limit = first.start
            break
        for token in line.tokens:
            if token.text in CLOSER:
                opened.append(token)
            elif token.text in CLOSER.values():
                if not opened:
                    yield from _surplus(scene, line.tokens, token)
                    return
                if CLOSER[opened[-1].text] != token.text:
                    wanted = CLOSER[opened[-1].text]
                    swap = _syntax.edit(scene, token.start, token.end, wanted)
                    if swapped := list(
                        _syntax.mending(
                            scene, f"`{opened[-1].text}` is closed by `{wanted}`", 0.85, swap
                        )
                    ):
                        yield from swapped
                    else:
                        yield from _unclosed(scene, opened[-1], token.start)
                    return
                opened.pop()
    if opened:
        yield from _unclosed(scene, opened[-1], limit, len(opened))


def _indent(scene: Scene, token: Token) -> int:
    line = scene.text[scene.text.rfind("\n", 0, token.start) + 1 : token.end]
    return len(line) - len(line.lstrip())


def _balances(scene: Scene, opener: Token) -> bool:
    depth = 0
    for token in lexer.tokens(scene.text, opener.start, _syntax.nearby(scene)[1]):
        depth += (token.text in CLOSER) - (token.text in CLOSER.values())
        if not depth:
            return True
    return False


def _surplus(scene: Scene, line: tuple[Token, ...], extra: Token) -> Iterator[Reading]:
    # Beside an operator, it may as well be the opening bracket that is missing.
    arithmetic = any(token.text in ("+", "-") for token in line) and any(
        token.text in ("*", "/", "//", "%", "**") for token in line
    )
    is_last = [token.text for token in line if token.start > extra.start] in ([], [":"])
    inner = [token for token in line if token.text == extra.text and token is not extra]
    support = (
        0.8
        if not arithmetic
        or (is_last and len(inner) < 2 and inner[-1:] and inner[-1].end == extra.start)
        else 0.4
    )
    yield from _syntax.mending(
        scene,
        f"a `{extra.text}` too many",
        support,
        _syntax.edit(scene, extra.start, extra.end, ""),
    )


def _unclosed(scene: Scene, opener: Token, limit: int, count: int = 1) -> Iterator[Reading]:
    leading = lexer.tokens(scene.text, _syntax.nearby(scene)[0], limit)
    tokens = [token for token in leading if token.kind != "newline"]
    index = tokens.index(opener)
    inside = tokens[index:]
    if inside[-1].text == ":":
        inside.pop()
    closer = CLOSER[opener.text]
    reason = f"the `{opener.text}` on line {_syntax.line_of(scene, opener.start)} was never closed"
    places = [
        token.end
        for token in inside[-MAX_PLACES:]
        if token.kind != "operator" or token.text in (*CLOSER.values(), opener.text)
    ]
    last = inside[-1]
    at_end = _syntax.edit(
        scene, last.end, last.end, closer * count if opener.text == "(" else closer
    )
    if last.text == "," and inside[1:] and "\n" in scene.text[opener.end : inside[1].start]:
        end = (scene.text + "\n").index("\n", last.end)
        at_end = _syntax.edit(scene, end, end, "\n" + " " * _indent(scene, opener) + closer)
    edits = [
        at_end,
        *(_syntax.edit(scene, at, at, closer) for at in places[::-1] if at != last.end),
    ]
    readings = [each for one in edits for each in _syntax.mending(scene, reason, 0.5, one)]

    # Nobody opens a bracket for nothing. So where some place makes it matter, that is the place.
    groups = [each for each in readings if _grouping(scene, tokens, each)]
    for reading in readings:
        is_end = reading.edits == (at_end,)
        if groups:
            support = 0.75 if reading in groups else 0.4
        else:
            support = 0.7 if is_end else 0.5
        yield Reading(reason, support, reading.edits)


def _grouping(scene: Scene, tokens: list[Token], reading: Reading) -> bool:
    """Whether the new bracket closes one that only groups, and that changes the meaning."""
    at = reading.edits[0].start
    opened: list[int] = []
    for index, token in enumerate(token for token in tokens if token.end <= at):
        if token.text in CLOSER:
            opened.append(index)
        elif token.text in CLOSER.values() and opened:
            opened.pop()
    if not opened or reading.edits[0].text != ")":
        return False
    opener, before = tokens[opened[-1]], tokens[opened[-1] - 1]
    if before.text in CLOSER.values() or (
        before.kind == "name" and not keyword.iskeyword(before.text)
    ):
        return False
    closed = _syntax.edited(scene, *reading.edits)
    bare = _syntax.edited(scene, _syntax.edit(scene, opener.start, opener.end, " "))
    runtime = scene.case.failure.runtime
    if parser.problem(closed, runtime) or parser.problem(bare, runtime):
        return False
    trees = [parser.parse(text, runtime) for text in (closed, bare)]
    tuples = [sum(isinstance(node, ast.Tuple) for node in ast.walk(tree)) for tree in trees]
    return tuples[0] == tuples[1] and ast.dump(trees[0]) != ast.dump(trees[1])
