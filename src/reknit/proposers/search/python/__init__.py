"""The small edits that are searched in Python source.

An edit's support says how common a slip of its kind is. The tiers keep the common ones first.
"""

import ast
import functools
from collections.abc import Iterator, Sequence

from reknit.case import Case
from reknit.languages.python import parser
from reknit.languages.python.tree import FUNCTIONS, LOOPS, Tree, bound_name, dotted, find, tree_of
from reknit.proposers.search.python import (
    decorators,
    handlers,
    operators,
    statements,
    terms,
    values,
)
from reknit.proposers.search.python.site import Site
from reknit.records.repair import Edit, Reading
from reknit.seams import Line

CONDITION, DATA = 1.01, 0.9
LEAVING = (ast.Return, ast.Continue, ast.Break, ast.Raise)
TIERS = (
    (
        operators.swapped,
        operators.negated,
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
                yield from ((place, DATA) for place in self._constants.get(name, ()))
            if isinstance(node, ast.Attribute):
                yield from ((place, CONDITION) for place in self._misused.get(name, ()))

    def guarded(self, path: str, line: int) -> int | None:
        statement = self._tree(path).statement_at(line)
        return statement.body[0].lineno if isinstance(statement, (ast.If, *LOOPS)) else None

    @functools.cached_property
    def _constants(self) -> dict[str, list[Line]]:
        """Where modules and classes set their names. That is at import, which no test covers."""
        found: dict[str, list[Line]] = {}
        for path in filter(self._case.may_edit, self._case.sources):
            if self._parses(path):
                root = self._tree(path).root
                for body in (root.body, *(each.body for each in find(root, ast.ClassDef))):
                    for each in body:
                        if isinstance(each, ast.Assign | ast.AnnAssign) and each.value:
                            name = dotted(
                                each.targets[0] if isinstance(each, ast.Assign) else each.target
                            )
                            found.setdefault(name, []).append((path, each.lineno))
        return found

    @functools.cached_property
    def _misused(self) -> dict[str, list[Line]]:
        """The methods that look as if they lack a decorator."""
        found: dict[str, list[Line]] = {}
        for path in filter(self._case.may_edit, self._case.sources):
            for each in find(self._tree(path).root, FUNCTIONS) if self._parses(path) else ():
                if any(decorators.missing(Site(self._case, self._tree(path), each.lineno))):
                    found.setdefault(bound_name(each) or "", []).append((path, each.lineno))
        return found

    def edits(self, path: str, line: int, tier: int) -> Iterator[Reading]:
        site = Site(self._case, self._tree(path), line)
        for make in TIERS[tier]:
            yield from make(site)

    def idle(self, text: str, edits: Sequence[Edit]) -> int:
        if parser.problem(text, self._case.failure.runtime):
            return 0
        line = text.count("\n", 0, edits[0].start) + 1
        root = parser.parse(text, self._case.failure.runtime)
        functions = [
            each
            for each in ast.walk(root)
            if isinstance(each, FUNCTIONS) and each.lineno <= line <= (each.end_lineno or 0) + 1
        ]
        nodes = list(ast.walk(functions[0])) if functions else []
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
