"""A call that failed, with what had to be noted there and then."""

import contextlib
import functools
import inspect
import itertools
import os
import time
from collections.abc import Callable, Iterator
from types import SimpleNamespace, TracebackType
from typing import Any

from reknit.project import Project
from reknit.subjects.step import gist, heard, origin
from reknit.subjects.step.options import Options

WRAPPERS = "reknit.live.decorator"
MAX_PARTS = 5000
MAX_CHARACTERS = 250_000


class Call:
    """Make it in the thread or task that failed. Outside any step, `function` is None."""

    def __init__(
        self,
        function: Callable[..., Any] | None,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        error: Exception,
        started: float,
        options: Options,
        has_worked: bool = False,
    ) -> None:
        self.function, self.args, self.kwargs, self.error = function, args, kwargs, error
        self.options, self.has_worked = options, has_worked
        self.started, self.seconds = started, time.monotonic() - started
        self.change, self.change_anywhere, self.read = heard.since(started)
        self.followed: dict[str, str] = {}  # older texts that it ran on, where time does not tell
        self.was_replayed = False  # for evidence that it changed nothing
        self.stack = origin.stack(error)
        self.project = origin.project_of(self.stack) or Project.around(heard.STARTED_IN)
        self.is_deliberate = origin.is_deliberate(error)
        innermost = (self.own or self.stack)[-1].tb_frame
        self.name: str = getattr(function, "__qualname__", innermost.f_code.co_qualname)
        self.module: str = getattr(function, "__module__", innermost.f_globals.get("__name__", ""))

    @functools.cached_property
    def own(self) -> list[TracebackType]:
        """The project's part of the stack."""
        return [
            entry
            for entry in self.stack
            if origin.is_source(self.project, entry.tb_frame.f_code.co_filename)
        ]

    @property
    def paths(self) -> list[str]:
        files = (entry.tb_frame.f_code.co_filename for entry in self.own)
        return list(dict.fromkeys(map(os.path.realpath, dict.fromkeys(files))))

    @property
    def place(self) -> tuple[str, int]:
        entry = (self.own or self.stack)[-1]
        return entry.tb_frame.f_code.co_filename, entry.tb_lineno

    @functools.cached_property
    def fault(self) -> tuple[object, ...]:
        """The same for every call that fails in this way. No text of a request is in it."""
        code = (self.own or self.stack)[-1].tb_frame.f_code
        owner = type(self.error.obj).__name__ if isinstance(self.error, AttributeError) else None
        kind = type(self.error).__qualname__
        return self.module, self.name, self.place, code, kind, owner

    @functools.cached_property
    def values(self) -> gist.Locals:
        """Those that its frames had when it failed."""
        return gist.of_stack(self.own)

    @property
    def named_by_data(self) -> str | None:
        """The missing member, if the code looks it up by a name that it was given."""
        name = self.error.name if isinstance(self.error, AttributeError) else None
        codes = [entry.tb_frame.f_code for entry in self.stack]
        is_written = any(name in (*code.co_names, *code.co_consts) for code in codes)
        return None if is_written else name

    @property
    def arguments(self) -> dict[str, Any]:
        for follows in (True, False):  # a decorator inside may take others than it shows
            with contextlib.suppress(TypeError, ValueError):
                signature = inspect.signature(self.function or object, follow_wrapped=follows)
                bound = signature.bind(*self.args, **self.kwargs)
                bound.apply_defaults()
                return dict(bound.arguments)
        return {"args": self.args, **self.kwargs}

    @functools.cached_property
    def words(self) -> tuple[str, ...]:
        """The start of the arguments' first strings, which stand for a script's command line."""
        texts = [part for part in parts([self.args, self.kwargs]) if type(part) in (str, bytes)]
        return tuple(os.fsdecode(each[: MAX_CHARACTERS // len(texts)]) for each in texts)


def parts(value: object) -> Iterator[Any]:
    """What is in some containers and records, nearest first, up to a limit."""
    waiting = [value]
    for part in waiting:
        yield part
        inner: Any = ()
        room = MAX_PARTS - len(waiting)
        if isinstance(part, dict):
            inner = itertools.chain(*list(itertools.islice(part.items(), room)))
        elif isinstance(part, list | tuple):
            inner = part
        elif isinstance(part, SimpleNamespace) or hasattr(type(part), "__annotations__"):
            inner = [getattr(part, "__dict__", None)]
        waiting += itertools.islice(inner, room)
