"""Describe a failure: the exception chain, the frames, and the values in the project's own."""

from __future__ import annotations

import inspect
import linecache
import os
import re
import sys
import types
from itertools import islice
from typing import Any

from . import operands, views
from .report import INHERITED, PASSWORDS

MAX_CHAIN = 5
MAX_FRAMES = 40
FRAMES_WITH_VALUES = 5
MAX_VARIABLES = 150
MAX_MESSAGE = 2000
MAX_CATALOG = 700
HERE = os.path.dirname(__file__)
STDLIB = os.path.dirname(os.__file__) + os.sep
DETAILS = ("name", "name_from", "filename", "errno", "code", "lineno", "offset", "msg")
REMOTE_FRAME = re.compile(r'^  File "(.+)", line (\d+), in (.+)$', re.MULTILINE)
MISSING_ATTRIBUTE = re.compile(r"'(\w+)' object has no attribute '(\w+)'")
MISSING_IMPORT = re.compile(r"cannot import name '(\w+)'")


class Capture:
    def __init__(self, editable: list[str]) -> None:
        self.editable = tuple(editable)

    def is_library(self, path: str) -> bool:
        installed = path.startswith((STDLIB, HERE, "<")) or "-packages" + os.sep in path
        return installed and not path.startswith(self.editable)

    def runtime(self) -> dict[str, Any]:
        files = {
            name: views.fields(module).get("__file__")
            for name, module in sys.modules.copy().items()
        }
        own = {
            name: file
            for name, file in files.items()
            if type(file) is str and not self.is_library(file)
        }
        changed = [pair for pair in os.environ.items() if pair not in INHERITED.items()]
        return {
            "executable": sys.executable,
            "version": tuple(sys.version_info[:3]),
            "search_path": [os.path.abspath(entry) for entry in sys.path if type(entry) is str],
            "homes": sorted({sys.prefix, sys.base_prefix, sys.exec_prefix, sys.base_exec_prefix}),
            "environment": [*changed, *(("password", each) for each in PASSWORDS)],
            "loaded": list(own.values()),
        }

    def stuck(self, innermost: types.FrameType) -> dict[str, Any]:
        places = []
        frame: types.FrameType | None = innermost
        while frame:
            places.append((frame, frame.f_lineno or frame.f_code.co_firstlineno, frame.f_lasti))
            frame = frame.f_back
        return {"type": "Timeout", "message": "", "frames": self.frames(places[::-1])}

    def raised(self, error: BaseException, depth: int = 1) -> dict[str, Any]:
        places = _places(error)
        if any(base.__name__ == "BaseExceptionGroup" for base in type(error).__mro__):
            return self.raised(inspect.getattr_static(error, "exceptions").__get__(error)[0], depth)
        kind = type(error)
        result: dict[str, Any] = {
            "type": kind.__name__,
            "module": str(kind.__module__),
            "families": [base.__name__ for base in kind.__mro__],
            "message": _message(error),
            "frames": self.frames(places),
            "details": _details(error),
        }
        result.update(_lacking(error, result))
        cause = error.__cause__ or error.__context__
        if cause is not None and type(cause).__name__.endswith("RemoteTraceback"):
            # A worker process sends its stack only as text.
            for path, line, function in REMOTE_FRAME.findall(str(cause))[-MAX_FRAMES:]:
                result["frames"].append(_place(path, int(line), function))
        elif cause is not None and depth < MAX_CHAIN:
            result["cause"] = self.raised(cause, depth + 1)
        if isinstance(error, SyntaxError) and error.filename and type(error.lineno) is int:
            result["frames"].append(_place(str(error.filename), error.lineno, "<module>"))
        return result

    def frames(self, places: list[tuple[types.FrameType, int, int]]) -> list[dict[str, Any]]:
        places = [place for place in places if not place[0].f_code.co_filename.startswith(HERE)]
        own = [place for place in places if not self.is_library(place[0].f_code.co_filename)]
        if len(places) > MAX_FRAMES:
            kept = {id(place) for place in own[:5] + own[-20:] + places[-15:]}
            places = [place for place in places if id(place) in kept]
        with_values = {id(place) for place in own[-FRAMES_WITH_VALUES:]}
        return [_frame(*place, id(place) in with_values) for place in places]


def _places(error: BaseException) -> list[tuple[types.FrameType, int, int]]:
    places = []
    trace = error.__traceback__
    while trace:
        places.append((trace.tb_frame, trace.tb_lineno or 1, trace.tb_lasti))
        trace = trace.tb_next
    return places


def _place(path: str, line: int, function: str) -> dict[str, Any]:
    try:
        code = linecache.getline(path, line).strip()[: views.MAX_TEXT]
    except (SyntaxError, UnicodeError):
        code = ""
    return {"path": path, "line": line, "function": function, "code": code}


def _frame(frame: types.FrameType, line: int, offset: int, with_values: bool) -> dict[str, Any]:
    code = frame.f_code
    result = _place(code.co_filename, line, code.co_name)
    result["module"] = str(frame.f_globals.get("__name__", ""))
    if hasattr(code, "co_positions") and offset >= 0:
        start, end, column, end_column = next(islice(code.co_positions(), offset // 2, None))
        result["span"] = None if column is None else (start, column, end, end_column)
    if with_values:
        scope = views.variables(frame)
        names = dict.fromkeys([*code.co_varnames, *code.co_names, *reversed(list(scope))])
        known = [name for name in names if name in scope and str(name)[:2] != "__"]
        known.sort(key=lambda name: name not in code.co_varnames and callable(scope[name]))
        result["unviewed"] = [str(name) for name in known[MAX_VARIABLES : MAX_VARIABLES * 100]]
        result["variables"] = {str(n): views.view(scope[n]) for n in known[:MAX_VARIABLES]}
        try:
            parts = islice(dict(operands.operands(frame, line)).items(), operands.MAX_OPERANDS)
            result["operands"] = {text: views.view(value, True) for text, value in parts}
        except (SyntaxError, ValueError, RecursionError):  # the file has changed, or is too deep
            pass
    return result


def _message(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return str(error.msg)
    kind = type(error)
    # The program's own `__str__` could do anything, and a built-in one calls each `__repr__`.
    writer = next(base for base in kind.__mro__ if "__str__" in vars(base))
    function = vars(writer)["__str__"]
    if isinstance(function, types.FunctionType):
        safe = Capture([]).is_library(function.__code__.co_filename)
    else:
        safe = all(type(part) in operands.PRIMITIVES for part in error.args)
        safe = safe or isinstance(error, (OSError, UnicodeError))
    try:
        if safe:
            return str(error)[:MAX_MESSAGE]
    except Exception:
        pass
    return ", ".join(each if type(each) is str else views.show(each) for each in error.args[:5])[
        :MAX_MESSAGE
    ]


def _details(error: BaseException) -> dict[str, str]:
    details = {}
    for name in DETAILS:
        try:
            value = operands.attribute(error, name)
        except Exception:
            continue
        if type(value) in (str, int) or str(type(value).__module__).startswith("pathlib"):
            details[name] = str(value)[:MAX_MESSAGE]
    if isinstance(error, OSError) and "filename" in details:
        try:
            details["path"] = os.path.abspath(details["filename"])  # the program may have moved
        except OSError:
            pass
    return details


def _lacking(error: BaseException, described: dict[str, Any]) -> dict[str, Any]:
    """For a missing attribute or import: the object that lacks it, and all that it has."""
    details = described["details"]
    owner: Any
    if isinstance(error, ImportError) and (match := MISSING_IMPORT.match(described["message"])):
        owner, details["member"] = sys.modules.get(error.name or ""), match[1]
    elif isinstance(error, AttributeError) and "name" in details and hasattr(AttributeError, "obj"):
        owner, details["member"] = vars(AttributeError)["obj"].__get__(error), details["name"]
    elif isinstance(error, AttributeError) and (found := _lacking_in_source(error, described)):
        owner, details["member"] = found
    else:
        return {}
    catalog = {}
    for name in [each for each in views.members(owner) if each[:1] != "_"][:MAX_CATALOG]:
        try:
            member = operands.attribute(owner, name)
        except Exception:
            member = inspect.getattr_static(owner, name, None)
        catalog[name] = _entry(member, details["member"])
        if name == str(views.fields(owner).get("__name__")).rpartition(".")[2]:
            catalog[name]["members"] = views.members(member)  # as in `datetime.datetime`
    return {"owner": views.view(owner, True), "catalog": catalog}


def _lacking_in_source(error: BaseException, described: dict[str, Any]) -> tuple[Any, str] | None:
    """Before Python 3.10, and from a library's own `__getattr__`, only the message has the name."""
    message = described["message"]
    for frame, line, _ in _places(error)[::-1][:3]:
        for owner, name in operands.absent_attributes(frame, line):
            if re.search(rf"\b{name}\b", message) and frame.f_code.co_name != "__getattr__":
                return owner, name
    match = MISSING_ATTRIBUTE.match(message)
    # A worker process sends no values, so an empty one of the type stands in.
    samples: dict[str, Any] = {kind.__name__: kind() for kind in (*views.PLAIN_TYPES, bytes)}
    return (samples[match[1]], match[2]) if match and match[1] in samples else None


def _entry(member: Any, missing: str) -> dict[str, Any]:
    """A member, with its summary and whatever its documentation says of the missing name."""
    entry = views.view(member, False, 0)
    try:
        entry.update(views.describe(member))
        lines = (inspect.getdoc(member) or "").splitlines() if entry.get("doc") else []
        mentions = [line for line in lines[1:] if missing in line]
        entry["doc"] = "\n".join(lines[:1] + mentions[:3])[: views.MAX_TEXT * 3]
    except Exception:
        pass
    return entry
