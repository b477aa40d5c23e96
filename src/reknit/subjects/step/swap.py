"""Give a running program the new text of a file, so that every reference to a function has it.

Nothing at the top level runs again. A new import or function is added; any other change there
takes effect at the next start.
"""

import ast
import contextlib
import functools
import inspect
import linecache
import os
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

from reknit.probe.runners.swap import functions_in, nested

KIND = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
IMPORTS = (ast.Import, ast.ImportFrom)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")

Texts = Mapping[str, tuple[str, str]]  # each file's text before and after
Function = ast.FunctionDef | ast.AsyncFunctionDef


class Version:
    def __init__(self, path: str, text: str) -> None:
        self.tree, self._lines = ast.parse(text, path), text.split("\n")
        self.codes = nested(compile(text, path, "exec", dont_inherit=True))[1:]
        self._definitions = {
            (node.name, (node.decorator_list[0] if node.decorator_list else node).lineno): node
            for node in _functions(self.tree)
        }

    def named(self, qualname: str) -> list[CodeType]:
        return self._by_name.get(qualname, [])

    @functools.cached_property
    def _by_name(self) -> dict[str, list[CodeType]]:
        found: dict[str, list[CodeType]] = {}
        for code in self.codes:
            found.setdefault(code.co_qualname, []).append(code)
        return found

    def definition(self, code: CodeType) -> Function | None:
        return self._definitions.get((code.co_name, code.co_firstlineno))

    def heading(self, node: Function) -> list[str]:
        return self._lines[node.lineno - 1 : node.body[0].lineno]

    @functools.cached_property
    def bound(self) -> set[str]:
        """The globals that its imports and functions make."""
        aliases = [
            each for node in self.tree.body if isinstance(node, IMPORTS) for each in node.names
        ]
        return {each.asname or each.name.partition(".")[0] for each in aliases} | {
            node.name for node in self.tree.body if isinstance(node, FUNCTIONS)
        }

    @functools.cached_property
    def top_level(self) -> object:
        """The code that only a new start could run."""
        return _outline([node for node in self.tree.body if not _can_be_added(node)])


version = functools.lru_cache(maxsize=32)(Version)


class Swap:
    def __init__(self, path: str, before: str, after: str) -> None:
        self._path, self._old, self._new = path, version(path, before), version(path, after)
        known = {ast.dump(node) for node in self._old.tree.body if isinstance(node, IMPORTS)}
        self._added = [
            node
            for node in self._new.tree.body
            if _can_be_added(node) and getattr(node, "name", "") not in self._old.bound
            if ast.dump(node) not in known
        ]
        self.lines = {node.lineno for node in self._added}  # they take effect with no call
        self.is_whole = self._old.top_level == self._new.top_level
        self._codes: dict[CodeType, CodeType] = {}
        for old, new in self._pairs():
            if self._fits(old, new):
                self._codes[old] = new
            elif not old.co_name.startswith("<"):
                self.is_whole = False

    def _pairs(self) -> Iterator[tuple[CodeType, CodeType]]:
        for qualname in {code.co_qualname for code in self._old.codes}:
            olds, news = self._old.named(qualname), self._new.named(qualname)
            if len(olds) == len(news):
                yield from zip(olds, news, strict=True)

    def _fits(self, old: CodeType, new: CodeType) -> bool:
        if old.co_freevars != new.co_freevars or (old.co_flags ^ new.co_flags) & KIND:
            return False
        if changed := self._with_other_parameters(old, new):
            before, after = changed
            try:
                _changed_defaults(before, after)
            except ValueError:  # to work it out might do anything
                return False
            self.lines |= set(range(after.lineno, max(after.body[0].lineno, after.lineno + 1)))
        return True

    def _with_other_parameters(
        self, old: CodeType, new: CodeType
    ) -> tuple[Function, Function] | None:
        """The two definitions, if their parameters differ."""
        before, after = self._old.definition(old), self._new.definition(new)
        if not before or not after or self._old.heading(before) == self._new.heading(after):
            return None
        return (before, after) if ast.dump(before.args) != ast.dump(after.args) else None

    def define(self, space: dict[str, Any], exactly: bool) -> None:
        futures = [
            node for node in self._new.tree.body if getattr(node, "module", 0) == "__future__"
        ]
        module = ast.Module([*futures, *self._added], [])
        exec(compile(module, self._path, "exec", dont_inherit=True), space)
        # In the program itself, code that is still running may need the names that have gone.
        for name in self._old.bound - self._new.bound if exactly else ():
            space.pop(name, None)

    def replace(self, function: FunctionType) -> None:
        old = function.__code__
        if new := self._codes.get(old):
            if changed := self._with_other_parameters(old, new):
                _set_defaults(function, *changed)
            function.__code__ = new
            linecache.checkcache(old.co_filename)


def into(spaces: Mapping[str, dict[str, Any]], texts: Texts, exactly: bool = False) -> None:
    """`exactly`: also take away the imports and functions that the new text lacks."""
    loaded = [(os.path.realpath(space["__file__"]), space) for space in spaces.values()]
    swaps = {path: Swap(path, *texts[path]) for path, _ in loaded if path in texts}
    # Imports come first: one may fail, and another thread may run the new code at once.
    for path, space in loaded:
        if path in swaps:
            swaps[path].define(space, exactly)
            linecache.checkcache(path)
    for path, function in functions_in(swaps.__contains__) if swaps else ():
        swaps[path].replace(function)


def runs(path: str, text: str, code: CodeType) -> bool:
    """Whether a function's code was made from this text."""
    with contextlib.suppress(SyntaxError, ValueError):
        return code in version(path, text).named(code.co_qualname)
    return False


def _functions(node: ast.AST) -> Iterator[Function]:
    """Expressions are most of a tree, and hold no definition."""
    for block in BLOCKS:
        for each in getattr(node, block, ()):
            yield from [each] if isinstance(each, FUNCTIONS) else ()
            yield from _functions(each)


def _can_be_added(node: ast.stmt) -> bool:
    return isinstance(node, IMPORTS) or (isinstance(node, FUNCTIONS) and not node.decorator_list)


def _outline(part: object) -> object:
    """Syntax to compare, without the parameters and bodies of functions."""
    if isinstance(part, list):
        return [_outline(each) for each in part]
    if not isinstance(part, ast.AST):
        return repr(part)
    skipped = ("args", "body") if isinstance(part, FUNCTIONS) else ()
    return type(part), [_outline(each) for key, each in ast.iter_fields(part) if key not in skipped]


def _defaults(node: Function) -> dict[str, ast.expr]:
    positional = [*node.args.posonlyargs, *node.args.args]
    pairs = [*zip(positional[::-1], node.args.defaults[::-1], strict=False)][::-1]
    named = zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True)
    return {each.arg: value for each, value in (*pairs, *named) if value}


def _changed_defaults(before: Function, after: Function) -> dict[str, object]:
    known = {name: ast.dump(value) for name, value in _defaults(before).items()}
    return {
        name: ast.literal_eval(value)
        for name, value in _defaults(after).items()
        if known.get(name) != ast.dump(value)
    }


def _set_defaults(function: FunctionType, before: Function, after: Function) -> None:
    """One that has not changed stays the very same object."""
    values = dict(zip(_defaults(before), function.__defaults__ or (), strict=False))
    values |= (function.__kwdefaults__ or {}) | _changed_defaults(before, after)
    names, count = list(_defaults(after)), len(after.args.defaults)
    function.__defaults__ = tuple(values[name] for name in names[:count])
    function.__kwdefaults__ = {name: values[name] for name in names[count:]}
