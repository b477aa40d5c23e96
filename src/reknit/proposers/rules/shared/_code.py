"""The edits that rules make by lines, and readings of many edits."""

import re
from collections.abc import Iterable

from reknit.languages.shared.code import Code
from reknit.languages.shared.tree import Tree
from reknit.records.repair import Edit, Reading


def on_lines(tree: Tree, lines: Iterable[int], pattern: str, replacement: str) -> list[Edit]:
    """A substitution in source that may have no sound tree. Comments stay."""
    return [
        Edit(tree.path, at + each.start(), at + each.end(), each.expand(replacement))
        for at, text in ((tree.offset(line), tree.lines[line - 1]) for line in lines)
        for each in re.finditer(pattern, text.rstrip("\n"))
        if not text.lstrip().startswith("#")
    ]


def all_lines(tree: Tree) -> range:
    return range(1, len(tree.lines) + 1)


def reading(reason: str, support: float, edits: Iterable[Edit]) -> list[Reading]:
    """One, or none where there is nothing to change. Of nested edits, the outer one holds."""
    kept: list[Edit] = []
    for edit in sorted(
        edits, key=lambda each: (each.path, each.start, each.end > each.start, -each.end)
    ):
        if not kept or kept[-1].path != edit.path or kept[-1].end <= edit.start:
            kept.append(edit)
    return [Reading(reason, support, tuple(kept))] if kept else []


def _with_comments(code: Code) -> tuple[int, int]:
    tree, first = code.tree, code.line
    while first > 1 and tree.lines[first - 2].startswith("# "):
        first -= 1
    return tree.offset(first), tree.offset(code.last_line + 1)


def moved(definitions: list[Code], user: Code) -> tuple[Edit, ...]:
    tree, at = user.tree, _with_comments(user)[0]
    edits = []
    for start, end in map(_with_comments, definitions):
        gap = "\n" * (tree.text[start - 2 : start] == "\n\n")
        edits.append(Edit(tree.path, at, at, tree.text[start:end].rstrip("\n") + "\n" + gap))
        edits.append(Edit(tree.path, start - len(gap), end, ""))
    return tuple(edits)
