"""Whether code that may have run before a failure writes to anything but its own new objects.

A replay starts from the state that the failed attempt left, so it misses a write that changes
nothing the second time, or whose condition no longer holds. Reading the code finds both.
"""

import ast
import itertools
import opcode
import os
import re
import types
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from reknit.languages.python.tree import (
    COMPREHENSIONS,
    FUNCTIONS,
    LOOPS,
    Function,
    Tree,
    first_line,
    method,
)
from reknit.records.evidence import shown
from reknit.subjects.step.snapshot import Spaces

CHANGES = re.compile(
    r"(append|extend|pop)(left)?|insert|remove|popitem|clear|sort|reverse|rotate|add|discard"
    r"|(\w+_)?update|setdefault|subtract|move_to_end|put|\w+_nowait|set|acquire|write(lines)?"
    r"|seek|truncate|send|fill|resize"
)
CHANGES_FIRST = re.compile(r"setattr|delattr|next|heap(push|pop|ify|replace)\w*|insort\w*|shuffle")
STARTS_WORK = ("create_task", "ensure_future", "Thread", "Timer", "submit")
LOOKS_UP = ("get", "setdefault", "getattr", "next", "globals", "vars", "min", "max")
MAKES = ("__init__", "__post_init__", "__new__")


class Code:
    """The project's files, as they were when the calls failed."""

    def __init__(
        self, texts: Mapping[str, str], spaces: Spaces, is_shared: Callable[[object], bool]
    ) -> None:
        self._is_shared = is_shared
        self._trees = {path: Tree(path, text, ast.parse(text)) for path, text in texts.items()}
        self._spaces = spaces
        self._globals = {os.path.realpath(each["__file__"]): each for each in spaces.values()}
        self._named: dict[str, list[tuple[Tree, Function]]] = {}
        for tree in self._trees.values():
            for function in _functions(tree):
                owner = tree.parent(function)
                makes = isinstance(owner, ast.ClassDef) and function.name in MAKES
                name = getattr(owner if makes else function, "name", "")
                self._named.setdefault(name, []).append((tree, function))

    def first_change(
        self, stack: list[types.TracebackType], iterators: Collection[str]
    ) -> str | None:
        """`iterators` names the variables that hold one from outside the call."""
        waiting = [self._begun(entry) for entry in stack]
        followed: set[str] = set()
        for tree, nodes, values in waiting:
            for node in nodes:
                if self._writes(tree, node, values):
                    line = getattr(node, "lineno", 1)
                    return f"run `{tree.lines[line - 1].strip()[:80]}` ({shown(tree.path)}:{line})"
                name = getattr(node, "id", None) or getattr(node, "attr", "")
                if name in iterators:
                    return f"used up part of `{name}`"
                is_theirs = isinstance(node, ast.Attribute) and self._is_library(tree, node.value)
                if name not in followed and not is_theirs:
                    followed.add(name)
                    waiting += [
                        (home, _inside(each), {}) for home, each in self._named.get(name, ())
                    ]
        return None

    def _begun(
        self, entry: types.TracebackType
    ) -> tuple[Tree, list[ast.AST], Mapping[str, object]]:
        """What may have been done in one frame of the stack, and its variables."""
        code = entry.tb_frame.f_code
        tree = self._trees[os.path.realpath(code.co_filename)]
        _, line, _, column = next(itertools.islice(code.co_positions(), entry.tb_lasti // 2, None))
        point = (line or entry.tb_lineno, 1 << 30 if column is None else column)
        nodes = [
            node
            for function in _functions(tree)
            if (function.name, first_line(function)) == (code.co_name, code.co_firstlineno)
            for node in _inside(function)
        ]
        around = [node for node in nodes if _start(node) < point <= _end(node)]
        # In a loop, later code has run too. So has the code that handles the exception.
        is_fetching = opcode.opname[code.co_code[entry.tb_lasti]] in ("FOR_ITER", "SEND")
        whole: list[ast.AST] = [
            node
            for node in around
            if isinstance(node, (*COMPREHENSIONS, ast.IfExp, ast.While))
            or (isinstance(node, LOOPS) and (is_fetching or point > _start(node.body[0])))
        ]
        for guard in (each for each in around if isinstance(each, ast.Try)):
            whole += [*guard.handlers, *guard.finalbody]
        done = {each for node in whole for each in ast.walk(node)}
        pending: set[ast.AST] = {node.func for node in around if isinstance(node, ast.Call)}
        for node in around:
            if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign):
                pending.update(getattr(node, "targets", None) or [vars(node)["target"]])
        begun = [
            each for each in nodes if each in done or (_end(each) < point and each not in pending)
        ]
        return tree, begun, entry.tb_frame.f_locals

    def _writes(self, tree: Tree, node: ast.AST, values: Mapping[str, object]) -> bool:
        return any(not self._is_new(tree, each, values) for each in self._targets(tree, node))

    def _targets(self, tree: Tree, node: ast.AST) -> Iterator[ast.AST]:
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            if isinstance(node, ast.Attribute | ast.Subscript):
                yield node.value
            elif isinstance(node, ast.Name) and tree.owner(node.id, node) is not tree.scope(node):
                yield tree.root
        elif isinstance(node, ast.Call):
            in_place = any(each.arg == "inplace" for each in node.keywords)
            if isinstance(node.func, ast.Attribute) and (
                CHANGES.fullmatch(node.func.attr) or in_place
            ):
                if not isinstance(self._global(tree, node.func.value), types.ModuleType):
                    yield node.func.value
            yield from node.args[: bool(CHANGES_FIRST.fullmatch(method(node)))]
            yield from [tree.root] * (method(node) in STARTS_WORK)

    def _is_new(self, tree: Tree, node: Any, values: Mapping[str, object], depth: int = 5) -> bool:
        """Whether an expression's value was made by the function that it is in."""
        if isinstance(node, ast.Call):
            if method(node) in LOOKS_UP or (method(node) in self._named and method(node).islower()):
                return isinstance(node.func, ast.Attribute) and self._is_new(
                    tree, node.func.value, values, depth
                )
            return True
        if isinstance(node, ast.Attribute | ast.Subscript | ast.Await):
            return self._is_new(tree, node.value, values, depth)
        if not isinstance(node, ast.Name):
            return not isinstance(node, ast.Module | ast.IfExp | ast.BoolOp)
        if node.id in values:
            return not self._is_shared(values[node.id])
        function, owner = tree.function(node), tree.owner(node.id, node)
        if (
            not depth
            or not function
            or (owner is not function and tree.function(owner) is not function)
        ):
            return False
        for binding in tree.bindings(node.id, node):
            holder = next(
                each for each in tree.ancestors(binding) if not isinstance(each, ast.Tuple)
            )
            sources = [getattr(holder, each, None) for each in ("value", "iter", "context_expr")]
            if isinstance(binding, ast.arg):
                if function.name not in MAKES or binding not in function.args.args[:1]:
                    return False
            elif not self._is_new(tree, next(filter(None, sources), tree.root), values, depth - 1):
                return False
        return True

    def _global(self, tree: Tree, node: ast.AST) -> object:
        is_global = isinstance(node, ast.Name) and tree.owner(node.id, node) is tree.root
        return self._globals.get(tree.path, {}).get(getattr(node, "id", "")) if is_global else None

    def _is_library(self, tree: Tree, node: ast.AST) -> bool:
        module = self._global(tree, node)
        return isinstance(module, types.ModuleType) and module.__name__ not in self._spaces


def _functions(tree: Tree) -> list[Function]:
    return [node for node in ast.walk(tree.root) if isinstance(node, FUNCTIONS)]


def _inside(function: Function) -> list[ast.AST]:
    return [node for statement in function.body for node in ast.walk(statement) if _end(node)[0]]


def _start(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _end(node: Any) -> tuple[int, int]:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)
