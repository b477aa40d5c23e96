"""Operators and keywords that are misspelt or from another language, and a missing comma."""

import itertools
import keyword
import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.python.scene import Scene
from reknit.proposers.rules.python import _syntax
from reknit.records.repair import Reading

ERRORS = ("SyntaxError",)
# Each is tried on the failing line, outside its strings.
REWRITES = (
    (r"(?<![=!<>:+*/%-])=(?![=<>])", "==", "a comparison needs `==`"),
    (r"=([<>])", r"\1=", "the `=` comes second in `<=` and `>=`"),
    (r"([=!]=)=", r"\1", "Python compares with `==` and `!=`"),
    (r"<>|=!", "!=", "not-equal is written `!=`"),
    (r"([<>!=]) =", r"\1=", "a space splits the operator"),
    (r" *&& *", " and ", "`&&` is written `and`"),
    (r" *\|\| *", " or ", "`||` is written `or`"),
    (r"!(?!=) *", "not ", "`!` is written `not`"),
    (r"\b(else +if|elseif|elsif)\b", "elif", "else-if is written `elif`"),
    (r"\belse(?= +[^:\s].*:)", "elif", "a branch with a condition is an `elif`"),
    (r"(?<=[\w\]])([-+])\1;?\s*$", r" \1= 1", "Python has no `++` or `--`"),
    (r"\b(var|let|const|new) +(?=\w)", "", "Python has no such keyword"),
    (r"\bfunction(?= +\w+\()", "def", "a function starts with `def`"),
)


def read(scene: Scene) -> Iterator[Reading]:
    line = _syntax.failing(scene, physical=True)
    if not line:
        return
    start, end = line.tokens[0].start, line.tokens[-1].end
    code = scene.text[start:end]
    for token in line.tokens:
        if token.kind == "string":
            code = code[: token.start - start] + "_" * len(token.text) + code[token.end - start :]
    is_test = re.search(r"\b(if|elif|while|assert|return)\b", code)
    for pattern, replacement, reason in REWRITES[not is_test :]:
        edits = [
            _syntax.edit(scene, start + each.start(), start + each.end(), each.expand(replacement))
            for each in re.finditer(pattern, code)
        ]
        # One at a time first: an `=` may also be a keyword argument's.
        singly = [reading for one in edits for reading in _syntax.mending(scene, reason, 0.85, one)]
        yield from singly or _syntax.mending(scene, reason, 0.85, *edits)

    for token in line.tokens:
        close = spelling.near(token.text, keyword.kwlist, 0.35) if token.kind == "name" else []
        for word, likeness in close if not keyword.iskeyword(token.text) else ():
            respelt = _syntax.edit(scene, token.start, token.end, word)
            yield from _syntax.mending(
                scene, f"`{token.text}` is a slip for `{word}`", max(likeness, 0.6), respelt
            )
    yield from _commas(scene)


def _commas(scene: Scene) -> Iterator[Reading]:
    statement = _syntax.failing(scene)
    depth = 0
    for left, right in itertools.pairwise(statement.tokens if statement else ()):
        depth += (left.text in "([{") - (left.text in ")]}")
        ends = left.kind != "operator" or left.text in ")]}"
        is_new_line = "\n" in scene.text[left.end : right.start]
        starts = (
            right.kind != "operator" or right.text == "{" or (is_new_line and right.text in "([")
        )
        if (
            depth > 0
            and ends
            and starts
            and not any(
                keyword.iskeyword(each.text) and each.text[0].islower() for each in (left, right)
            )
        ):
            # Between text and a value, a `+` fits as well as a comma.
            is_open = not is_new_line and (left.kind == "string") != (right.kind == "string")
            comma = _syntax.edit(scene, left.end, left.end, ",")
            yield from _syntax.mending(
                scene, "a comma is missing", 0.45 if is_open else 0.75, comma
            )
