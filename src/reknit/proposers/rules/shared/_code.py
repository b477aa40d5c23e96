"""A node together with its file, for rules that follow a value from one file to another."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, ancestors, first_line, holds, last_line, walk
from reknit.records.repair import Edit, Reading


@dataclass(frozen=True)
class Code:
    """A part that is not there is false, has no text and has no parts, so look-ups may chain."""

    tree: Tree
    node: Node | None

    def __bool__(self) -> bool:
        return self.node is not None

    def __str__(self) -> str:
        return self.text

    def __getitem__(self, field: str) -> Code:
        return Code(self.tree, self.node and self.node.child_by_field_name(field))

    def __contains__(self, other: Code) -> bool:
        if not self.node or not other.node:
            return False
        return self.tree is other.tree and holds(self.node, other.node)

    @property
    def _node(self) -> Node:
        assert self.node
        return self.node

    @property
    def type(self) -> str:
        return self.node.type if self.node else ""

    @property
    def text(self) -> str:
        return self.tree.source(self.node)

    @property
    def line(self) -> int:
        return first_line(self._node)

    @property
    def last_line(self) -> int:
        return last_line(self._node)

    @property
    def indent(self) -> str:
        return self.tree.indent(self.line)

    @property
    def start(self) -> int:
        return self.tree.span(self._node)[0]

    @property
    def end(self) -> int:
        return self.tree.span(self._node)[1]

    @property
    def parent(self) -> Code:
        return Code(self.tree, self.node and self.node.parent)

    @property
    def children(self) -> list[Code]:
        named = self.node.named_children if self.node else ()
        return [Code(self.tree, each) for each in named if each.type != "comment"]

    def child(self, index: int) -> Code:
        children = self.children
        return children[index] if -len(children) <= index < len(children) else Code(self.tree, None)

    def find(self, *types: str) -> list[Code]:
        return [Code(self.tree, each) for each in walk(self.node, *types)] if self.node else []

    def around(self, *types: str) -> Iterator[Code]:
        """Innermost first."""
        holders = ancestors(self.node) if self.node else ()
        return (Code(self.tree, each) for each in holders if each.type in types)

    def inside(self, *types: str) -> Code:
        return next(self.around(*types), Code(self.tree, None))

    def matching(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.text)

    def replaced(self, text: str) -> Edit:
        return self.tree.replace(self._node, text)

    def preceded(self, text: str) -> Edit:
        return Edit(self.tree.path, self.start, self.start, text)

    def followed(self, text: str) -> Edit:
        return Edit(self.tree.path, self.end, self.end, text)

    def substituted(self, pattern: str, replacement: str) -> list[Edit]:
        return [
            Edit(
                self.tree.path,
                self.start + each.start(),
                self.start + each.end(),
                each.expand(replacement),
            )
            for each in re.finditer(pattern, self.text)
        ]

    def line_above(self, code: str) -> Edit:
        return self.tree.before(self._node, code)

    def line_below(self, code: str) -> Edit:
        return new_line(self.tree, self.last_line + 1, self.indent + code)

    def removed(self) -> Edit:
        return self.tree.without(self._node)


def root(tree: Tree) -> Code:
    return Code(tree, tree.root)


def everywhere(scene: Scene, *types: str) -> list[Code]:
    """In each file of the program that may be changed."""
    trees = (tree for tree in scene.trees if scene.case.may_edit(tree.path))
    return [each for tree in trees for each in root(tree).find(*types)]


def failing(scene: Scene, *types: str) -> list[Code]:
    return [Code(scene.tree, node) for node in scene.on_line(*types)]


def new_line(tree: Tree, line: int, text: str) -> Edit:
    """A line that gets that number. The last line of a file may lack its end."""
    at = tree.offset(line)
    return Edit(tree.path, at, at, "\n" * (tree.text[at - 1 : at] not in ("", "\n")) + text + "\n")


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
    for edit in sorted(edits, key=lambda each: (each.path, each.start, each.end > each.start)):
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
