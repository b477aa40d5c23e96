"""Pickle a program's live objects. Its own functions and classes go by value."""

import contextlib
import functools
import hashlib
import io
import marshal
import sys
import threading
import types
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any, Self

import cloudpickle

from reknit.probe.runners.swap import nested
from reknit.subjects.step import restore
from reknit.subjects.step.call import WRAPPERS

MAX_BYTES = 256 << 20
LOCKS = (type(threading.Lock()), type(threading.RLock()))
CACHED = type(functools.cache(len))
OF_FUNCTION = (*functools.WRAPPER_ASSIGNMENTS, "__defaults__", "__kwdefaults__", "__dict__")

Spaces = Mapping[str, dict[str, Any]]
Place = tuple[str, str]  # a module and the name of a global


class Uncopyable(Exception):
    pass


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """It notes what the copied code names, and what a copy does not stand for."""

    limit = MAX_BYTES

    def __init__(self, write: Callable[[bytes], object], spaces: Spaces) -> None:
        self._size, self._spaces, self._write = 0, spaces, write
        super().__init__(types.SimpleNamespace(write=self._written))
        self._keys = {id(space): key for key, space in spaces.items()}
        self._ordinary: set[type] = set()  # there may be a million records of one class
        self.named: set[Place] = set()
        self.modules: set[str] = set()
        self.has_lock = self.has_iterator = False

    def copy(self, value: object, what: str, met: list[Any] | None = None) -> Self:
        """`met` gets each object on the way, which is far cheaper than to read the memo."""
        if met is not None:
            self.persistent_id = met.append
        try:
            self.dump(value)
        except Exception as error:
            raise Uncopyable(f"{what} cannot be copied ({error})") from error
        return self

    def _written(self, data: bytes) -> None:
        self._size += memoryview(data).nbytes
        if self._size > self.limit:
            raise ValueError(f"it is over the limit of {self.limit >> 20} MB")
        self._write(data)

    def reducer_override(self, value: Any) -> Any:
        if (kind := type(value)) in self._ordinary:
            return NotImplemented
        if kind is types.FunctionType:
            if value.__globals__.get("__name__") == WRAPPERS and "__wrapped__" in vars(value):
                attributes = dict(vars(value))
                return restore.same, (attributes.pop("__wrapped__"),), attributes
            if value.__globals__ is vars(functools) and "registry" in vars(value):
                return restore.dispatcher, (dict(vars(value)["registry"]),)
            if key := self._keys.get(id(value.__globals__)):
                self.named |= {(key, name) for name in names_in(value.__code__)}
                state = {name: getattr(value, name) for name in OF_FUNCTION}
                made = restore.function, (key, value.__code__, value.__closure__)
                return *made, state, None, None, restore.fill
        elif kind is types.CodeType:
            # cloudpickle drops the file's name. This version of the format is always the same.
            return marshal.loads, (marshal.dumps(value, 2),)
        elif kind is types.CellType:
            with contextlib.suppress(ValueError):  # an empty one
                state = {"cell_contents": value.cell_contents}
                return restore.cell, (), state, None, None, restore.fill
        elif kind is types.ModuleType:
            self.modules.add(value.__name__)
            if key := self._keys.get(id(vars(value))):
                return restore.module, (key,)
        elif kind is CACHED and value.__module__ in self._spaces:
            return restore.cached, (value.__wrapped__, value.cache_parameters())
        elif kind is functools.cached_property:
            return kind, (value.func,), {"attrname": value.attrname}
        elif kind is ContextVar:
            try:
                return restore.variable, (value.name, value.get())
            except LookupError:
                return restore.variable, (value.name,)
        elif kind in LOCKS:
            self.has_lock = True
            return restore.lock, (kind is LOCKS[1],)
        elif issubclass(kind, io.TextIOWrapper):
            if value is not sys.stdout and value is not sys.stderr:
                raise TypeError("it is an open file")  # cloudpickle would read it
        elif hasattr(kind, "__next__"):
            self.has_iterator = True
        elif hasattr(kind, "__getattr__") and _is_pickled_plainly(kind):
            # Loading would ask the empty object for `__setstate__`, and so recurse for ever.
            parts = value.__reduce_ex__(self.proto)
            return (*parts, restore.fill_fields) if type(parts[2]) is dict else parts
        elif kind is not CACHED and not issubclass(kind, type):
            self._ordinary.add(kind)
        return super().reducer_override(value)


class Plain(Pickler):
    """Only for built-in data with no cycle. With no memo to keep, it is ten times as fast."""

    limit = MAX_BYTES // 4  # a part that is shared is written each time, so give up sooner

    def __init__(self, write: Callable[[bytes], object], spaces: Spaces) -> None:
        super().__init__(write, spaces)
        self.fast = True

    def reducer_override(self, value: Any) -> Any:
        raise TypeError("it is not plain data")


def digest(value: object, spaces: Spaces) -> bytes | None:
    """The same for the same state, within one process and under `by_value`."""
    for kind in (Plain, Pickler):
        found = hashlib.blake2b()
        with contextlib.suppress(Uncopyable):
            kind(found.update, spaces).copy(value, "")
            return found.digest()
    return None


def texts_in(value: object, spaces: Spaces) -> list[str | bytes]:
    """Every string in it, however deep. Raises Uncopyable."""
    found: list[Any] = []
    with by_value(spaces):
        Pickler(id, spaces).copy(value, "an argument", found)
    return [each for each in found if type(each) in (str, bytes)]


def try_out(value: object, what: str, spaces: Spaces, tries: int = 3) -> Pickler:
    """Copy it to nowhere, to learn whether that can be done, and what it holds."""
    with contextlib.suppress(Uncopyable):
        return Plain(id, spaces).copy(value, what)
    try:
        return Pickler(id, spaces).copy(value, what)
    except Uncopyable as error:
        if tries > 1 and isinstance(error.__cause__, RuntimeError):  # a thread was changing it
            return try_out(value, what, spaces, tries - 1)
        raise


@contextlib.contextmanager
def by_value(spaces: Spaces) -> Iterator[None]:
    already = cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[key] for key in spaces if key in sys.modules and key not in already]
    modules = [each for each in modules if getattr(each, "__name__", None) in spaces]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in set(modules):
            cloudpickle.unregister_pickle_by_value(module)


def names_in(code: types.CodeType) -> set[str]:
    return {part for each in nested(code) for name in each.co_names for part in name.split(".")}


def _is_pickled_plainly(kind: Any) -> bool:
    is_usual = kind.__reduce__ is object.__reduce__ and kind.__reduce_ex__ is object.__reduce_ex__
    return is_usual and not issubclass(kind, type) and not hasattr(kind, "__setstate__")
