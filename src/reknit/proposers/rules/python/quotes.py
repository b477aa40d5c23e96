"""Strings that do not end where they should, and characters from a word processor."""

import re
from collections.abc import Iterator

from reknit.languages.python import lexer
from reknit.languages.python.scene import Scene
from reknit.proposers.rules.python import _syntax
from reknit.records.repair import Reading

ERRORS = ("SyntaxError",)
TYPOGRAPHIC = {
    "\u201c": '"',
    "\u201d": '"',
    "\u2018": "'",
    "\u2019": "'",
    "\u2013": "-",
    "\u2212": "-",
} | {
    "\u00a0": " ",
    "\u3000": " ",
    "\u200b": "",
    "\ufeff": "",
    "\uff08": "(",
    "\uff09": ")",
    "\uff0c": ",",
    "\uff1a": ":",
}
OTHER = {"'": '"', '"': "'"}


def read(scene: Scene) -> Iterator[Reading]:
    start, line = _syntax.line_start(scene), _syntax.line_text(scene)

    def rewritten(reason: str, support: float, text: str) -> Iterator[Reading]:
        if text != line:
            yield from _syntax.mending(
                scene, reason, support, _syntax.edit(scene, start, start + len(line), text)
            )

    tokens = () if scene.text.isascii() else lexer.tokens(scene.text)
    odd = [token for token in tokens if token.text in TYPOGRAPHIC]
    plain = [_syntax.edit(scene, token.start, token.end, TYPOGRAPHIC[token.text]) for token in odd]
    yield from _syntax.mending(scene, "typographic characters stand for plain ones", 0.9, *plain)
    if "unicodeescape" in scene.message:
        raw = re.sub(r"""(?<![\w"'])(f?)(["'][A-Za-z]:\\(?!\\))""", r"r\1\2", line)
        yield from rewritten("the backslashes of a Windows path need a raw string", 0.85, raw)
    for quote, other in OTHER.items():
        nested = re.sub(r"\{[^{}]*\}", lambda field: field[0].replace(quote, other), line)  # noqa: B023
        if f"f{quote}" in line:
            yield from rewritten(
                "before Python 3.12 an f-string cannot hold its own quote", 0.85, nested
            )
    if "f-string" in scene.message:
        closed = re.sub(
            r"""(\{[\w.\[\]()]+(?::[<>^,.\w]+)?)(?=[ "'])(?![^{]*\})""", r"\1}", line, count=1
        )
        yield from rewritten("a `{` in the f-string was never closed", 0.7, closed)

    for quote, other in OTHER.items():
        if (
            line.count(quote) in (4, 6)
            and other not in line
            and re.search(rf"\w{quote}\w| {quote}\w+{quote}", line)
        ):
            first, last = line.index(quote), line.rindex(quote)
            outer = line[:first] + other + line[first + 1 : last] + other + line[last + 1 :]
            yield from rewritten("the string holds its own kind of quote", 0.7, outer)

    apostrophes = re.sub(r"(?<=\w)'(?=(?:s|t|re|ll|ve|d|m)\b)", r"\\'", line)
    if escaped := list(rewritten("an apostrophe ended the string early", 0.85, apostrophes)):
        yield from escaped
    elif stray := next((token for token in lexer.tokens(line) if token.text in OTHER), None):
        for support, text in _closings(line, stray.start):
            yield from rewritten("a string lacks its closing quote", support, text)


def _closings(line: str, at: int) -> Iterator[tuple[float, str]]:
    quote = line[at]
    if line.count(OTHER[quote], at) % 2:
        end = line.rindex(OTHER[quote])
        yield 0.85, line[:end] + quote + line[end + 1 :]
        return
    # The text may run to the brackets at the end of the line, or stop at a comma or an operator.
    ending = line.rstrip()
    ends = range(len(ending.rstrip(")]},:")), len(ending) + 1)
    breaks = [
        each.start()
        for each in re.finditer(r"[,)\]]| [+%] ", line)
        if at < each.start() and each.start() not in ends
    ]
    for end in (*ends, *breaks):
        yield 0.6 if breaks else 0.8, line[:end] + quote + line[end:]
    # Or the unclosed string is an earlier one, which took the next one's opening quote.
    for string in (token for token in lexer.tokens(line[:at]) if token.kind == "string"):
        for mark in re.finditer(r"[,)\]:]| [+%] ", string.text):
            yield (
                0.6,
                line[: string.start + mark.start()] + quote + line[string.start + mark.start() :],
            )
