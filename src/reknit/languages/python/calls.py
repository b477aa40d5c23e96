"""Calls, and the signatures that they must fit."""

import ast

from reknit.languages.python.tree import Tree, position
from reknit.records.evidence import Value
from reknit.records.repair import Edit


def call_of(tree: Tree, function: ast.AST | None) -> ast.Call | None:
    holder = function and tree.parent(function)
    return holder if isinstance(holder, ast.Call) and holder.func is function else None


def option(call: ast.Call, name: str) -> ast.expr | None:
    return next((each.value for each in call.keywords if each.arg == name), None)


def signature(value: Value | None) -> ast.arguments | None:
    if not value or not value.signature:
        return None
    try:
        function = ast.parse(f"def _{value.signature}: ...").body[0]
    except SyntaxError:
        return None
    return function.args if isinstance(function, ast.FunctionDef) else None


def positional(wanted: ast.arguments | None) -> list[str]:
    return [each.arg for each in (*wanted.posonlyargs, *wanted.args)] if wanted else []


def accepts(value: Value, call: ast.Call | None) -> bool:
    """Whether a member can be used as the missing one is. What is not known can."""
    if not call:
        return True
    wanted = signature(value)
    if not wanted or any(isinstance(each, ast.Starred) for each in call.args):
        return value.callable
    order = positional(wanted)
    keywords = {each.arg for each in call.keywords}
    known = {*order, *(each.arg for each in wanted.kwonlyargs), None}
    required = order[len(call.args) : len(order) - len(wanted.defaults)]
    fits_count = bool(wanted.vararg) or len(call.args) <= len(order)
    return fits_count and set(required) <= keywords and (bool(wanted.kwarg) or keywords <= known)


def in_brackets(tree: Tree, call: ast.Call, pair: str) -> tuple[Edit, ...]:
    """All of a call's arguments as one."""
    return tree.wrap(call.args[0], pair[0])[0], tree.wrap(call.args[-1], "", pair[1])[1]


def appended(tree: Tree, call: ast.Call, argument: str) -> Edit:
    """One more argument at the end of a call, on a line of its own if the others are."""
    given = [*call.args, *call.keywords]
    if not given:
        return tree.splice(tree.span(call)[1] - 1, tree.span(call)[1] - 1, argument)
    last = max(given, key=position)
    start, end = tree.span(last)
    lead = tree.text[tree.offset(position(last)[0]) : start]
    return tree.splice(end, end, f",\n{lead}{argument}" if lead.isspace() else f", {argument}")
