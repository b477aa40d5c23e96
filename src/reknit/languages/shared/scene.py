"""A failure together with its source: what triage and the rules look at."""

import functools
import re
from collections.abc import Iterator

from reknit.case import Case
from reknit.languages.shared.code import Code, grouped
from reknit.languages.shared.dialect import Dialect
from reknit.languages.shared.tree import Tree
from reknit.records.evidence import Frame, Value


class Scene:
    """`frame`, and what follows from it, may be used only where the failure has a frame."""

    def __init__(self, case: Case, dialect: Dialect) -> None:
        self.case, self.dialect = case, dialect
        self.error = case.failure.error
        self.message = self.error.message
        self._grouped = functools.cache(self._group)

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

    @property
    def root(self) -> Code:
        return self.root_of(self.frame.path)

    def root_of(self, path: str) -> Code:
        tree = self.tree_of(path)
        return Code(tree, tree.root)

    @property
    def roots(self) -> Iterator[Code]:
        return map(self.root_of, self.case.sources)

    @functools.cached_property
    def statement(self) -> Code:
        return Code(self.tree, self.tree.statement_at(self.frame.line)) or self.root

    def matching(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.message)

    def on_line(self, *types: str) -> list[Code]:
        """The code of some types that the failing line holds, or is a part of."""
        return [each for each in self.statement.find(*types) if self.frame.line in each.lines]

    def everywhere(self, *types: str) -> list[Code]:
        """In each file of the program that may be changed."""
        roots = (root for root in self.roots if self.case.may_edit(root.tree.path))
        return [each for root in roots for each in root.find(*types)]

    def having(self, fields: str, text: str, *types: str) -> list[Code]:
        """Of `everywhere`, those with that text in a field. `left.object` is a field's field."""
        return self._grouped(fields, *types).get(text, [])

    def _group(self, fields: str, *types: str) -> dict[str, list[Code]]:
        def key(code: Code) -> str:
            return functools.reduce(Code.__getitem__, fields.split("."), code).text

        return grouped(self.everywhere(*types), key)

    def value(self, code: Code) -> Value | None:
        return self.frame.operands.get(code.text) or self.frame.variables.get(code.text)
