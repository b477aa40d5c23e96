"""The failure laid over the source: what triage, guards and rules all look at."""

import ast
import functools
import re
from collections.abc import Iterator
from typing import TypeVar

from reknit import diffs
from reknit.case import Case
from reknit.languages.python import parser
from reknit.languages.python.tree import (
    FUNCTIONS,
    Function,
    Tree,
    find,
    first_line,
    method,
    tree_of,
)
from reknit.records.evidence import Frame, Runtime, Value
from reknit.workspace import line_starts

N = TypeVar("N", bound=ast.AST)


# The files of a large project outnumber the parser's cache, which also holds every candidate.
@functools.lru_cache(maxsize=4096)
def _tree(path: str, text: str, runtime: Runtime) -> Tree | None:
    return None if parser.problem(text, runtime) else tree_of(path, text, runtime)


class Scene:
    def __init__(self, case: Case, frame: Frame | None = None) -> None:
        """At the innermost frame of the project's, unless another is given."""
        self.case = case
        self.error = case.failure.error
        self.message = self.error.message
        found = frame or case.failure.frame
        assert found
        self.frame = found

    @property
    def text(self) -> str:
        return self.case.text(self.frame.path)

    @functools.cached_property
    def starts(self) -> list[int]:
        """The offset of each line of the text, which need not parse."""
        return line_starts(diffs.lines(self.text))

    @functools.cached_property
    def file(self) -> Tree:
        return self.tree(self.frame.path)

    def tree(self, path: str) -> Tree:
        tree = _tree(path, self.case.text(path), self.case.failure.runtime)
        if not tree:
            raise SyntaxError(f"{path} does not parse")
        return tree

    def parses(self, path: str) -> bool:
        return bool(_tree(path, self.case.text(path), self.case.failure.runtime))

    def files(self, word: str = "", form: str = "{}") -> list[Tree]:
        """The project's files that ran. Those that lack the word in that form are not parsed."""
        text, pattern = self.case.text, re.compile(form.format(re.escape(word)))
        paths = [path for path in self.case.sources if word in text(path)]
        return [
            self.tree(path) for path in paths if pattern.search(text(path)) and self.parses(path)
        ]

    def everywhere(
        self, kind: type[N] | tuple[type[N], ...], word: str = "", form: str = "{}"
    ) -> list[tuple[Tree, N]]:
        return [(tree, node) for tree in self.files(word, form) for node in find(tree.root, kind)]

    def attributes(self, name: str) -> list[tuple[Tree, ast.Attribute]]:
        found = self.everywhere(ast.Attribute, name, r"\.[\s\\]*{}\b")
        return [(tree, each) for tree, each in found if each.attr == name]

    def calls(self, name: str) -> list[tuple[Tree, ast.Call]]:
        found = self.everywhere(ast.Call, name, r"{}\s*\(")
        return [(tree, each) for tree, each in found if method(each) == name]

    def classes(self, name: str) -> list[tuple[Tree, ast.ClassDef]]:
        files = self.files(name, r"class\s+{}\b") if name else []
        found = [(tree, tree.definition(name)) for tree in files]
        return [(tree, each) for tree, each in found if isinstance(each, ast.ClassDef)]

    @property
    def is_parsed(self) -> bool:
        if self.case.failure.kind == "syntax" or not self.parses(self.frame.path):
            return False
        return self.file.statement_at(self.frame.line) is not None

    @property
    def is_direct(self) -> bool:
        """Whether the error arose in this frame, not in Python code that it called."""
        return self.error.frames[-1] is self.frame

    def matching(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.message)

    @functools.cached_property
    def statement(self) -> ast.stmt:
        if self.node:
            return self.file.statement(self.node)
        first = self.file.statement_at(self.frame.line)
        assert first
        # Of several statements on one line, the one that has what the message names.
        quoted = re.findall(r"'(\w+)'", self.message)[-1:] or [""]
        same_line = [each for each in self._siblings(first) if each.lineno == first.lineno]
        return next((each for each in same_line if quoted[0] in self.file.source(each)), first)

    @functools.cached_property
    def node(self) -> ast.AST | None:
        """The failing expression, where Python (3.11+) says which it is."""
        outer = self.file.statement_at(self.frame.line)
        if not self.frame.span or not outer:
            return None
        line, column, *end = self.frame.span
        roots = [outer, *[each for each in self._siblings(outer) if each.lineno == outer.lineno]]
        nodes = [
            node
            for root in roots
            for node in ast.walk(root)
            if isinstance(node, ast.expr | ast.stmt)
        ]
        ending = [node for node in nodes if [node.end_lineno, node.end_col_offset] == end]
        exact = [node for node in ending if (node.lineno, node.col_offset) == (line, column)]
        # For a method on a later line of a chain, Python gives only the part on that line.
        chained = [node for node in ending if node.lineno < line and isinstance(node, ast.expr)]
        return (exact or chained or [None])[-1]

    def _siblings(self, statement: ast.stmt) -> Iterator[ast.stmt]:
        parent = self.file.parent(statement)
        children = ast.iter_child_nodes(parent) if parent else ()
        return (each for each in children if isinstance(each, ast.stmt))

    def within(self, kind: type[N] | tuple[type[N], ...]) -> list[N]:
        """The nodes of a kind in the failing statement, not counting the statements inside it."""
        statement = self.statement
        parts = [
            each
            for each in ast.iter_child_nodes(statement)
            if not isinstance(each, ast.stmt | ast.ExceptHandler)
        ]
        found = [node for part in parts for node in find(part, kind)]
        return [statement, *found] if isinstance(statement, kind) else found

    def suspects(self, kind: type[N] | tuple[type[N], ...]) -> list[N]:
        """The failing node if it is of this kind; where that is not known, each that could be."""
        if isinstance(self.node, kind):
            return [self.node]
        return [] if isinstance(self.node, ast.expr) else self.within(kind)

    @functools.cached_property
    def undefined(self) -> ast.Name | None:
        """Where the name of a NameError is used."""
        quoted = (
            self.matching(r"'(\w+)'") if self.error.is_a("NameError") and self.is_direct else None
        )
        uses = [each for each in self.within(ast.Name) if quoted and each.id == quoted[1]]
        # The target of `+=` is read too, though the tree does not say so.
        uses.sort(key=lambda each: (each is not self.node, isinstance(each.ctx, ast.Store)))
        return uses[0] if uses else None

    @functools.cached_property
    def lacking(self) -> ast.Attribute | None:
        """Where the attribute of an AttributeError is used."""
        member = self.error.details.get("member")
        uses = [each for each in self.within(ast.Attribute) if each.attr == member]
        return next((each for each in uses if each is self.node), uses[0] if uses else None)

    def value(self, node: ast.AST) -> Value | None:
        """The live value of a part of the failing statement, or of a variable."""
        source = self.file.source(node)
        if found := self.frame.operands.get(source):
            return found
        return self.variables.get(source)

    @functools.cached_property
    def variables(self) -> dict[str, Value]:
        # A comprehension has a frame of its own, and sees the variables of the one around it.
        outer = (
            self.caller
            if self.frame.function.startswith("<") and self.frame.function != "<module>"
            else None
        )
        inherited = outer.variables if outer and outer.frame.path == self.frame.path else {}
        return {**inherited, **self.frame.variables}

    @functools.cached_property
    def unviewed(self) -> frozenset[str]:
        return frozenset(self.frame.unviewed)

    @functools.cached_property
    def caller(self) -> "Scene | None":
        frames = self.error.own_frames
        index = next(number for number, frame in enumerate(frames) if frame is self.frame)
        scene = Scene(self.case, frames[index - 1]) if index else None
        return scene if scene and scene.is_parsed else None

    def definition(self, value: Value | None) -> tuple[Tree, Function] | None:
        """The source of one of the project's functions; for a class, of its `__init__`."""
        path, line = value.defined if value and value.defined else ("", 0)
        if path in self.case.sources and self.parses(path):
            tree = self.tree(path)
            for function in find(tree.root, ast.stmt):
                if isinstance(function, FUNCTIONS) and first_line(function) == line:
                    return tree, function
        return None
