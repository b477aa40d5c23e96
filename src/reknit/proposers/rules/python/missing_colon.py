"""`if ready` for `if ready:`."""

from collections.abc import Iterator

from reknit.languages.python.scene import Scene
from reknit.proposers.rules.python import _syntax
from reknit.records.repair import Reading

ERRORS = ("SyntaxError",)
HEADS = {"if", "elif", "else", "for", "while", "def", "class", "try", "except", "finally"} | {
    "with",
    "async",
    "match",
    "case",
}


def read(scene: Scene) -> Iterator[Reading]:
    statement = _syntax.failing(scene)
    if not statement or statement.tokens[0].text not in HEADS:
        return
    head, last = statement.tokens[0], statement.tokens[-1]
    if last.text != ":":
        start = last.start if last.text in (";", ".") else last.end
        colon = _syntax.edit(scene, start, last.end, ":")
        yield from _syntax.mending(scene, f"the `{head.text}` line lacks its colon", 0.95, colon)
    if head.text == "def" and len(statement.tokens) == 3:
        brackets = _syntax.edit(scene, last.start, last.start, "()")
        yield from _syntax.mending(scene, "a `def` needs its brackets", 0.9, brackets)
