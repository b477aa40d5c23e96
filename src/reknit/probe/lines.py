"""See which of a few lines run. For trials only: a real run is never traced."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any


def watch(lines: "list[tuple[str, int]]", seen: "Callable[[tuple[str, int]], None]") -> None:
    pending = set(lines)
    paths: dict[str, str] = {}
    held: dict[CodeType, set[tuple[str, int]]] = {}

    def on_call(frame: "FrameType", event: str, argument: object) -> "Any":
        code = frame.f_code
        if code.co_filename not in paths:
            path = os.path.realpath(code.co_filename)
            paths[code.co_filename] = path if any(path == file for file, _ in lines) else ""
        path = paths[code.co_filename]
        if not path:
            return None
        if code not in held:
            held[code] = {(path, line) for line in _lines_of(code)}
        return None if pending.isdisjoint(held[code]) else on_line

    def on_line(frame: "FrameType", event: str, argument: object) -> "Any":
        line = (paths[frame.f_code.co_filename], frame.f_lineno)
        if event == "line" and line in pending:
            pending.discard(line)
            seen(line)
            # Tracing is slow, so it ends as soon as it has nothing more to learn.
            if pending.isdisjoint(held[frame.f_code]):
                frame.f_trace_lines = False
            if not pending:
                sys.settrace(None)
        return on_line

    def start_thread(function: "Callable[..., object]", *rest: "Any", **options: "Any") -> "Any":
        def traced(*arguments: object, **keywords: object) -> object:
            sys.settrace(on_call if pending else None)
            return function(*arguments, **keywords)

        return start(traced, *rest, **options)

    # `threading` takes its starter from `_thread` when it is first imported.
    low_level = vars(__import__("_thread"))
    name = "start_joinable_thread" if "start_joinable_thread" in low_level else "start_new_thread"
    start, low_level[name] = low_level[name], start_thread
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
