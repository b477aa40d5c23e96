"""What a model may see of a stopped program. None of this runs the program's code."""

from __future__ import annotations

import ast
import contextlib
import linecache
import os
import re
import sys
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice
from types import FrameType, FunctionType, ModuleType
from typing import Any

from .. import operands, report, views
from .driver import is_library, source_file
from .scopes import globals_of

MAX_FRAMES = 12
MAX_VARIABLES = 15
MAX_FIELDS, MAX_ITEMS, MAX_PARTS = 200, 20, 5000  # of the search for secrets
ATOMS = (str, bytes, int, float, type(None), FunctionType)
AROUND = 12  # lines of source on each side


def named(path: str) -> str:
    return path.removeprefix(os.path.join(os.getcwd(), ""))


def secrets(frames: Iterable[FrameType], pattern: str) -> list[str]:
    """The texts that go by a secret's name there: as a variable, or within one, nearest first."""
    scopes = [names for frame in frames for names in (globals_of(frame), frame.f_locals)]
    scopes.append(vars(sys.modules["__main__"]))
    pairs: list[tuple[Any, Any]] = [*os.environ.items()]
    for scope in {id(each): each for each in scopes}.values():
        pairs += list(scope.items())
    limit, seen = len(pairs) + MAX_PARTS, set()
    for name, value in pairs:
        is_special = type(name) is str and name[:2] == "__"
        if len(pairs) < limit and not (is_special or views.is_a(value, ATOMS) or id(value) in seen):
            seen.add(id(value))
            with contextlib.suppress(Exception):  # a proxy in C may refuse its `__dict__`
                pairs += _parts(value)[:MAX_FIELDS]
    return report.PASSWORDS + [
        os.fsdecode(value)
        for name, value in pairs
        if type(name) is str and type(value) in (str, bytes) and is_secret(pattern, name)
    ]


def _parts(value: Any) -> list[tuple[Any, Any]]:
    """Of modules and classes, only the project's own are opened."""
    if base := views.container(value):
        if base is dict:
            return list(islice(dict.items(value), MAX_FIELDS))
        return [(None, item) for item in list(islice(base.__iter__(value), MAX_ITEMS))]
    if views.is_a(value, type):
        names = views.of_type(value, "__dict__").copy()
        return [*names.items()] if _is_own(sys.modules.get(names.get("__module__"))) else []
    if views.is_a(value, ModuleType):
        return [*views.fields(value).items()] if _is_own(value) else []
    return [(None, type(value)), *views.fields(value).items()]


def _is_own(module: object) -> bool:
    file = views.fields(module).get("__file__")
    return type(file) is str and not is_library(file)


@lru_cache(maxsize=4096)
def is_secret(pattern: str, name: str) -> bool:
    return bool(re.search(pattern, name))


def _is_data(value: object) -> bool:
    return not callable(value) and not views.is_a(value, ModuleType)


class Looking:
    def __init__(self, stack: list[tuple[FrameType, int]], index: int) -> None:
        self.stack, self.index = stack, index

    @property
    def actions(self) -> dict[str, Callable[..., object]]:
        return {"frame": self.frame, "evaluate": self.evaluate, "source": self.source}

    @property
    def current(self) -> FrameType:
        return self.stack[self.index][0]

    def where(self) -> str:
        lines = []
        for number, (frame, line) in enumerate(self.stack):
            if abs(number - self.index) < MAX_FRAMES or not number:
                path, mark = frame.f_code.co_filename, ">" if number == self.index else " "
                code = linecache.getline(path, line).strip()
                lines.append(
                    f"{mark} {number}: {named(path)}:{line} in {frame.f_code.co_name}: {code}"
                )
        return "\n".join([*lines, *self.variables()])

    def variables(self) -> list[str]:
        """The latest of the frame's own, and then the globals that it uses."""
        frame, outer = self.current, globals_of(self.current)
        used = {name: outer[name] for name in frame.f_code.co_names if name in outer}
        data = [
            f"{name} = {views.show(value)}"
            for name, value in {**used, **frame.f_locals}.items()
            if str(name).isidentifier() and name[:2] != "__" and _is_data(value)
        ]
        return data[-MAX_VARIABLES:]

    def frame(self, number: str) -> str:
        if number.strip() not in map(str, range(len(self.stack))):
            return f"error: the frames are 0 to {len(self.stack) - 1}"
        self.index = int(number)
        return self.where()

    def evaluate(self, expression: str) -> str:
        frame = self.current
        scope = {**frame.f_builtins, **globals_of(frame), **frame.f_locals}
        try:
            value = operands.evaluate(ast.parse(expression.strip(), mode="eval").body, scope)
        except operands.Unknown:
            return "error: only names, attributes, items and len() can be looked at"
        except Exception as error:
            return f"{type(error).__name__}: {error}"
        seen = views.view(value, True, 0)
        size = f" of length {seen['size']}" if "size" in seen else ""
        return f"{seen['type']}{size}: {seen['text']}{seen.get('signature', '')}"

    def source(self, place: str) -> str:
        """Of code that is loaded, and of no other file."""
        name, _, number = place.strip().partition(":")
        running = [frame.f_code.co_filename for frame, _ in self.stack]
        path = next((each for each in running if named(each) == name), None) or source_file(name)
        if not path:
            return f"error: {name} is no source file of the running program"
        middle = int(number) if number.isdecimal() else 1
        first = max(1, middle - AROUND)
        lines = linecache.getlines(path)[first - 1 : first + 2 * AROUND]
        return f"{named(path)}, from line {first}:\n" + "".join(lines)
