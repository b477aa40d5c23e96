"""Run code as if it stood in a frame, so that what it assigns to a function's locals sticks."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Mapping
from types import CodeType, FrameType
from typing import Any

from ..runners.swap import nested


class Scope(dict):  # type: ignore[type-arg]
    """A function's locals over its globals. As `exec`'s globals, comprehensions see both."""

    def __init__(self, frame: FrameType) -> None:
        # The interpreter looks for these in the dictionary itself.
        special = {name: value for name, value in frame.f_globals.items() if name[:2] == "__"}
        super().__init__({**special, **frame.f_locals})
        self.outer = frame.f_globals

    def __missing__(self, name: str) -> Any:
        return self.outer[name]


def globals_of(frame: FrameType) -> dict[str, Any]:
    names: Any = frame.f_globals
    return names.outer if isinstance(names, Scope) else frame.f_globals


def run(code: CodeType, frame: FrameType, binds_globals: bool = False) -> Any:
    if not _is_function(frame.f_code):
        return eval(code, globals_of(frame) if binds_globals else frame.f_globals, frame.f_locals)
    scope = Scope(frame)
    # The body of a class looks for globals in the dictionary itself.
    in_classes = {
        name for each in nested(code)[1:] if not _is_function(each) for name in each.co_names
    }
    outer = globals_of(frame)
    scope.update({name: outer[name] for name in in_classes - scope.keys() if name in outer})
    before = dict(scope)
    try:
        return eval(code, outer if binds_globals else scope, scope)
    finally:
        changed = [name for name in scope if before.get(name, scope) is not scope[name]]
        assign(frame, {name: scope[name] for name in changed if name[:2] != "__"})


def assign(frame: FrameType, values: Mapping[str, object]) -> None:
    frame.f_locals.update(values)
    commit(frame)


def commit(frame: FrameType) -> None:
    """Before Python 3.13, `f_locals` is a copy, and the next look at it would undo a change."""
    if sys.version_info < (3, 13) and _is_function(frame.f_code):
        import ctypes

        ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(frame), ctypes.c_int(0))
        frame.f_locals  # noqa: B018  (that call works only once after each look)


def _is_function(code: CodeType) -> bool:
    return bool(code.co_flags & inspect.CO_OPTIMIZED)
