"""`pdb`, with the probe's own frames out of sight, and a way to stop that needs no tracing."""

from __future__ import annotations

import os
import pdb
import sys
from collections.abc import Iterator
from types import FrameType, TracebackType
from typing import Any

from ..capture import HERE, Capture

is_library = Capture([]).is_library


def callers(frame: FrameType | None) -> Iterator[FrameType]:
    """A frame and those above it."""
    while frame:
        yield frame
        frame = frame.f_back


def is_hidden(frame: FrameType) -> bool:
    """The probe's own, or a library's at work for the probe."""
    for each in callers(frame):
        path = each.f_code.co_filename
        if path.startswith(HERE + os.sep):
            return True
        is_frozen = path.startswith("<frozen")
        if not is_frozen and (path[:1] == "<" or not is_library(path) or "-packages" in path):
            return False
    return False


def source_file(name: str) -> str | None:
    """The file of a loaded module, by the end of its path."""
    files = (
        getattr(module, "__dict__", {}).get("__file__") for module in sys.modules.copy().values()
    )
    paths = sorted((os.path.abspath(each) for each in files if type(each) is str), key=is_library)
    wanted = os.path.realpath(name), os.sep + name
    return next(
        (p for p in paths if os.path.realpath(p) == wanted[0] or p.endswith(wanted[1])), None
    )


class Debugger(pdb.Pdb):
    def __init__(self, readrc: bool) -> None:
        super().__init__(nosigint=True, readrc=readrc)
        self.is_tracing = False
        self._displaced: tuple[Any, list[tuple[FrameType, Any]]] = (None, [])
        self.reset()

    def stop(self, frame: FrameType, trace: TracebackType | None = None) -> None:
        """Stop at once, in a frame that is in the middle of a call."""
        self._take_over(frame)
        self.reset()
        self.botframe = [*callers(frame)][-1]
        self.interaction(frame, trace)
        if self.is_tracing:
            self._trace(frame)

    def post_mortem(self, trace: TracebackType | None) -> None:
        self.release()
        if self.get_stack(None, trace)[0]:
            self.reset()
            self.interaction(None, trace)
            self.release()

    def run_to_breakpoints(self) -> None:
        frame = sys._getframe()
        self._take_over(frame)
        self.reset()
        self.botframe = [*callers(frame)][-1]
        self.set_continue()
        if self.is_tracing:
            self._trace(frame)

    def set_trace(self, frame: FrameType | None = None) -> None:
        frame = frame or sys._getframe(1)
        self._take_over(frame)
        super().set_trace(frame)

    def set_continue(self) -> None:
        super().set_continue()
        if not self.breaks:
            self.release()

    def release(self) -> None:
        """Give tracing back to whatever had it, such as a coverage tool."""
        if self.is_tracing:
            self.is_tracing = False
            (tracer, frames), self._displaced = self._displaced, (None, [])
            for frame, local in frames:
                frame.f_trace = local
            sys.settrace(tracer)

    def _take_over(self, frame: FrameType) -> None:
        tracer = sys.gettrace()
        sys.settrace(None)
        if tracer and tracer != self.trace_dispatch:
            self._displaced = tracer, [(each, each.f_trace) for each in callers(frame)]
        self.is_tracing = True

    def _trace(self, frame: FrameType) -> None:
        for each in callers(frame):
            each.f_trace = self.trace_dispatch
        sys.settrace(self.trace_dispatch)

    def trace_dispatch(self, frame: FrameType, event: str, arg: Any) -> Any:
        following = super().trace_dispatch(frame, event, arg) if self.is_tracing else None
        return following if self.is_tracing else None

    def stop_here(self, frame: FrameType) -> bool:
        return super().stop_here(frame) and not is_hidden(frame)

    def get_stack(
        self, f: FrameType | None, t: TracebackType | None
    ) -> tuple[list[tuple[FrameType, int]], int]:
        """A live stop starts in its own frame, and a crash in the last that is no library's."""
        stack = [entry for entry in super().get_stack(f, t)[0] if not is_hidden(entry[0])]
        if f:
            live = set(callers(f))
            return stack, max(0, sum(frame in live for frame, _ in stack) - 1)
        own = [n for n, (frame, _) in enumerate(stack) if not is_library(frame.f_code.co_filename)]
        return stack, own[-1] if own else len(stack) - 1

    def lookupmodule(self, filename: str) -> str | None:
        return source_file(filename) or super().lookupmodule(filename)

    def canonic(self, filename: str) -> str:
        """Reknit names files by their real paths."""
        if filename not in self.fncache:
            self.fncache[filename] = filename if filename[:1] == "<" else os.path.realpath(filename)
        return self.fncache[filename]
