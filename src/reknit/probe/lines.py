"""See which of a few lines run. For trials only: a real run is never traced."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

FREE_TOOL = 4  # of `sys.monitoring`, which keeps other numbers for debuggers and profilers


class _Unseen:
    def __init__(self, lines: "list[tuple[str, int]]", seen: "Callable[[tuple[str, int]], None]"):
        self.lines, self._seen = set(lines), seen
        self._paths: dict[str, str] = {}

    def path(self, name: str) -> str:
        if name not in self._paths:
            self._paths[name] = os.path.realpath(name)
        return self._paths[name]

    def ran(self, line: "tuple[str, int]") -> None:
        if line in self.lines:
            self.lines.discard(line)
            self._seen(line)


def watch(lines: "list[tuple[str, int]]", seen: "Callable[[tuple[str, int]], None]") -> None:
    (_monitor if hasattr(sys, "monitoring") else _trace)(_Unseen(lines, seen))


def _monitor(unseen: _Unseen) -> None:
    """From Python 3.12, each line can be heard once and then run at full speed."""
    monitoring = vars(sys)["monitoring"]

    def on_line(code: "CodeType", number: int) -> "Any":
        unseen.ran((unseen.path(code.co_filename), number))
        return monitoring.DISABLE

    monitoring.use_tool_id(FREE_TOOL, "reknit")
    monitoring.register_callback(FREE_TOOL, monitoring.events.LINE, on_line)
    monitoring.set_events(FREE_TOOL, monitoring.events.LINE)


def _trace(unseen: _Unseen) -> None:
    """Reading `f_code` calls every audit hook, so what runs often does without it."""
    files = {path for path, _ in unseen.lines}
    libraries: dict[int, object] = {}  # their globals, kept so that no id is used again
    tracers: dict[int, tuple[CodeType, set[int], Any]] = {}  # likewise

    def on_call(frame: "FrameType", event: str, argument: object) -> "Any":
        if id(frame.f_globals) in libraries:
            return None
        code = frame.f_code
        if id(code) not in tracers:
            path = unseen.path(code.co_filename)
            # A project's module may `exec` watched code in its own globals. A library's will not.
            is_library = "/lib/python" in path and path not in files
            if is_library and frame.f_globals.get("__file__") == code.co_filename:
                libraries[id(frame.f_globals)] = frame.f_globals
            numbers = {number for number in _lines_of(code) if (path, number) in unseen.lines}
            tracers[id(code)] = code, numbers, tracer(path, numbers)
        _, numbers, on_line = tracers[id(code)]
        return on_line if numbers else None

    def tracer(path: str, numbers: "set[int]") -> "Any":
        def on_line(frame: "FrameType", event: str, argument: object) -> "Any":
            if frame.f_lineno in numbers and event == "line":
                numbers.discard(frame.f_lineno)
                unseen.ran((path, frame.f_lineno))
                # Tracing is slow, so it ends as soon as it has nothing more to learn.
                frame.f_trace_lines = bool(numbers)
                if not unseen.lines:
                    sys.settrace(None)
            return on_line

        return on_line

    def start_thread(function: "Callable[..., object]", *rest: "Any", **options: "Any") -> "Any":
        def traced(*arguments: object, **keywords: object) -> object:
            sys.settrace(on_call if unseen.lines else None)
            return function(*arguments, **keywords)

        return start(traced, *rest, **options)

    # `threading` takes its starter from `_thread` when it is first imported.
    low_level = vars(__import__("_thread"))
    start, low_level["start_new_thread"] = low_level["start_new_thread"], start_thread
    if "threading" in sys.modules:
        sys.modules["threading"].settrace(on_call)
    sys.settrace(on_call)


def _lines_of(code: "CodeType") -> "set[int]":
    if hasattr(code, "co_lines"):
        return {line for _, _, line in code.co_lines() if line}
    line = code.co_firstlineno
    found = {line}
    for step in vars(type(code))["co_lnotab"].__get__(code)[1::2]:  # Python 3.9: signed bytes
        line += step - 256 if step > 127 else step
        found.add(line)
    return found
