"""The values in a failing statement, worked out again without running the program's code."""

from __future__ import annotations

import ast
import functools
import inspect
import linecache
import operator
import types
from collections.abc import Iterator
from typing import Any

from . import excerpts
from .views import container, is_a, variables

MAX_OPERANDS = 60
MAX_STRING = 100_000
PRIMITIVES = (int, float, str, bytes, bool, type(None))
ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
PURE_METHODS = ("split", "strip", "rstrip", "lstrip", "lower", "upper", "partition")
# Reading through these runs no Python code.
NATIVE_FIELDS = (types.MemberDescriptorType, types.GetSetDescriptorType, types.FunctionType)
NATIVE_METHODS = (types.MethodDescriptorType, types.ClassMethodDescriptorType)


class Unknown(Exception):
    pass


def operands(frame: types.FrameType, line: int) -> Iterator[tuple[str, Any]]:
    """Each part of the statement at `line` whose value is known, with its source text."""
    lines = linecache.getlines(frame.f_code.co_filename)
    for node, value in _evaluated(frame, line).items():
        if node.lineno == node.end_lineno and not isinstance(node, ast.Constant):
            yield (
                lines[node.lineno - 1].encode()[node.col_offset : node.end_col_offset].decode(),
                value,
            )


def absent_attributes(frame: types.FrameType, line: int) -> Iterator[tuple[Any, str]]:
    values = _evaluated(frame, line)
    for node in _expressions(frame, line):
        if isinstance(node, ast.Attribute) and node.value in values:
            if inspect.getattr_static(values[node.value], node.attr, Unknown) is Unknown:
                yield values[node.value], node.attr


def _expressions(frame: types.FrameType, line: int) -> list[ast.expr]:
    parts = _parts_at(_parsed_around(frame.f_code.co_filename, line), line)
    nodes = [node for part in parts for node in ast.walk(part) if isinstance(node, ast.expr)]
    return nodes[: MAX_OPERANDS * 4]


def _evaluated(frame: types.FrameType, line: int) -> dict[ast.expr, Any]:
    scope = {**frame.f_builtins, **variables(frame)}
    values = {}
    for node in _expressions(frame, line):
        try:
            values[node] = evaluate(node, scope)
        except Exception:
            continue
    return values


def _parsed_around(path: str, line: int) -> ast.AST:
    lines = linecache.getlines(path)
    text, offset = "".join(lines), sum(map(len, lines[: line - 1]))
    start, end = excerpts.around(text, offset, offset)
    return _tree(excerpts.in_place(text, start, text[start:end]))


@functools.lru_cache(maxsize=16)  # by text, since a running program's source may be repaired
def _tree(text: str) -> ast.AST:
    return ast.parse(text.lstrip("\ufeff"))


def _parts_at(tree: ast.AST, line: int) -> list[ast.AST]:
    """The expressions of the innermost statement at `line`, without the statements inside it."""
    for child in ast.iter_child_nodes(tree):
        start, end = getattr(child, "lineno", 0), getattr(child, "end_lineno", line)
        if hasattr(child, "body") or isinstance(child, ast.stmt):
            holds = not isinstance(child, ast.expr) and start <= line <= end
            if holds and (parts := _parts_at(child, line)):
                return parts
    if not isinstance(tree, ast.stmt):
        return []
    return [child for child in ast.iter_child_nodes(tree) if not isinstance(child, ast.stmt)]


def evaluate(node: ast.AST, scope: dict[str, Any]) -> Any:
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name):
        return scope[node.id]
    if isinstance(node, ast.Attribute):
        return attribute(evaluate(node.value, scope), node.attr)
    if isinstance(node, ast.Subscript):
        return _item(evaluate(node.value, scope), _primitive(node.slice, scope))
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -_primitive(node.operand, scope)
    if isinstance(node, ast.BinOp):
        left, right = _primitive(node.left, scope), _primitive(node.right, scope)
        numbers = all(type(side) in (int, float) and abs(side) < 1e30 for side in (left, right))
        if numbers or isinstance(node.op, ast.Add):
            return ARITHMETIC[type(node.op)](left, right)
    if isinstance(node, ast.Call) and not node.keywords:
        function = evaluate(node.func, scope)
        if function is len:
            sized = evaluate(node.args[0], scope)
            return len(sized) if type(sized) is str else container(sized).__len__(sized)
        is_method = isinstance(node.func, ast.Attribute) and node.func.attr in PURE_METHODS
        if is_method and is_a(function, types.BuiltinMethodType):
            _checked(function.__self__)
        elif not any(function is pure for pure in (int, float, str, abs)):
            raise Unknown
        return function(*[_primitive(argument, scope) for argument in node.args])
    raise Unknown


def _primitive(node: ast.AST, scope: dict[str, Any]) -> Any:
    return _checked(evaluate(node, scope))


def _checked(value: Any) -> Any:
    if type(value) not in PRIMITIVES or (type(value) in (str, bytes) and len(value) > MAX_STRING):
        raise Unknown
    return value


def _item(value: Any, key: Any) -> Any:
    if not is_a(value, dict):
        return (container(value) or type(_checked(value))).__getitem__(value, key)
    if not dict.__contains__(value, key):  # a `defaultdict` would grow
        raise Unknown
    return dict.get(value, key)


def attribute(value: Any, name: str) -> Any:
    found = inspect.getattr_static(value, name)
    if is_a(value, types.ModuleType):
        return found
    if is_a(found, staticmethod):
        return found.__func__
    if is_a(found, classmethod):
        return types.MethodType(found.__func__, value)
    on_class = inspect.getattr_static(type(value), name, None) is found
    tuple_field = type(found).__name__ == "_tuplegetter"
    if on_class and (is_a(found, NATIVE_FIELDS + NATIVE_METHODS) or tuple_field):
        return found.__get__(value, type(value))
    if on_class and hasattr(type(found), "__get__"):
        raise Unknown
    return found
