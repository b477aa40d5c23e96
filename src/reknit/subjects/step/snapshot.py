"""Copy failed calls, and the part of the running program that they can reach, for a worker.

The project's functions and classes go by value, so that the worker imports none of its modules: a
script's top level must not run again, and a module's globals are wanted as they are now.
"""

import functools
import io
import os
import sys
import types
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from reknit.project import Project
from reknit.subjects.step import gist, origin
from reknit.subjects.step.call import Call
from reknit.subjects.step.pickling import Pickler, Place, Spaces, Uncopyable, by_value, try_out

MAX_PLAIN = 4096  # characters: as in the longest path
NOT_COPIED = ("__builtins__", "__loader__", "__path__", "__spec__")


def spaces_of(project: Project, calls: Iterable[Call] = ()) -> Spaces:
    """The globals of each of the project's modules, by its name."""
    loaded = [vars(each) for each in sys.modules.copy().values() if type(each) is types.ModuleType]
    running = [entry.tb_frame.f_globals for call in calls for entry in call.own]
    return {
        space["__name__"]: space
        for space in loaded + running
        if type(file := space.get("__file__")) is str and origin.is_source(project, file)
    }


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
            pickler = Pickler(stream.write, spaces)
            pickler.copy((self._values, tasks), "its state", self._objects)
        self.data = stream.getvalue()
        # The files of the code that was copied.
        self.paths = {os.path.realpath(spaces[key]["__file__"]) for key, _ in pickler.named}

    def holds(self, value: object) -> bool:
        """Whether this very object was copied, and so outlives the call. For mutable ones only."""
        return id(value) in self._identities

    @functools.cached_property
    def _identities(self) -> Collection[int]:
        return gist.changeable(self._objects)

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
            pickler = try_out(value, f"the argument `{name}`", self._spaces)
            # A module's lock guards state that is copied. One passed in may guard anything.
            if pickler.has_lock:
                raise Uncopyable(f"the argument `{name}` cannot be copied, as it holds a lock")
            self._follow(pickler)
            iterators += [name] * pickler.has_iterator
        self._follow(pickler := try_out(call.function, "the step", self._spaces))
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

    def _take(self, place: Place) -> Pickler | None:
        value = self._present[place[0]][place[1]]
        try:
            pickler = try_out(value, f"`{place[1]}`", self._spaces)
        except Uncopyable as error:
            self.refused[place] = str(error)
            return None
        self._values[place] = value
        return pickler

    def _follow(self, pickler: Pickler) -> None:
        self._named |= pickler.named
        self._modules |= pickler.modules


def _is_plain(value: object) -> bool:
    if type(value) is str:
        return len(value) <= MAX_PLAIN
    return value is None or type(value) in (bool, int, float)
