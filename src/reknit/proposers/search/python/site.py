"""One statement under suspicion, and what is at hand to edit it with."""

import ast
import functools
from typing import TypeVar

from reknit.case import Case
from reknit.languages.python.tree import COMPREHENSIONS, FUNCTIONS, Tree, find, literal, position
from reknit.records.repair import Edit, Reading

N = TypeVar("N", bound=ast.AST)

MAX_VARIABLES = 10


class Site:
    def __init__(self, case: Case, tree: Tree, line: int) -> None:
        self.case, self.tree = case, tree
        statement = tree.statement_at(line)
        assert statement
        self.statement = statement
        self.body = tree.body_of(statement)

    @functools.cached_property
    def _nodes(self) -> list[ast.AST]:
        """Those on the statement's own lines, which a one-line `if` shares with its body."""
        statement = self.statement
        if isinstance(statement, FUNCTIONS):
            roots: list[ast.AST] = [
                *statement.args.defaults,
                *filter(None, statement.args.kw_defaults),
            ]
            roots += [each for each in statement.body if each.lineno == statement.lineno]
        else:
            children = ast.iter_child_nodes(statement)
            roots = [
                each
                for each in children
                if not isinstance(each, ast.stmt | ast.ExceptHandler)
                or position(each)[0] == statement.lineno
            ]
            roots = [each for each in roots if each is not getattr(statement, "annotation", None)]
        return [statement, *(node for root in roots for node in ast.walk(root))]

    def nodes(self, kind: type[N] | tuple[type[N], ...]) -> list[N]:
        return [node for node in self._nodes if isinstance(node, kind)]

    def values(self) -> list[ast.expr]:
        """The expressions that are read for their value."""
        return [
            node
            for node in self.nodes(ast.expr)
            if isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            and not isinstance(node, ast.Slice | ast.Starred | ast.FormattedValue)
            and not isinstance(self.tree.parent(node), ast.JoinedStr | ast.Expr)
            and getattr(self.tree.parent(node), "func", None) is not node
        ]

    def variables(self, node: ast.AST) -> list[str]:
        """The function's own that have a value by then, latest first."""
        around = set(self.tree.ancestors(node))
        found = []
        for each in self._bindings:
            scope = self.tree.scope(each)
            is_passing = isinstance(scope, (*COMPREHENSIONS, ast.Lambda))
            if scope in around and (
                is_passing
                or position(each) < position(self.statement)
                or (position(each) < position(node) and not isinstance(self.statement, ast.Assign))
            ):
                found.append(each.arg if isinstance(each, ast.arg) else getattr(each, "id", ""))
        return [name for name in dict.fromkeys(found[::-1]) if name not in ("self", "cls", "_")][
            :MAX_VARIABLES
        ]

    @functools.cached_property
    def _bindings(self) -> list[ast.AST]:
        outermost = [
            each for each in self.tree.ancestors(self.statement) if isinstance(each, FUNCTIONS)
        ]
        nodes = find(outermost[-1] if outermost else self.statement, (ast.Name, ast.arg))
        return [each for each in nodes if not isinstance(getattr(each, "ctx", None), ast.Load)]

    @functools.cached_property
    def constants(self) -> list[object]:
        """Those of the function around it."""
        root = self.body if isinstance(self.body, FUNCTIONS) else self.statement
        nodes = [
            each
            for each in find(root, ast.Constant)
            if not isinstance(self.tree.parent(each), ast.Expr)
        ]
        return list(dict.fromkeys(map(literal, nodes)))

    def replaced(self, node: ast.AST, text: str, support: float) -> Reading:
        old = self.tree.source(node)
        return self.edited(
            f"`{_short(text)}` for `{_short(old)}`", support, self.tree.replace(node, text)
        )

    def operand(self, node: ast.AST, text: str, support: float) -> Reading:
        """As `replaced`, where the new text has an operator and so may need brackets."""
        holder = self.tree.parent(node)
        is_sum = (
            isinstance(holder, ast.BinOp) and isinstance(holder.op, ast.Add) and " if " not in text
        )
        binds = isinstance(holder, ast.BinOp | ast.UnaryOp | ast.Attribute) or (
            isinstance(holder, ast.Subscript) and holder.value is node
        )
        start, end = self.tree.span(node)
        has_brackets = self.tree.text[start - 1 : start] + self.tree.text[end : end + 1] == "()"
        return self.replaced(
            node, f"({text})" if binds and not is_sum and not has_brackets else text, support
        )

    def edited(self, what: str, support: float, *edits: Edit) -> Reading:
        return Reading(f"the tests call for {what}", support, edits)


def _short(code: str) -> str:
    code = " ".join(code.split())
    return code if len(code) <= 50 else code[:47] + "..."
