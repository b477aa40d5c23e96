"""A node together with its file: what the rules read and edit."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from tree_sitter import Node

from reknit.languages.shared.tree import Tree, ancestors, first_line, holds, last_line, walk
from reknit.records.repair import Edit


@dataclass(frozen=True)
class Code:
    """A part that is not there is false, has no text and has no parts, so look-ups may chain."""

    tree: Tree
    node: Node | None = None

    def __bool__(self) -> bool:
        return self.node is not None

    def __str__(self) -> str:
        return self.text

    def __getitem__(self, field: str) -> Self:
        return self._of(self.node and self.node.child_by_field_name(field))

    def __contains__(self, other: Code) -> bool:
        if not self.node or not other.node:
            return False
        return self.tree.path == other.tree.path and holds(self.node, other.node)

    def _of(self, node: Node | None) -> Self:
        return self.__class__(self.tree, node)

    def first(self, codes: Iterable[Self]) -> Self:
        return next(iter(codes), self._of(None))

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
    def lines(self) -> range:
        return range(self.line, self.last_line + 1) if self else range(0)

    @property
    def indent(self) -> str:
        return self.tree.indent(self.line) if self else ""

    @property
    def start(self) -> int:
        return self.tree.span(self.node)[0] if self.node else 0

    @property
    def end(self) -> int:
        return self.tree.span(self.node)[1] if self.node else 0

    @property
    def parent(self) -> Self:
        return self._of(self.node and self.node.parent)

    @property
    def children(self) -> list[Self]:
        named = self.node.named_children if self.node else ()
        return [self._of(each) for each in named if each.type != "comment"]

    def child(self, index: int) -> Self:
        children = self.children
        return children[index] if -len(children) <= index < len(children) else self._of(None)

    def find(self, *types: str) -> list[Self]:
        """Itself included."""
        return [self._of(each) for each in walk(self.node, *types)] if self.node else []

    def around(self, *types: str) -> Iterator[Self]:
        """All that hold it, or only those of some types. Innermost first."""
        holders = ancestors(self.node) if self.node else ()
        return (self._of(each) for each in holders if not types or each.type in types)

    def inside(self, *types: str) -> Self:
        return self.first(self.around(*types))

    def matching(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.text)

    def replaced(self, text: str) -> Edit:
        return self.tree.replace(self._node, text)

    def preceded(self, text: str) -> Edit:
        return replace(self.replaced(text), end=self.start)

    def followed(self, text: str) -> Edit:
        return replace(self.replaced(text), start=self.end)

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


def new_line(tree: Tree, line: int, text: str) -> Edit:
    """A line that gets that number. The last line of a file may lack its end."""
    at = tree.offset(line)
    return Edit(tree.path, at, at, "\n" * (tree.text[at - 1 : at] not in ("", "\n")) + text + "\n")
