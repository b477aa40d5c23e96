"""Copy failed calls, and the part of the running program that they can reach, for a worker.

The project's functions and classes go by value, so that the worker imports none of its modules: a
script's top level must not run again, and a module's globals are wanted as they are now.
"""

import contextlib
import functools
import hashlib
import io
import marshal
import os
import sys
import threading
import types
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, Self

import cloudpickle

from reknit.probe.runners.swap import nested
from reknit.project import Project
from reknit.subjects.step import gist, origin, restore
from reknit.subjects.step.call import WRAPPERS, Call

MAX_BYTES = 256 << 20
MAX_PLAIN = 4096  # characters: as in the longest path
LOCKS = (type(threading.Lock()), type(threading.RLock()))
CACHED = type(functools.cache(len))
NOT_COPIED = ("__builtins__", "__loader__", "__path__", "__spec__")
OF_FUNCTION = (*functools.WRAPPER_ASSIGNMENTS, "__defaults__", "__kwdefaults__", "__dict__")

Spaces = Mapping[str, dict[str, Any]]
Place = tuple[str, str]  # a module and the name of a global


class Uncopyable(Exception):
    pass


def spaces_of(project: Project, calls: Iterable[Call] = ()) -> Spaces:
    """The globals of each of the project's modules, by its name."""
    loaded = [vars(each) for each in sys.modules.copy().values() if type(each) is types.ModuleType]
    running = [entry.tb_frame.f_globals for call in calls for entry in call.own]
    return {
        space["__name__"]: space
        for space in loaded + running
        if type(file := space.get("__file__")) is str and origin.is_source(project, file)
    }


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """It notes what the copied code names, and what a copy does not stand for."""

    def __init__(self, write: Callable[[bytes], object], spaces: Spaces) -> None:
        self._size, self._spaces, self._write = 0, spaces, write
        super().__init__(types.SimpleNamespace(write=self._written))
        self._keys = {id(space): key for key, space in spaces.items()}
        self.named: set[Place] = set()
        self.modules: set[str] = set()
        self.has_lock = self.has_iterator = False

    def copy(self, value: object, what: str) -> Self:
        try:
            self.dump(value)
        except Exception as error:
            raise Uncopyable(f"{what} cannot be copied ({error})") from error
        return self

    def _written(self, data: bytes) -> None:
        self._size += memoryview(data).nbytes
        if self._size > MAX_BYTES:
            raise ValueError(f"it is over the limit of {MAX_BYTES >> 20} MB")
        self._write(data)

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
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
        return super().reducer_override(value)


class Snapshot:
    """Raises Uncopyable if no call can be copied. `also` names further globals, of any module."""

    def __init__(self, calls: Sequence[Call], spaces: Spaces, also: Collection[str] = ()) -> None:
        self._spaces = spaces
        self._present = {key: space.copy() for key, space in spaces.items()}
        self._values: dict[Place, object] = {}
        self._modules: set[str] = set()
        self._named = {(key, name) for key in spaces for name in also}
        self._objects: list[object] = []
        self.refused: dict[Place | Call, str] = {}
        # Each call that is copied, with the variables in which it may find an iterator.
        self.calls: dict[Call, list[str]] = {}
        stream = io.BytesIO()
        with by_value(spaces):
            for call in calls:
                try:
                    self.calls[call] = self._survey(call)
                except Uncopyable as error:
                    self.refused[call] = str(error)
            if not self.calls:
                raise Uncopyable(self.refused[calls[0]])
            self._gather()
            tasks = [(call.function, call.args, call.kwargs) for call in self.calls]
            pickler = _Pickler(stream.write, spaces)
            pickler.persistent_id = self._objects.append  # far cheaper than to read its memo
            pickler.copy((self._values, tasks), "its state")
        self.data = stream.getvalue()
        # The files of the code that was copied.
        self.paths = {os.path.realpath(spaces[key]["__file__"]) for key, _ in pickler.named}

    def holds(self, value: object) -> bool:
        """Whether this very object was copied, and so outlives the call. For mutable ones only."""
        return id(value) in self._identities

    @functools.cached_property
    def _identities(self) -> set[int]:
        return {id(each) for each in self._objects if type(each) not in gist.FIXED}

    @property
    def outline(self) -> dict[str, Any]:
        aliases: dict[int, list[str]] = {}
        for name, module in sys.modules.copy().items():
            if type(module) is types.ModuleType:
                aliases.setdefault(id(vars(module)), []).append(name)
        modules = {
            key: (
                aliases.get(id(self._spaces[key]), []),
                [name for name in space if not name.startswith("__")],
                # These cost nothing, and are there for whatever runs while the rest is loaded.
                {name: value for name, value in space.items() if _is_plain(value)}
                | ({"__path__": list(space["__path__"])} if "__path__" in space else {}),
            )
            for key, space in self._present.items()
        }
        # `import xml.dom` binds only `xml`.
        words = {name for _, name in self._named}
        imports = [
            name
            for name in sys.modules.copy()
            if name.partition(".")[0] in self._modules and words.issuperset(name.split(".")[1:])
        ]
        path = [entry for entry in sys.path if isinstance(entry, str)]
        return {"modules": modules, "imports": imports, "path": path, "argv": sys.argv}

    def _survey(self, call: Call) -> list[str]:
        iterators = []
        for name, value in call.arguments.items():
            pickler = _try_out(value, f"the argument `{name}`", self._spaces)
            # A module's lock guards state that is copied. One passed in may guard anything.
            if pickler.has_lock:
                raise Uncopyable(f"the argument `{name}` cannot be copied, as it holds a lock")
            self._follow(pickler)
            iterators += [name] * pickler.has_iterator
        self._follow(pickler := _try_out(call.function, "the step", self._spaces))
        if pickler.has_iterator:
            iterators += [name for entry in call.own for name in entry.tb_frame.f_code.co_freevars]
        return iterators

    def _gather(self) -> None:
        """Copy each global that copied code names, until there are no more."""
        done: set[Place] = set()
        while wanted := self._wanted() - done:
            done |= wanted
            for place in wanted:
                if pickler := self._take(place):
                    self._follow(pickler)
                    for iterators in self.calls.values():
                        iterators += [place[1]] * pickler.has_iterator
        # A later fault may need to know what other functions a module has.
        for key in self._modules & self._present.keys():
            for name, value in self._present[key].items():
                if type(value) is types.FunctionType and (key, name) not in done:
                    if not name.startswith("__"):
                        self._take((key, name))

    def _wanted(self) -> set[Place]:
        words = {name for _, name in self._named} | {"__getattr__"}
        # Code gets at a module's globals through the module too, or by importing it.
        reached = [
            key for key in self._spaces if key in self._modules or key.rpartition(".")[2] in words
        ]
        places = self._named | {
            (key, name) for key in reached for name in words & self._present[key].keys()
        }
        return {
            (key, name)
            for key, name in places
            if name in self._present[key] and name not in NOT_COPIED
        }

    def _take(self, place: Place) -> _Pickler | None:
        value = self._present[place[0]][place[1]]
        try:
            pickler = _try_out(value, f"`{place[1]}`", self._spaces)
        except Uncopyable as error:
            self.refused[place] = str(error)
            return None
        self._values[place] = value
        return pickler

    def _follow(self, pickler: _Pickler) -> None:
        self._named |= pickler.named
        self._modules |= pickler.modules


def digest(value: object, spaces: Spaces) -> bytes | None:
    """The same for the same state, within one process and under `by_value`."""
    found = hashlib.blake2b()
    try:
        _Pickler(found.update, spaces).copy(value, "")
    except Uncopyable:
        return None
    return found.digest()


def _try_out(value: object, what: str, spaces: Spaces, tries: int = 3) -> _Pickler:
    """Copy it to nowhere, to learn whether that can be done, and what it holds."""
    try:
        return _Pickler(id, spaces).copy(value, what)
    except Uncopyable as error:
        if tries > 1 and isinstance(error.__cause__, RuntimeError):  # a thread was changing it
            return _try_out(value, what, spaces, tries - 1)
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


def _is_plain(value: object) -> bool:
    if type(value) is str:
        return len(value) <= MAX_PLAIN
    return value is None or type(value) in (bool, int, float)
