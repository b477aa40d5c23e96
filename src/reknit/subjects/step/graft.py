"""Give a running program a file's new code, so that every reference to a function has it.

`swap` works out what that takes. This half compares nothing, so a worker starts quickly. It does
compile the code, since a trial's probe may have to mark its lines.
"""

import ast
import functools
import linecache
import os
from collections.abc import Mapping
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from reknit.probe.runners.swap import functions_in, nested

# The parameters that had a default, those that have one, how many of these are positional, and
# the source of each default that is new.
Defaults = tuple[list[str], list[str], int, dict[str, str]]


class Graft(NamedTuple):
    text: str
    optimize: int  # under `python -O`, what is inside an `assert` has no code
    added: ast.Module  # new imports and functions
    gone: set[str]
    successors: dict[CodeType, int]  # for each old code, an index into `codes_of` the text
    defaults: dict[CodeType, Defaults]


@functools.lru_cache(maxsize=32)
def codes_of(path: str, text: str, optimize: int) -> list[CodeType]:
    return nested(compile(text, path, "exec", dont_inherit=True, optimize=optimize))[1:]


def into(
    spaces: Mapping[str, dict[str, Any]], grafts: Mapping[str, Graft], exactly: bool = False
) -> None:
    """`exactly`: also take away the imports and functions that the new text lacks.

    In the program itself, code that is still running may need them.
    """
    # Imports come first: one may fail, and another thread may run the new code at once.
    for space in spaces.values():
        if graft := grafts.get(path := os.path.realpath(space["__file__"])):
            exec(compile(graft.added, path, "exec", dont_inherit=True), space)
            for name in graft.gone if exactly else ():
                space.pop(name, None)
            linecache.checkcache(path)
    files = set()
    for path, function in functions_in(grafts.__contains__) if grafts else ():
        graft, old = grafts[path], function.__code__
        if old in graft.successors:
            new = codes_of(path, graft.text, graft.optimize)[graft.successors[old]]
            if defaults := graft.defaults.get(old):
                _set_defaults(function, *defaults)
            function.__code__ = new
            files.add(old.co_filename)
    for file in files:
        linecache.checkcache(file)


def _set_defaults(
    function: FunctionType, before: list[str], after: list[str], count: int, new: dict[str, str]
) -> None:
    """One that has not changed stays the very same object."""
    values = dict(zip(before, function.__defaults__ or (), strict=False))
    values |= function.__kwdefaults__ or {}
    values |= {name: ast.literal_eval(source) for name, source in new.items()}
    function.__defaults__ = tuple(values[name] for name in after[:count])
    function.__kwdefaults__ = {name: values[name] for name in after[count:]}
