"""Statements and literals that Python 3 dropped. All in the file are mended at once."""

import re
from collections.abc import Iterator

from reknit.languages.python import lexer
from reknit.languages.python.lexer import Token
from reknit.languages.python.scene import Scene
from reknit.proposers.rules.python import _syntax
from reknit.records.repair import Edit, Reading

ERRORS = ("SyntaxError",)
LITERALS = ((r"^(\d+)[lL]$", r"\1"), (r"^0([0-7]{3})$", r"0o\1"), (r"^0+([1-9])$", r"\1"))


def read(scene: Scene) -> Iterator[Reading]:
    failing = _syntax.failing(scene)
    if failing and any(_edits(scene, failing.tokens)):
        statements = lexer.statements(scene.text)
        edits = [edit for each in statements for edit in _edits(scene, each.tokens)]
        line = _syntax.line_of(scene, edits[0].start)
        reason = f"Python 2 syntax, from line {line}, is now written otherwise"
        yield from _syntax.mending(scene, reason, 0.9, *edits)
        if floored := [edit for each in statements for edit in _floored(scene, each.tokens)]:
            if not re.search(r"\bprint\(|__future__ import .*division", scene.text):
                reason += ", and there `/` rounded whole numbers down"
                yield from _syntax.mending(scene, reason, 0.85, *edits, *floored)


def _floored(scene: Scene, tokens: tuple[Token, ...]) -> Iterator[Edit]:
    if not any(
        each.text == "float" or (each.kind == "number" and "." in each.text) for each in tokens
    ):
        for token in (each for each in tokens if each.text in ("/", "/=")):
            yield _syntax.edit(scene, token.start, token.start, "/")


def _edits(scene: Scene, tokens: tuple[Token, ...]) -> Iterator[Edit]:
    depth, commas = 0, []
    for index, token in enumerate(tokens):
        depth += (token.text in "([{") - (token.text in ")]}")
        if token.text == "," and not depth:
            commas.append(index)
        for pattern, replacement in LITERALS if token.kind == "number" else ():
            if re.match(pattern, token.text):
                yield _syntax.edit(
                    scene, token.start, token.end, re.sub(pattern, replacement, token.text)
                )
                break
        if token.text == "print" and not depth and (not index or tokens[index - 1].text in ":;"):
            rest = tokens[index + 1 :]
            yield from _print(
                scene,
                token,
                rest[: next((at for at, each in enumerate(rest) if each.text == ";"), None)],
            )
    if len(commas) == 1 and commas[0] + 1 < len(tokens):
        comma, after = tokens[commas[0]], tokens[commas[0] + 1]
        if tokens[0].text == "except" and after.text[0].islower():
            yield _syntax.edit(scene, comma.start, after.start, " as ")
        elif tokens[0].text == "raise":
            yield _syntax.edit(scene, comma.start, after.start, "(")
            yield _syntax.edit(scene, tokens[-1].end, tokens[-1].end, ")")


def _print(scene: Scene, word: Token, rest: tuple[Token, ...]) -> Iterator[Edit]:
    if not rest:
        yield _syntax.edit(scene, word.end, word.end, "()")
    elif rest[0].text not in ("(", "=", "."):
        is_open = rest[-1].text == ","
        options, start = ', end=" "' * is_open, rest[0].start
        if redirected := re.compile(r">> *([\w.]+), *").match(scene.text, start):
            options, start = f"{options}, file={redirected[1]}", redirected.end()
        yield _syntax.edit(scene, word.end, start, "(")
        yield _syntax.edit(scene, rest[-1].end - is_open, rest[-1].end, f"{options})")
