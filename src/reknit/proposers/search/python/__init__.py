"""The small edits that are searched in Python source.

An edit's support says how common a slip of its kind is. The tiers keep the common ones first.
"""

import ast
import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reknit.case import Case
from reknit.languages.python import parser
from reknit.languages.python.tree import FUNCTIONS, LOOPS, Function, Tree, bound_name, find, tree_of
from reknit.proposers.search.python import (
    decorators,
    handlers,
    operators,
    statements,
    terms,
    values,
)
from reknit.proposers.search.python.site import Site
from reknit.records.repair import Edit, Reading, applied
from reknit.seams import Line

CONDITION, DATA = 1.01, 0.9
LEAVING = (ast.Return, ast.Continue, ast.Break, ast.Raise)
TIERS = (
    (
        operators.swapped,
        operators.negated,
        operators.in_queries,
        values.numbers,
        values.stubs,
        decorators.missing,
        handlers.named,
    ),
    (
        operators.reordered,
        values.strings,
        values.variables,
        values.siblings,
        terms.off_by_one,
        terms.dropped,
    ),
    (
        operators.any_other,
        terms.wrapped,
        terms.options,
        statements.removed,
        statements.moved,
        values.wider_numbers,
    ),
    (terms.added, statements.conditions, statements.added),
)


class Mutator:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._tree = functools.cache(self._parse)
        self._definitions = functools.cache(self._find_definitions)

    def _parse(self, path: str) -> Tree:
        return tree_of(path, self._case.text(path), self._case.failure.runtime)

    def _parses(self, path: str) -> bool:
        # A template engine gives the code that it compiles the template's name.
        return path.endswith(".py") and not parser.problem(
            self._case.text(path), self._case.failure.runtime
        )

    def statement_of(self, path: str, line: int) -> int | None:
        if not self._parses(path):
            return None
        statement = self._tree(path).statement_at(line)
        if isinstance(statement, FUNCTIONS):
            return statement.lineno
        if isinstance(statement, ast.Try):
            return (
                statement.lineno if any(handlers.undefined(self._tree(path), statement)) else None
            )
        is_prose = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        is_declaration = isinstance(statement, ast.ClassDef | ast.Import | ast.ImportFrom) or (
            isinstance(statement, ast.AnnAssign) and not statement.value
        )
        return None if not statement or is_prose or is_declaration else statement.lineno

    def describe(self, path: str, line: int) -> tuple[str, str]:
        tree = self._tree(path)
        statement = tree.statement_at(line) or tree.root
        function = statement if isinstance(statement, FUNCTIONS) else tree.function(statement)
        return tree.lines[line - 1], function.name if function else ""

    def influences(self, path: str, line: int) -> Iterator[tuple[Line, float]]:
        tree = self._tree(path)
        site = Site(self._case, tree, line)
        holder = tree.parent(site.statement)
        if isinstance(holder, (ast.If, *LOOPS)):
            yield (path, holder.lineno), CONDITION
        earlier = [
            each
            for each in ast.iter_child_nodes(holder or tree.root)
            if isinstance(each, ast.stmt) and each.lineno < line
        ]
        if (
            earlier
            and isinstance(earlier[-1], ast.If)
            and isinstance(earlier[-1].body[-1], LEAVING)
        ):
            yield (path, earlier[-1].lineno), CONDITION
        for node in site.nodes((ast.Name, ast.Attribute)):
            name = node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")
            for binding in tree.bindings(name, node if isinstance(node, ast.Name) else None):
                statement = tree.statement(binding)
                is_set = isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value
                is_before = isinstance(node, ast.Name) and statement.lineno < line
                is_default = statement is tree.function(node) and _has_default(statement, name)
                if (is_set and (is_before or not tree.function(binding))) or is_default:
                    yield (path, statement.lineno), DATA
            if isinstance(node, ast.Attribute) or any(
                isinstance(each, ast.alias) for each in tree.bindings(name)
            ):
                yield from ((place, DATA) for place in self._constants(name))
            if isinstance(node, ast.Attribute):
                yield from ((place, CONDITION) for place in self._misused(name))

    def guarded(self, path: str, line: int) -> int | None:
        statement = self._tree(path).statement_at(line)
        return statement.body[0].lineno if isinstance(statement, (ast.If, *LOOPS)) else None

    def _constants(self, name: str) -> Iterator[Line]:
        """Where modules and classes set a name. That is at import, which no test covers."""
        for tree, statement in self._definitions(name):
            if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
                yield tree.path, statement.lineno

    def _misused(self, name: str) -> Iterator[Line]:
        """The methods of a name that look as if they lack a decorator."""
        for tree, statement in self._definitions(name):
            if any(decorators.missing(Site(self._case, tree, statement.lineno))):
                yield tree.path, statement.lineno

    def _find_definitions(self, name: str) -> list[tuple[Tree, ast.stmt]]:
        paths = [path for path in self._sources if name in self._case.text(path)]
        return [
            (tree, statement)
            for tree in map(self._tree, filter(self._parses, paths))
            for statement in map(tree.statement, tree.bindings(name))
            if isinstance(tree.parent(statement), ast.Module | ast.ClassDef)
        ]

    @functools.cached_property
    def _sources(self) -> list[str]:
        return list(filter(self._case.may_edit, self._case.sources))

    def edits(self, path: str, line: int, tier: int) -> Iterator[Reading]:
        site = Site(self._case, self._tree(path), line)
        for make in TIERS[tier]:
            yield from make(site)

    def idle(self, text: str, edits: Sequence[Edit]) -> int:
        tree = self._tree(edits[0].path)
        line = tree.line_at(edits[0].start)
        inner = tree.statement_at(line) or tree.statement_at(line - 1)
        around = [inner, *tree.ancestors(inner)] if inner else []
        if not (functions := [each for each in around if isinstance(each, FUNCTIONS)]):
            return 0
        # Only the function is parsed, since its file may be long.
        outermost = functions[-1]
        start, end = tree.offset(outermost.lineno), tree.offset((outermost.end_lineno or 0) + 1)
        code = tree.text[start:end]
        if text != tree.text:
            inside = [each for each in edits if start <= each.start <= end]
            moved = [replace(e, start=e.start - start, end=e.end - start) for e in inside]
            code = applied(code, moved)
        code, runtime = "if 1:\n" * code[:1].isspace() + code, self._case.failure.runtime
        if parser.problem(code, runtime):
            return 0
        parsed: list[Function] = find(parser.parse(code, runtime), FUNCTIONS)
        nodes = [node for function in parsed[:1] for node in ast.walk(function)]
        read = {
            each.id
            for each in nodes
            if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)
        }
        return len({bound_name(each) for each in nodes[1:]} - read - {None, "_", "self", "cls"})


def _has_default(function: ast.stmt, name: str) -> bool:
    assert isinstance(function, FUNCTIONS)
    named = [each.arg for each in find(function.args, ast.arg)]
    count = len(function.args.defaults) + len(function.args.kwonlyargs)
    return bool(count) and name in named[-count - bool(function.args.kwarg) :]
