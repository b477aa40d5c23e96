"""A lexer that accepts anything: broken source, and the syntax of any Python version."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reknit.probe.excerpts import STRING

TOKEN = re.compile(
    r"""
      (?P<comment>\#[^\n]*)
    | (?P<string>[rRbBuUfFtT]{0,2}(?:STRING))
    | (?P<number>(?:\d|\.\d)(?:[eE][-+]\d|\w|\.(?![a-df-zA-DF-Z_]))*)
    | (?P<name>\w+)
    | (?P<newline>\n)
    | (?P<space>[ \t\f]+|\\\n)
    | (?P<operator>(?:\*\*|//|<<|>>|[-+*/%&|^@<>=!:])=|\*\*|//|<<|>>|->|.)
    """.replace("STRING", STRING),
    re.VERBOSE | re.DOTALL,
)
CLOSER = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class Statement(NamedTuple):
    """A logical line. Its span runs from the start of a line to the end of one."""

    tokens: tuple[Token, ...]
    indent: str
    start: int
    end: int


def tokens(text: str, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """Without comments and spaces."""
    for match in TOKEN.finditer(text, start, len(text) if end is None else end):
        if match.lastgroup not in ("comment", "space"):
            yield Token(match.lastgroup or "", match[0], *match.span())


def statements(
    text: str, physical: bool = False, span: tuple[int, int] | None = None
) -> list[Statement]:
    """`physical` ends one at each line end, for source whose brackets cannot be trusted."""
    first, last = span or (0, len(text))
    found = []
    current: list[Token] = []
    depth = 0
    for token in (*tokens(text, first, last), Token("newline", "", last, last)):
        if token.kind != "newline":
            current.append(token)
            depth = max(0, depth + (token.text in CLOSER) - (token.text in CLOSER.values()))
        elif current and (physical or not depth or not token.text):
            start = text.rfind("\n", 0, current[0].start) + 1
            found.append(
                Statement(tuple(current), text[start : current[0].start], start, token.end)
            )
            current = []
    return found
