"""A node together with its file: what the rules read and edit."""

from __future__ import annotations

import functools
import itertools
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from tree_sitter import Node

from reknit.languages.shared.tree import Tree, ancestors, first_line, holds, inner, last_line, walk
from reknit.records.repair import Edit

C = TypeVar("C", bound="Code")
K = TypeVar("K")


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

    def _each(self, nodes: Iterable[Node]) -> list[Self]:
        return [self._of(node) for node in nodes]

    @property
    def nothing(self) -> Self:
        return self._of(None)

    def first(self, codes: Iterable[Self]) -> Self:
        return next(iter(codes), self.nothing)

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
    def unquoted(self) -> str:
        return self.tree.text_of(self.node) if self.node else ""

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
    def root(self) -> Self:
        return self._of(self.tree.root)

    @property
    def previous(self) -> Self:
        return self._of(self.node and self.node.prev_named_sibling)

    @property
    def next(self) -> Self:
        return self._of(self.node and self.node.next_named_sibling)

    @property
    def parent(self) -> Self:
        return self._of(self.node and self.node.parent)

    @property
    def children(self) -> list[Self]:
        named = self.node.named_children if self.node else ()
        return self._each(each for each in named if each.type != "comment")

    def child(self, index: int) -> Self:
        children = self.children
        return children[index] if -len(children) <= index < len(children) else self.nothing

    def find(self, *types: str) -> list[Self]:
        """Itself included."""
        if self.node == self.tree.root:
            return self._each(self.tree.every(*types))
        return self._each(walk(self.node, *types) if self.node else ())

    def fields(self, field: str) -> list[Self]:
        found = self.node.children_by_field_name(field) if self.node else ()
        return self._each(each for each in found if each.is_named)

    def token(self, word: str) -> Self:
        nodes = self.node.children if self.node else []
        return self._of(next((node for node in nodes if node.type == word), None))

    def around(self, *types: str) -> Iterator[Self]:
        """All that hold it, or only those of some types. Innermost first."""
        holders = ancestors(self.node) if self.node else ()
        return (self._of(each) for each in holders if not types or each.type in types)

    def inside(self, *types: str) -> Self:
        return self.first(self.around(*types))

    # By the parts that `syntax.scm` names

    def plays(self, part: str) -> bool:
        return self.tree.plays(part, self.node)

    def all(self, part: str) -> list[Self]:
        return self._each(self.tree.all(part, self.node) if self.node else ())

    def direct(self, part: str) -> list[Self]:
        """Those of a statement itself, and not of the statements on later lines inside it."""
        return self._each(self.tree.own(part, self.node) if self.node else ())

    def enclosing(self, part: str) -> Self:
        return self.first(each for each in self.around() if each.plays(part))

    def named(self, text: str, part: str = "name") -> list[Self]:
        found = self.tree.by_text(part).get(text, [])
        return self._each(inner(self.node, found) if self.node else ())

    @property
    def visible(self) -> list[str]:
        return self.tree.visible(self.node) if self.node else []

    def free_name(self, *wishes: str) -> str:
        """One that its file does not use."""
        numbered = (f"{wishes[0]}{number}" for number in itertools.count(2))
        names = itertools.chain(wishes, numbered)
        return next(name for name in names if not self.root.named(name))

    # Text and edits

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
        return new_line(self.tree, self.line, self._indented(code))

    def line_below(self, code: str) -> Edit:
        return new_line(self.tree, self.last_line + 1, self._indented(code))

    def _indented(self, code: str) -> str:
        return textwrap.indent(code, self.indent)

    def removed(self) -> Edit:
        return self.tree.without(self._node)


@functools.lru_cache(maxsize=4096)
def declared(root: C, name: str, scope_of: Callable[[C], C]) -> dict[C, list[C]]:
    """A name's bindings, by their scope. A long file has thousands of `i`."""
    return grouped(root.named(name, "binding"), scope_of)


def grouped(codes: Iterable[C], key: Callable[[C], K]) -> dict[K, list[C]]:
    found: dict[K, list[C]] = {}
    for each in codes:
        found.setdefault(key(each), []).append(each)
    return found


def texts(codes: Iterable[Code]) -> list[str]:
    return [each.text for each in codes]


def new_line(tree: Tree, line: int, text: str) -> Edit:
    """A line that gets that number. The last line of a file may lack its end."""
    at = tree.offset(line)
    return Edit(tree.path, at, at, "\n" * (tree.text[at - 1 : at] not in ("", "\n")) + text + "\n")
