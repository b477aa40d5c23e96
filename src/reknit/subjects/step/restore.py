"""The worker's end of a snapshot: the project's modules, rebuilt with no top level run."""

import builtins
import contextlib
import functools
import gc
import importlib.util
import json
import os
import pickle
import sys
import threading
import types
from contextvars import ContextVar
from typing import Any, NoReturn

MARK = "\0reknit:"
USES = (
    "call enter aenter iter aiter next len bool getitem setitem delitem contains setattr eq lt gt"
    " add radd mul rmul truediv or and str format int float index fspath instancecheck"
)

modules: dict[str, types.ModuleType] = {}
_report = 1


def report(**content: object) -> NoReturn:
    """End the worker with an answer."""
    sys.stdout.flush()
    with open(_report, "w", closefd=False) as stream:
        stream.write(MARK + json.dumps(content))
    os._exit(0)


class Missing:
    """Stands for a global that was not copied. To use it ends the worker, whatever is caught."""

    __slots__ = ("_place",)

    def __init__(self, module: str, name: str) -> None:
        object.__setattr__(self, "_place", [module, name])

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        self._needed()

    def _needed(self, *_: object, **__: object) -> NoReturn:
        report(needs=self._place)


for _use in USES.split():
    setattr(Missing, f"__{_use}__", Missing._needed)


def load(outline: dict[str, Any], data: bytes) -> list[Any]:
    """Returns the calls."""
    global _report
    _report = os.dup(1)
    sys.path[:], sys.argv[:] = outline["path"], outline["argv"]
    for key, (aliases, names, plain) in outline["modules"].items():
        module = modules[key] = types.ModuleType(key)
        vars(module).update({name: Missing(key, name) for name in names}, **plain)
        if key != "__main__":  # a package's data files are found through this
            module.__spec__ = importlib.util.spec_from_file_location(key, plain["__file__"])
        vars(module)["__builtins__"] = vars(builtins)  # native code imports through it
        sys.modules.update(dict.fromkeys(aliases, module))
    for name in outline["imports"]:
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    for key, module in modules.items():
        package, _, name = key.rpartition(".")
        if package and package not in modules and key in sys.modules:  # one with no `__init__`
            setattr(importlib.import_module(package), name, module)
    gc.disable()  # it would look through the new objects again and again
    values, calls = pickle.loads(data)
    gc.freeze()
    gc.enable()
    for (key, name), value in values.items():
        setattr(modules[key], name, value)
    return list(calls)


def module(key: str) -> types.ModuleType:
    return modules[key]


def function(key: str, code: types.CodeType, closure: Any) -> types.FunctionType:
    return types.FunctionType(code, vars(modules[key]), closure=closure)


def cell() -> types.CellType:
    return types.CellType()


def fill(target: object, attributes: dict[str, object]) -> None:
    for name, value in attributes.items():
        setattr(target, name, value)


def fill_fields(target: object, fields: dict[str, object]) -> None:
    vars(target).update(fields)


def same(value: object) -> object:
    return value


def cached(function: Any, parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)


def dispatcher(registry: dict[type, Any]) -> object:
    function = functools.singledispatch(registry[object])
    for kind, each in registry.items():
        function.register(kind, each)
    return function


def variable(name: str, *value: object) -> object:
    return ContextVar(name, default=value[0]) if value else ContextVar(name)


def lock(is_reentrant: bool) -> object:
    return threading.RLock() if is_reentrant else threading.Lock()
