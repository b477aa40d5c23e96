"""`EXEC`, `RESULT` and `EXCEPTION`. Threads that give orders at once each have their own."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator
from types import ModuleType
from typing import Any


class Variables:
    EXEC: Any = None  # code to run
    RESULT: Any = None  # what the call returns
    EXCEPTION: Any = None  # what it raises instead


_by_thread = {0: Variables()}  # the first serves while no order is open


@contextlib.contextmanager
def of_this_thread() -> Iterator[Variables]:
    thread = threading.get_ident()
    is_nested = thread in _by_thread
    try:
        yield _by_thread.setdefault(thread, Variables())
    finally:
        if not is_nested:
            del _by_thread[thread]


def _current() -> Variables:
    """A thread with no order of its own is taken to work for the latest."""
    return _by_thread.get(threading.get_ident()) or [*_by_thread.values()][-1]


def _variable(name: str) -> property:
    return property(
        lambda _: getattr(_current(), name), lambda _, value: setattr(_current(), name, value)
    )


class Module(ModuleType):
    EXEC, RESULT, EXCEPTION = _variable("EXEC"), _variable("RESULT"), _variable("EXCEPTION")
