"""Fail a test that is in a loop which cannot end. One that is only slow is left to run."""

from __future__ import annotations

import atexit
import functools
import signal
import types
from typing import Any

FIRST_LOOK, NEXT_LOOK = 0.25, 0.005  # seconds of processor time: a test that waits is not woken
CONSTANT = (int, float, str, bool, type(None))
PURE = {"len", "abs", "min", "max", "int", "float", "str", "round", "append", "divmod"}

ended = 0


class EndlessLoop(BaseException):
    """Not an Exception, so that the code under test does not catch it."""


def watch(seconds: float = FIRST_LOOK) -> None:
    last = None

    def look(_: int, frame: types.FrameType | None) -> None:
        nonlocal last
        global ended
        has_stayed, last = last == id(frame), id(frame)
        if frame and has_stayed and (names := _unchanging(frame)):
            ended += 1
            watch(NEXT_LOOK)  # other tests will meet the same loop
            raise EndlessLoop(f"nothing in this loop changes {' or '.join(names)}")

    try:
        signal.signal(signal.SIGVTALRM, look)
    except ValueError:  # the tests do not run in the main thread
        return
    signal.siginterrupt(signal.SIGVTALRM, False)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    # Python drops its handlers as it exits, and the signal would then kill it.
    atexit.register(signal.setitimer, signal.ITIMER_VIRTUAL, 0)


def _unchanging(frame: types.FrameType) -> list[str]:
    code = frame.f_code
    for test, names in _closed_loops(code.co_filename, frame.f_lineno):
        if set(names) <= set(code.co_varnames) - set(code.co_cellvars):
            values = {name: frame.f_locals.get(name, frame) for name in names}
            if all(type(each) in CONSTANT for each in values.values()) and eval(test, values):
                return names
    return []


@functools.cache
def _closed_loops(path: str, line: int | None) -> list[tuple[types.CodeType, list[str]]]:
    """The condition, and its variables, of each loop round the line that has no other way out."""
    import ast

    plain = (ast.Name, ast.Constant, ast.Compare, ast.BoolOp, ast.UnaryOp)
    exits = (ast.Break, ast.Return, ast.Raise, ast.Assert, ast.Yield, ast.YieldFrom, ast.Await)
    found = []
    for loop in _loops(path):
        if not loop.lineno <= (line or 0) <= loop.body[-1].end_lineno:
            continue
        inside = list(ast.walk(loop))
        parts = [each for each in ast.walk(loop.test) if isinstance(each, ast.expr)]
        names = sorted({each.id for each in parts if isinstance(each, ast.Name)})
        written = {
            each.id
            for each in inside
            if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Load)
        }
        called = {
            getattr(each.func, "id", None) or getattr(each.func, "attr", None)
            for each in inside
            if isinstance(each, ast.Call)
        }
        is_closed = called <= PURE and not any(isinstance(each, exits) for each in inside)
        if is_closed and written.isdisjoint(names) and all(isinstance(e, plain) for e in parts):
            found.append((compile(ast.Expression(loop.test), path, "eval"), names))
    return [(test, names) for test, names in found if names]


@functools.cache
def _loops(path: str) -> list[Any]:
    import ast
    import linecache

    source = "".join(linecache.getlines(path)) if "/lib/python3" not in path else ""
    try:
        tree = ast.parse(source if "while" in source else "")
    except (SyntaxError, RecursionError):  # a template, or a test of deep recursion
        return []
    return [each for each in ast.walk(tree) if isinstance(each, ast.While)]
