"""The tokens of source that does not parse, and whether an edit makes it parse."""

import itertools
import re
from typing import NamedTuple

from reknit.languages.javascript.code import Code
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Edit

TOKEN = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`"""
    r"|(?:(?<=[(,=:])|(?<=[(,=:] ))/(?:\\.|\[[^\]\n]*\]|[^/\\\n])+/\w*"
    r"|\d[\w.]*|[\w$]+|\.\.\.|[-=]>|[-+*/<>=!&|?]+|\S"
)
CLOSERS = {"(": ")", "[": "]", "{": "}"}
REACH = 8  # how many lines above the error its cause is looked for


class Token(NamedTuple):
    text: str
    start: int
    end: int
    line: int


def tokens(text: str) -> list[Token]:
    found, line, at = [], 1, 0
    for each in TOKEN.finditer(text):
        line, at = line + text.count("\n", at, each.start()), each.start()
        if not each[0].startswith(("//", "/*")):
            found.append(Token(each[0], *each.span(), line))
    return found


def near_error(scene: Scene) -> list[tuple[Token, Token]]:
    """Each token near the error, with the one after it."""
    text, line = scene.tree.text, scene.frame.line
    found = [*tokens(text), Token("", len(text), len(text), len(scene.tree.lines) + 1)]
    return [pair for pair in itertools.pairwise(found) if line - REACH <= pair[0].line <= line]


def parsed(scene: Scene, edit: Edit) -> Code | None:
    """The edited file, if it is well formed."""
    tree = scene.tree.mended(edit)
    return Code(tree, tree.root) if tree else None
