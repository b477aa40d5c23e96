"""Put a candidate's code into the running program, without importing anything again."""

from __future__ import annotations

import gc
import os
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any


class Program:
    def __init__(self, root: str) -> None:
        self.functions: dict[types.CodeType, list[types.FunctionType]] = {}
        self.codes: dict[tuple[str, int], types.CodeType] = {}
        self.modules: dict[str, dict[str, Any]] = {}
        for file, each in functions_in(lambda file: file.startswith(root)):
            if (code := each.__code__).co_name != "<lambda>":
                self.functions.setdefault(code, []).append(each)
                self.codes[file, code.co_firstlineno] = code
        for module in list(sys.modules.values()):
            path = vars(module).get("__file__") if isinstance(module, types.ModuleType) else None
            if isinstance(path, str) and (path := os.path.realpath(path)).startswith(root):
                self.modules[path] = vars(module)

    def swap(self, path: str, line: int, code: str, owners: list[str], is_body: bool) -> None:
        """`code` is the new text of the statement at `line`, inside the classes `owners`."""
        old = self.codes.get((path, line)) if is_body else None
        future = self.modules.get(path, {}).get("annotations")
        flags = getattr(future, "compiler_flag", 0)
        # Inside its class, private names and `super()` compile as they did.
        head = f"class {owners[-1]}:\n" if owners and old else "if 1:\n" * code[:1].isspace()
        compiled = compile(head + code, path, "exec", flags, dont_inherit=True)
        if old:
            self._replace(old, _named(compiled, old.co_name))
        else:
            self._rerun(compiled, self.modules[path], owners)

    def _replace(self, old: types.CodeType, new: types.CodeType) -> None:
        for function in self.functions.get(old, ()):
            if old.co_freevars == new.co_freevars:
                function.__code__ = new
        # Closures made at import, such as a decorator's wrappers, are alive already.
        for pair in zip(_inner(old), _inner(new)):
            if pair[0].co_name == pair[1].co_name:
                self._replace(*pair)

    def _rerun(self, compiled: types.CodeType, module: dict[str, Any], owners: list[str]) -> None:
        owner = module.get(owners[0]) if owners else None
        for name in owners[1:]:
            owner = getattr(owner, name)
        before = dict(vars(owner) if owner else module)
        after = dict(before) if owner else module
        exec(compiled, module, after)
        for name, value in after.items():
            if name in before and before[name] is not value:
                if owner:
                    setattr(owner, name, value)
                for other in self.modules.values():  # those that did `from module import name`
                    if name in other and other[name] is before[name]:
                        other[name] = value


def functions_in(is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, types.FunctionType]]:
    """Every function alive whose file is wanted, with that file's real path."""
    # A server that forks may have frozen its objects, and those are not listed.
    is_frozen = gc.get_freeze_count()
    gc.unfreeze()
    alive = gc.get_objects()
    if is_frozen:
        gc.freeze()
    real: dict[str, str] = {}
    for each in alive:
        if type(each) is types.FunctionType:
            file = each.__code__.co_filename
            if file not in real:
                real[file] = os.path.realpath(file)
            if is_wanted(real[file]):
                yield real[file], each


def nested(code: types.CodeType) -> list[types.CodeType]:
    """The code and all that is inside it, outermost first."""
    found = [code]
    for each in found:
        found += _inner(each)
    return found


def _inner(code: types.CodeType) -> list[types.CodeType]:
    return [each for each in code.co_consts if isinstance(each, types.CodeType)]


def _named(code: types.CodeType, name: str) -> types.CodeType:
    for each in nested(code)[1:]:
        if each.co_name == name and each.co_flags & 1:  # a function, not the body of a class
            return each
    raise LookupError(name)
