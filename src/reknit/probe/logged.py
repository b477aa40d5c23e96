"""A `main` that prints the traceback of what it caught, and then returns a failing status."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType, ModuleType
    from typing import Any


def hear(traceback: "ModuleType", heard: "Callable[[BaseException, str], None]") -> None:
    """`heard` gets the error, and the status as the source has it."""

    def init(made: object, *given: "Any", **named: "Any") -> None:
        error = sys.exc_info()[1]
        is_printed = error is (given[1] if given[1:] else named.get("exc_value"))
        if error is not None and is_printed and error.__traceback__:
            if status := _status(error.__traceback__.tb_frame, traceback.linecache):
                heard(error, status)
        original(made, *given, **named)

    original = traceback.TracebackException.__init__
    traceback.TracebackException.__init__ = init


def _status(handler: "FrameType", linecache: "Any") -> str:
    """What the rest of the handler returns, if that is a status on its way to `exit`."""
    caller = handler.f_back
    if not caller or not os.path.isfile(handler.f_code.co_filename):
        return ""
    calling = linecache.getline(caller.f_code.co_filename, caller.f_lineno)
    if caller.f_code.co_name != "<module>" and "exit(" not in calling.lower():
        return ""
    lines = linecache.getlines(handler.f_code.co_filename)[handler.f_lineno - 1 :]
    indent = lines[0][: -len(lines[0].lstrip())] if lines else ""
    for line in filter(str.strip, lines):
        if not line.startswith(indent):
            break
        if line.startswith(f"{indent}return "):
            status = str(line.partition("#")[0].split()[-1])
            is_status = status.isdigit() or status.rpartition(".")[2].isupper()
            return status if is_status and status != "0" else ""
    return ""
