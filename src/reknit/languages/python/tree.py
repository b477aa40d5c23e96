"""A parsed file: finding things in it, and edits that keep its formatting."""

import ast
import bisect
import functools
import itertools
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from reknit import diffs
from reknit.languages.python import parser
from reknit.records.evidence import Runtime
from reknit.records.repair import Edit
from reknit.workspace import line_starts

N = TypeVar("N", bound=ast.AST)

Function = ast.FunctionDef | ast.AsyncFunctionDef
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
SCOPES = (*FUNCTIONS, ast.Lambda, ast.ClassDef, ast.Module, *COMPREHENSIONS)
NAMING = (*FUNCTIONS, ast.ClassDef, ast.ExceptHandler, ast.MatchAs)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
ATOMS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Constant, ast.List, ast.JoinedStr)


def find(root: ast.AST, kind: type[N] | tuple[type[N], ...]) -> list[N]:
    """The nodes of a kind in and under `root`, in the order of the source."""
    finder: Any = _found_in_file if isinstance(root, ast.Module) else _found
    return list(finder(root, kind))


def _found(root: ast.AST, kind: Any) -> list[Any]:
    return sorted((node for node in ast.walk(root) if isinstance(node, kind)), key=position)


# To follow one value through a large project asks the same of each file hundreds of times.
@functools.lru_cache(maxsize=1024)
def _found_in_file(root: ast.Module, kind: Any) -> list[Any]:
    return sorted((node for node in _parents_in(root) if isinstance(node, kind)), key=position)


@functools.lru_cache(maxsize=128)
def _parents_in(root: ast.Module) -> dict[ast.AST, ast.AST]:
    """The one walk of a whole file, at under half the cost of `ast`'s helpers."""
    parents: dict[ast.AST, ast.AST] = {}
    nodes: list[ast.AST] = [root]
    for node in nodes:
        for name in node._fields:
            field = getattr(node, name, None)
            for child in field if type(field) is list else (field,):
                # Operators and contexts have no place, and the parser shares them.
                if isinstance(child, ast.AST) and vars(child):
                    parents[child] = node
                    nodes.append(child)
    return parents


def position(node: Any) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def dotted(node: ast.AST | None) -> str:
    """`a.b.c` for a name or a chain of attributes; `.c` if it starts with anything else."""
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def called(node: ast.AST | None) -> str:
    return dotted(node.func) if isinstance(node, ast.Call) else ""


def method(node: ast.AST | None) -> str:
    """The last part of the name that a call calls."""
    return called(node).rpartition(".")[2]


def literal(node: ast.AST | None) -> Any:
    return node.value if isinstance(node, ast.Constant) else None


def names(node: ast.AST) -> set[str]:
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}


def stored_attributes(owner: ast.ClassDef) -> list[str]:
    return [each.attr for each in find(owner, ast.Attribute) if isinstance(each.ctx, ast.Store)]


def code_in(holder: Function | ast.Module) -> list[ast.stmt]:
    """Its statements, without the docstring."""
    return holder.body[ast.get_docstring(holder) is not None :]


def parameters(function: Function | ast.Lambda) -> list[str]:
    return [each.arg for each in find(function.args, ast.arg)]


@functools.lru_cache(maxsize=128)
def tree_of(path: str, text: str, runtime: Runtime) -> "Tree":
    return Tree(path, text, parser.parse(text, runtime))


class Tree:
    def __init__(self, path: str, text: str, root: ast.Module) -> None:
        self.path, self.text, self.root = path, text, root
        self.lines = diffs.lines(text)
        self._starts = line_starts(self.lines)
        self._blocks: dict[ast.AST, list[ast.stmt]] = {}
        self._binders: dict[str, set[ast.AST]] = {}
        self._variables: dict[str, dict[ast.AST, list[ast.AST]]] = {}

    @functools.cached_property
    def _parents(self) -> dict[ast.AST, ast.AST]:
        return _parents_in(self.root)

    def parent(self, node: ast.AST) -> ast.AST | None:
        return self._parents.get(node)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while parent := self.parent(node):
            yield (node := parent)

    def enclosing(self, node: ast.AST, kind: type[N] | tuple[type[N], ...]) -> N | None:
        return next((each for each in self.ancestors(node) if isinstance(each, kind)), None)

    def function(self, node: ast.AST) -> Function | None:
        return next((each for each in self.ancestors(node) if isinstance(each, FUNCTIONS)), None)

    def body_of(self, node: ast.AST) -> Function | ast.Module:
        """The function or module whose run a node is part of."""
        return self.function(node) or self.root

    def statement(self, node: ast.AST) -> ast.stmt:
        found = node if isinstance(node, ast.stmt) else self.enclosing(node, ast.stmt)
        assert found
        return found

    def statement_at(self, line: int) -> ast.stmt | None:
        """The outermost statement that starts on the line, else the innermost that holds it."""
        found: ast.stmt | None = None
        holder: ast.AST = self.root
        while not (found and found.lineno == line):
            if holder not in self._blocks:
                self._blocks[holder] = list(_statements_in(holder))
            block = self._blocks[holder]
            at = bisect.bisect_left(block, line, key=lambda each: each.end_lineno or 0)
            if at == len(block) or first_line(block[at]) > line:
                break
            found = holder = block[at]
        return found

    def loops(self, node: ast.AST) -> list[ast.For | ast.AsyncFor | ast.While]:
        """The loops around a node within its function, innermost first."""
        inside = itertools.takewhile(
            lambda each: not isinstance(each, FUNCTIONS), self.ancestors(node)
        )
        return [each for each in inside if isinstance(each, LOOPS)]

    @functools.cached_property
    def _named(self) -> dict[str, list[ast.AST]]:
        index: dict[str, list[ast.AST]] = {}
        for node in find(self.root, (ast.Name, ast.alias, ast.arg, *NAMING)):
            if name := node.id if isinstance(node, ast.Name) else bound_name(node):
                index.setdefault(name, []).append(node)
        return index

    @functools.cached_property
    def _declared(self) -> set[tuple[ast.AST, str]]:
        nodes: list[ast.Global | ast.Nonlocal] = find(self.root, (ast.Global, ast.Nonlocal))
        return {(self.scope(node), name) for node in nodes for name in node.names}

    def scope(self, node: ast.AST) -> ast.AST:
        return next(each for each in self.ancestors(node) if isinstance(each, SCOPES))

    def _binders_of(self, name: str) -> set[ast.AST]:
        if name not in self._binders:
            self._binders[name] = {self.scope(each) for each in self.bindings(name)}
        return self._binders[name]

    def owner(self, name: str, node: ast.AST) -> ast.AST:
        """The scope whose variable `name` is, as seen from a node."""
        binders = self._binders_of(name)
        inner = True
        for scope in (each for each in self.ancestors(node) if isinstance(each, SCOPES)):
            hidden = isinstance(scope, ast.ClassDef) and not inner
            if scope in binders and not hidden and (scope, name) not in self._declared:
                return scope
            inner = False
        return self.root

    def mentions(self, name: str, node: ast.AST | None = None) -> list[ast.AST]:
        """Everywhere that the variable seen from `node` is bound or read; without one, the name."""
        found = self._named.get(name, [])
        if not node:
            return list(found)
        if name not in self._variables:
            self._variables[name] = {}
            for each in found:
                self._variables[name].setdefault(self.owner(name, each), []).append(each)
        return list(self._variables[name].get(self.owner(name, node), ()))

    def bindings(self, name: str, node: ast.AST | None = None) -> list[ast.AST]:
        return [each for each in self.mentions(name, node) if bound_name(each)]

    def reads(self, name: str, node: ast.AST | None = None) -> list[ast.Name]:
        found = self.mentions(name, node)
        return [each for each in found if isinstance(each, ast.Name) and not bound_name(each)]

    def visible(self, node: ast.AST) -> list[str]:
        """The file's own names that have a meaning at a node."""
        around = set(self.ancestors(node))
        declared = {name for _, name in self._declared}
        return [
            name
            for name in self._named
            if not around.isdisjoint(self._binders_of(name)) or name in declared
            if self.bindings(name, node)
        ]

    def definition(self, name: str) -> Function | ast.ClassDef | None:
        found = [
            each for each in self.bindings(name) if isinstance(each, (*FUNCTIONS, ast.ClassDef))
        ]
        return found[0] if len(found) == 1 else None

    def offset(self, line: int, column: int = 0) -> int:
        text = self.lines[line - 1] if line <= len(self.lines) else ""
        return self._starts[min(line, len(self._starts)) - 1] + len(
            text.encode()[:column].decode(errors="ignore")
        )

    def line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._starts, offset)

    def span(self, node: Any) -> tuple[int, int]:
        return self.offset(*position(node)), self.offset(node.end_lineno, node.end_col_offset)

    def source(self, node: ast.AST) -> str:
        return self.text[slice(*self.span(node))]

    def atom(self, node: ast.AST) -> str:
        """The source, in brackets where an operator or a dot beside it would bind tighter."""
        return self.source(node) if isinstance(node, ATOMS) else f"({self.source(node)})"

    def indent(self, node: ast.stmt) -> str:
        line = self.lines[node.lineno - 1]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def splice(self, start: int, end: int, text: str) -> Edit:
        return Edit(self.path, start, end, text)

    def replace(self, node: ast.AST, text: str) -> Edit:
        return self.splice(*self.span(node), text)

    def wrap(self, node: ast.AST, before: str, after: str = ")") -> tuple[Edit, Edit]:
        start, end = self.span(node)
        return self.splice(start, start, before), self.splice(end, end, after)

    def rename(self, node: ast.AST, name: str) -> Edit:
        """Change the name that a node binds or reads, or the attribute or keyword that it names."""
        start, end = self.span(node)
        if isinstance(node, ast.Attribute):
            return self.splice(end - len(node.attr), end, name)
        old = node.arg if isinstance(node, ast.keyword) else bound_name(node) or dotted(node)
        found = re.compile(rf"\b{old}\b").search(self.text, start)
        assert found
        return self.splice(*found.span(), name)

    def before(self, statement: ast.stmt, code: str) -> Edit:
        """A new line above a statement, and above the comments that belong to it."""
        line = first_line(statement)
        while line > 3 and self.lines[line - 2].startswith(self.indent(statement) + "#"):
            line -= 1
        return self.splice(
            self.offset(line), self.offset(line), f"{self.indent(statement)}{code}\n"
        )

    def after(self, statement: ast.stmt, code: str) -> Edit:
        end = self.offset((statement.end_lineno or 0) + 1)
        line = f"{self.indent(statement)}{code}"
        return self.splice(end, end, f"{line}\n" if self.text[:end].endswith("\n") else f"\n{line}")

    def importing(self, module: str, name: str | None = None) -> Edit:
        """Add an import among those at the top, in their order if they have one."""
        code = f"from {module} import {name}" if name else f"import {module}"
        body = code_in(self.root)
        top = list(
            itertools.takewhile(lambda node: isinstance(node, ast.Import | ast.ImportFrom), body)
        )
        for node in top:
            joinable = name and self.source(node).startswith(f"from {module} import")
            if joinable and isinstance(node, ast.ImportFrom) and node.names[0].name != "*":
                return self.wrap(node.names[-1], "", f", {name}")[1]
        for node in top:
            source = self.source(node)
            if "__future__" not in source and (source[0] == "f", source) > (bool(name), code):
                return self.before(node, code)
        return self.after(top[-1], code) if top else self.before(body[0], code)


def _statements_in(node: ast.AST) -> Iterator[ast.stmt]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        elif isinstance(child, ast.ExceptHandler | ast.match_case):
            yield from child.body


def first_line(statement: ast.stmt) -> int:
    decorators: list[ast.expr] = getattr(statement, "decorator_list", [])
    return (decorators[0] if decorators else statement).lineno


def bound_name(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else None
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    if isinstance(node, ast.arg):
        return node.arg
    return node.name if isinstance(node, NAMING) else None
