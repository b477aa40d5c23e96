"""A failure together with its source: what triage and the rules look at."""

import functools
import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit.case import Case
from reknit.languages.shared.dialect import Dialect
from reknit.languages.shared.tree import Tree, first_line, last_line, walk
from reknit.records.evidence import Frame, Value


class Scene:
    """`frame`, and what follows from it, may be used only where the failure has a frame."""

    def __init__(self, case: Case, dialect: Dialect) -> None:
        self.case, self.dialect = case, dialect
        self.error = case.failure.error
        self.message = self.error.message

    @property
    def frame(self) -> Frame:
        assert self.case.failure.frame
        return self.case.failure.frame

    @property
    def tree(self) -> Tree:
        return self.tree_of(self.frame.path)

    def tree_of(self, path: str) -> Tree:
        return self.dialect.tree(path, self.case.text(path))

    @property
    def trees(self) -> Iterator[Tree]:
        """Of the project's files that the program is made of, those on the stack first."""
        return map(self.tree_of, self.case.sources)

    @functools.cached_property
    def statement(self) -> Node:
        return self.tree.statement_at(self.frame.line) or self.tree.root

    def matching(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.message)

    def on_line(self, *types: str) -> list[Node]:
        """The nodes of some types that the failing line holds, or is a part of."""
        line = self.frame.line
        nodes = walk(self.statement, *types)
        return [node for node in nodes if first_line(node) <= line <= last_line(node)]

    def value(self, node: Node | None) -> Value | None:
        source = self.tree.source(node)
        return self.frame.operands.get(source) or self.frame.variables.get(source)
