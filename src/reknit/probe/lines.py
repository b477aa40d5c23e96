"""See which of a few lines run, at full speed. For trials only: a real run is never watched."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

FREE_TOOL = 4  # of `sys.monitoring`, which keeps other numbers for debuggers and profilers


def watch(lines: "list[tuple[str, int]]", seen: "Callable[[tuple[str, int]], None]") -> None:
    if hasattr(sys, "monitoring"):
        _monitor(set(lines), seen)
    else:
        from . import marks

        marks.install(lines, seen)


def _monitor(unseen: "set[tuple[str, int]]", seen: "Callable[[tuple[str, int]], None]") -> None:
    """From Python 3.12, each line can be heard once and then left alone."""
    monitoring = vars(sys)["monitoring"]
    paths: dict[str, str] = {}

    def on_line(code: "CodeType", number: int) -> "Any":
        if code.co_filename not in paths:
            paths[code.co_filename] = os.path.realpath(code.co_filename)
        if (line := (paths[code.co_filename], number)) in unseen:
            unseen.discard(line)
            seen(line)
        return monitoring.DISABLE

    monitoring.use_tool_id(FREE_TOOL, "reknit")
    monitoring.register_callback(FREE_TOOL, monitoring.events.LINE, on_line)
    monitoring.set_events(FREE_TOOL, monitoring.events.LINE)


def share(lines: "list[tuple[str, int]]") -> "dict[str, str]":
    """Variables by which a Python that starts afresh, as a pool's worker may, comes to `join`."""
    path = os.path.join(os.environ.get("TMPDIR", "/tmp"), f"reknit-lines-{os.getpid()}")
    _append(path, lines)
    site = os.path.join(os.path.dirname(__file__), "site")
    search = os.pathsep.join(filter(None, (site, os.environ.get("PYTHONPATH"))))
    return {"REKNIT_LINES": path, "PYTHONPATH": search}


def join(path: str) -> None:
    watch(entries(path)[0], lambda line: _append(path, line))


def entries(path: str) -> "list[Any]":
    """The lines to watch, and then each that a worker has run."""
    with open(path) as file:
        return [eval(line) for line in file]  # the probe wrote these itself


def _append(path: str, entry: object) -> None:
    with open(path, "a") as file:
        file.write(ascii(entry) + "\n")
