"""A quote, a bracket or a here-document that is never closed."""

import re
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.shared._code import all_lines, on_lines, reading
from reknit.records.repair import Edit, Reading

ERRORS = ("SyntaxError",)
PAIRS = {"$((": "))", "$(": ")", "${": "}", "(": ")", '"': '"', "'": "'", "`": "`"}
IN_QUOTES = ("$((", "$(", "${", "`")
TOKEN = re.compile(r"\\.|\$\(\(|\$[({]|(?<!\S)#|[()}\"'`]")


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    for word in set(re.findall(r"(?<!<)<<-? *['\"]?(\w+)", tree.text)):
        edits = on_lines(tree, all_lines(tree), rf"^(?: \s*{word}\s*|{word}\s+)$", word)
        yield from reading(f"`{word}` must stand alone at the start of its line", 0.9, edits)
    # A string of several lines leaves two lines open, so only a lone one is sure.
    open_lines = [line for line in all_lines(tree) if _left_open(tree.lines[line - 1])]
    for line in open_lines[:4]:
        text = tree.lines[line - 1].rstrip()
        opener, at = _left_open(text)[-1]
        doubt = 0.15 * (len(open_lines) > 1)
        for support, start, end, mark in _closings(text, at):
            edit = Edit(tree.path, tree.offset(line) + start, tree.offset(line) + end, mark)
            mended = text[:start] + mark + text[end:]
            if not _left_open(mended):
                yield Reading(f"a `{opener}` is never closed", support - doubt, (edit,))
    if scene.matching("unexpected token `\\('"):
        words = r"^(\s*echo +)(?!-)([^\"'`;|&<>#]*(?<![$(])\([^\"'`;|&<>#]*?)\s*$"
        edits = on_lines(tree, [scene.frame.line], words, r'\1"\2"')
        yield from reading("brackets in text need quotes round them", 0.85, edits)


def _left_open(text: str) -> list[tuple[str, int]]:
    stack: list[tuple[str, int]] = []
    at = 0
    while found := TOKEN.search(text, at):
        token, top, at = found[0], stack[-1][0] if stack else "", found.end()
        if top and text.startswith(PAIRS[top], found.start()):
            at = found.start() + len(PAIRS[stack.pop()[0]])
        elif token == "#" and not top:
            break
        elif token in PAIRS and top != "'" and (top != '"' or token in IN_QUOTES):
            stack.append((token, found.start()))
    return stack


def _closings(text: str, at: int) -> Iterator[tuple[float, int, int, str]]:
    """Each is its support, the span to replace and the new text."""
    if apostrophe := re.search(r"(?<=[a-zA-Z])'(?=(s|t|re|ll|ve)\b)", text):
        is_quoted = "'" in text[: apostrophe.start()]
        yield 0.85, apostrophe.start(), apostrophe.end(), "'\\''" if is_quoted else "\\'"
        return
    # A variable that stands by itself in quotes, or in braces, ends with its name.
    for lone in re.finditer(r'"\$(\w+|\{[^{}]*\})(?=\s+[-=\]<>|"]|[;)]|$)', text):
        yield 0.86, lone.end(), lone.end(), '"'
    for lone in re.finditer(r'(?<=[\s=])\$(\w+|\{[^{}]*\})"(?=[\s;)]|$)', text):
        if text.count('"', 0, lone.start()) % 2 == 0:
            yield 0.86, lone.start(), lone.start(), '"'
    for lone in re.finditer(r"\$\{#?\w+(\[[^\]]*\])?(?=[\s\"]|$)", text):
        yield 0.86, lone.end(), lone.end(), "}"
    for first in re.finditer(r"printf ([\"'])[^\"']*\\n(?= )", text):
        yield 0.86, first.end(), first.end(), first[1]
    tail = re.search(r"( +\]\]?; *then|; *do| +>&2| *;;| +>>? *\S+)?$", text)
    end = tail.start() if tail else len(text)
    for mark in ('"', "'", ")", "))", "}", "`"):
        yield 0.7, end, end, mark
        if text[:end].endswith(('"', "'")) and end - 1 >= at and mark != text[end - 1]:
            yield 0.7, end - 1, end - (mark in "\"'"), mark
