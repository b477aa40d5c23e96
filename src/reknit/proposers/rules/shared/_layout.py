"""Where indentation shows that a block ends, in a language that closes blocks with a word."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from reknit.languages.shared.code import new_line
from reknit.languages.shared.tree import Tree
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading


class Line(NamedTuple):
    number: int
    indent: str
    code: str  # with no comment, and with strings emptied


class Block(NamedTuple):
    closer: str
    middles: tuple[str, ...] = ()  # the words that stand level with its first line


def code_lines(tree: Tree, quoted: re.Pattern[str]) -> list[Line]:
    """Each has the number of the last line that its strings and continuations reach."""

    def emptied(found: re.Match[str]) -> str:
        return "_" * (found[0][0] != "#") + "\0" * found[0].count("\n")

    lines, number = [], 0
    for text in quoted.sub(emptied, tree.text).split("\n"):
        first, number = number + 1, number + 1 + text.count("\0")
        if code := text.replace("\0", "").strip():
            lines.append(Line(number, tree.indent(first), code))
    return lines


def mismatches(
    tree: Tree,
    lines: list[Line],
    opened: Callable[[Line], Block | None],
    first_word: Callable[[Line], str],
    closers: tuple[str, ...],
) -> Iterator[Reading]:
    """Closers that are missing, wrong or surplus, all in one reading."""
    edits: list[Edit] = []
    reasons: list[str] = []
    stack: list[tuple[Line, Block]] = []
    is_plain = True
    previous = Line(0, "", "")
    for line in [*lines, Line(len(tree.lines) + 1, "", "")]:
        word, start = first_word(line), tree.offset(line.number) + len(line.indent)
        is_closed = False
        while stack and len(line.indent) <= len(stack[-1][0].indent) and not is_closed:
            opener, block = stack[-1]
            is_level = len(line.indent) == len(opener.indent)
            if is_level and word in block.middles:
                break
            stack.pop()
            is_closed = is_level and word in closers
            if is_closed and word != block.closer:
                edits.append(Edit(tree.path, start, start + len(word), block.closer))
            elif not is_closed:
                # A block whose body is not indented does not show where it ends.
                is_plain &= len(previous.indent) > len(opener.indent) or previous != opener
                edits.append(new_line(tree, previous.number + 1, opener.indent + block.closer))
            if not is_closed or word != block.closer:
                reasons.append(f"the block at line {opener.number} lacks its `{block.closer}`")
        if line.code in closers and not is_closed:
            edits.append(
                Edit(tree.path, tree.offset(line.number), tree.offset(line.number + 1), "")
            )
            reasons.append(f"the `{word}` at line {line.number} closes nothing")
        if new := opened(line):
            stack.append((line, new))
        previous = line
    # More than one misfit may be no more than untidy layout.
    support = 0.3 if not is_plain else 0.85 if len(edits) == 1 else 0.55
    yield from reading("; ".join(reasons), support, edits)
