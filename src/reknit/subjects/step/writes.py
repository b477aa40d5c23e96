"""Whether code that may have run before a failure writes to anything but its own new objects.

A replay starts from the state that the failed attempt left, so it misses a write that changes
nothing the second time, or whose condition no longer holds. Reading the code finds both.
"""

import ast
import itertools
import opcode
import os
import re
import sys
import tokenize
import types
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any

from reknit.languages.python.tree import (
    COMPREHENSIONS,
    FUNCTIONS,
    LOOPS,
    Tree,
    called,
    find,
    first_line,
    method,
)
from reknit.records.evidence import shown
from reknit.subjects.step import gist, swap
from reknit.subjects.step.call import Call
from reknit.subjects.step.owning import MAKES, Scope
from reknit.subjects.step.pickling import Spaces
from reknit.subjects.step.watch import Ran, is_watched

CHANGES = re.compile(
    r"(append|extend|pop)(left)?|insert|remove|popitem|clear|sort|reverse|rotate|add|discard"
    r"|(\w+_)?update|setdefault|subtract|move_to_end|put|\w+_nowait|set|acquire|write(lines)?"
    r"|seek|truncate|send|fill|resize|__(set|del)(item|attr)__"
)
# These count even where they are not called, as in `map(seen.add, rows)`.
HANDED_ON = re.compile(r"append|pop|popleft|remove|clear|add|discard")
CHANGES_FIRST = re.compile(r"setattr|delattr|next|heap(push|pop|ify|replace)\w*|insort\w*|shuffle")
STARTS_WORK = ("create_task", "ensure_future", "Thread", "Timer", "submit")
# What these wait for is heard as another thread's or task's doing.
HANDS_OVER = re.compile(
    r"\b(to_thread|run_in_\w+|run_until_complete|gather|wait_for|(asyncio|anyio)\.run)$"
    r"|(?i:pool|executor)\.\w*map$"
)

Nodes = list[ast.AST]
Part = tuple[Scope, Nodes]


class Code:
    """The project's files, as they were when the calls failed, and the libraries' that ran."""

    def __init__(
        self, texts: Mapping[str, str], spaces: Spaces, is_shared: Callable[[object], bool]
    ) -> None:
        self._is_shared, self._spaces = is_shared, spaces
        self._trees = {
            path: Tree(path, text, swap.version(path, text).tree) for path, text in texts.items()
        }
        self._globals = {os.path.realpath(each["__file__"]): each for each in spaces.values()}
        self._named: dict[str, list[tuple[Tree, ast.AST]]] = {}
        for tree in self._trees.values():
            for function in find(tree.root, FUNCTIONS):
                owner = tree.parent(function)
                makes = isinstance(owner, ast.ClassDef) and getattr(function, "name", "") in MAKES
                name = getattr(owner if makes else function, "name", "")
                self._named.setdefault(name, []).append((tree, function))

    def first_change(
        self, call: Call, iterators: Collection[str], ran: Iterable[Ran] | None = None
    ) -> str | None:
        """`iterators` names the variables that hold one from outside the call.

        `ran` is what a replay called. Until there is one, only the failing stack is read.
        """
        waiting: list[Part] = []
        for entry in call.stack:
            for scope in self._stopped(entry):
                done, under_way = _progress(entry, _whole(scope)[1])
                if "gather" in map(method, under_way):
                    return "left other tasks running"
                waiting.append((scope, done))
        stopped = {scope.function for scope, _ in waiting}
        replayed = {each.function: each for place in ran or () for each in self._scopes(*place)}
        # No name shows a callback, a `with` block's methods or a library's insides.
        waiting += [_whole(scope) for each, scope in replayed.items() if each not in stopped]
        read = set(replayed) - stopped
        for scope, nodes in waiting:
            for node in nodes:
                if change := self._change(scope, node, call):
                    return change
                name = getattr(node, "id", None) or getattr(node, "attr", "")
                if name == "stdin" or (name in iterators and not scope.is_library):
                    return f"used up part of `{name}`"
                if ran is not None and not scope.is_library and not self._is_theirs(scope, node):
                    for tree, each in self._named.get(name, ()):
                        if each not in read:
                            read.add(each)
                            waiting.append(_whole(replayed.get(each) or self._own(tree, each, {})))
        return None

    def _change(self, scope: Scope, node: Any, call: Call) -> str | None:
        if call.change_anywhere and HANDS_OVER.search(called(node)):
            return f"waited for a thread or task that {call.change_anywhere}"
        if method(node) not in STARTS_WORK and all(map(scope.is_new, _targets(scope, node))):
            return None
        if scope.is_library and (_fills_a_cache(scope.tree, node) or _copies(scope.tree, node)):
            return None
        line = scope.tree.lines[node.lineno - 1].strip()
        return f"run `{line[:80]}` ({shown(scope.tree.path)}:{node.lineno})"

    def _scopes(self, module: str, file: str, name: str, line: int, seen: gist.New) -> list[Scope]:
        """The function that starts on a line. There may be several lambdas."""
        path = os.path.realpath(file)
        if path not in self._trees:
            if not (path.endswith(".py") and os.path.isfile(path)):
                return []
            with tokenize.open(path) as source:
                text = source.read()
            self._trees[path] = Tree(path, text, ast.parse(text))
        tree = self._trees[path]
        functions: list[Any] = find(tree.root, (*FUNCTIONS, ast.Lambda))
        space = getattr(sys.modules.get(module), "__dict__", {})
        return [
            self._own(tree, each, seen)
            if path in self._globals
            else Scope(tree, each, seen, space, is_library=True)
            for each in functions
            if (getattr(each, "name", "<lambda>"), first_line(each)) == (name, line)
        ]

    def _stopped(self, entry: types.TracebackType) -> list[Scope]:
        frame, code = entry.tb_frame, entry.tb_frame.f_code
        module = frame.f_globals.get("__name__", "")
        if module not in self._spaces and not is_watched(module):
            return []
        seen = gist.note_new({}, frame.f_locals, self._is_shared)
        return self._scopes(module, code.co_filename, code.co_name, code.co_firstlineno, seen)

    def _own(self, tree: Tree, function: ast.AST, seen: gist.New) -> Scope:
        return Scope(tree, function, seen, self._globals[tree.path], self._named)

    def _is_theirs(self, scope: Scope, node: ast.AST) -> bool:
        module = scope.module(node.value) if isinstance(node, ast.Attribute) else None
        return module is not None and module.__name__ not in self._spaces


def _targets(scope: Scope, node: ast.AST) -> Iterator[ast.AST]:
    """The expressions whose values a node changes."""
    tree = scope.tree
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        if isinstance(node, ast.Attribute | ast.Subscript):
            yield node.value
        elif isinstance(node, ast.Name) and tree.owner(node.id, node) is not tree.scope(node):
            yield tree.root
        if isinstance(tree.parent(node), ast.AugAssign):  # `+=` changes a list in place
            yield node
    elif isinstance(node, ast.Attribute) and HANDED_ON.fullmatch(node.attr):
        yield from [node.value] * (not scope.module(node.value))
    elif isinstance(node, ast.Call):
        in_place = any(each.arg == "inplace" for each in node.keywords)
        if isinstance(node.func, ast.Attribute) and (CHANGES.fullmatch(node.func.attr) or in_place):
            owner = node.func.value
            if getattr(owner, "id", "") in ("object", "dict", "list", "set"):
                yield from node.args[:1]
            elif not scope.module(owner):
                yield owner
        yield from node.args[: bool(CHANGES_FIRST.fullmatch(method(node)))]
        yield from (each.value for each in node.keywords if each.arg == "out")


def _fills_a_cache(tree: Tree, node: ast.AST) -> bool:
    """A library may keep what it has worked out. If it does so each time, a replay shows it."""
    statement = tree.parent(node)
    is_kept = isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Call | ast.Name)
    return bool(re.search(r"(?i)cache|memo" + r"|\b_" * is_kept, tree.source(node)))


def _copies(tree: Tree, node: ast.AST) -> bool:
    """As in `more = index.insert(0, name)`. One that worked in place would give None."""
    call = tree.parent(node) if isinstance(node, ast.Attribute) else node
    is_kept = call is not None and isinstance(tree.parent(call), ast.Assign)
    return is_kept and method(call) in ("append", "insert", "add", "remove", "sort", "update")


def _whole(scope: Scope) -> Part:
    body = vars(scope.function)["body"]
    parts = body if isinstance(body, list) else [body]
    return scope, [node for part in parts for node in ast.walk(part) if _end(node)[0]]


def _progress(entry: types.TracebackType, nodes: Nodes) -> tuple[Nodes, Nodes]:
    """Of a function's nodes, those that may have run when it failed, and those under way."""
    code = entry.tb_frame.f_code
    _, line, _, column = next(itertools.islice(code.co_positions(), entry.tb_lasti // 2, None))
    point = (line or entry.tb_lineno, 1 << 30 if column is None else column)
    around = [node for node in nodes if _start(node) < point <= _end(node)]
    # In a loop, later code has run too. So has the code that handles the exception.
    is_fetching = opcode.opname[code.co_code[entry.tb_lasti]] in ("FOR_ITER", "SEND")
    whole: Nodes = [
        node
        for node in around
        if isinstance(node, (*COMPREHENSIONS, ast.IfExp, ast.While))
        or (isinstance(node, LOOPS) and (is_fetching or point > _start(node.body[0])))
    ]
    for guard in (each for each in around if isinstance(each, ast.Try)):
        whole += [*guard.handlers, *guard.finalbody]
    done = {each for node in whole for each in ast.walk(node)}
    done.update(node for node in around if HANDS_OVER.search(called(node)))
    pending: set[ast.AST] = {node.func for node in around if isinstance(node, ast.Call)}
    for node in around:
        if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign):
            pending.update(getattr(node, "targets", None) or [vars(node)["target"]])
    done.update(each for each in nodes if _end(each) < point and each not in pending)
    return [each for each in nodes if each in done], around


def _start(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _end(node: Any) -> tuple[int, int]:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)
