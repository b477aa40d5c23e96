"""What a running program needs in order to have the new text of a file.

Nothing at the top level runs again. A new import or function is added; any other change there
takes effect at the next start.
"""

import ast
import contextlib
import functools
import inspect
import os
import sys
from collections.abc import Iterator, Mapping
from types import CodeType
from typing import Any

from reknit.languages.python import parser
from reknit.records.evidence import Runtime
from reknit.subjects.step import graft

KIND = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
IMPORTS = (ast.Import, ast.ImportFrom)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
HERE = Runtime(sys.executable, sys.version_info[:3])

Texts = Mapping[str, tuple[str, str]]  # each file's text before and after
Function = ast.FunctionDef | ast.AsyncFunctionDef


class Version:
    def __init__(self, path: str, text: str) -> None:
        self.tree, self._lines = parser.parse(text, HERE), text.split("\n")
        self.text, self.codes = text, graft.codes_of(path, text, sys.flags.optimize)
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
        self._old, self._new = version(path, before), version(path, after)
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
        self._defaults: dict[CodeType, graft.Defaults] = {}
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
                sources = _changed_defaults(before, after)
            except ValueError:  # to work it out might do anything
                return False
            count = len(after.args.defaults)
            self._defaults[old] = [*_defaults(before)], [*_defaults(after)], count, sources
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

    @functools.cached_property
    def graft(self) -> graft.Graft:
        futures = [
            node for node in self._new.tree.body if getattr(node, "module", 0) == "__future__"
        ]
        added, gone = ast.Module([*futures, *self._added], []), self._old.bound - self._new.bound
        indexes = {code: index for index, code in enumerate(self._new.codes)}
        successors = {old: indexes[new] for old, new in self._codes.items()}
        return graft.Graft(
            self._new.text, sys.flags.optimize, added, gone, successors, self._defaults
        )


between = functools.lru_cache(maxsize=32)(Swap)


def grafts(spaces: Mapping[str, dict[str, Any]], texts: Texts) -> dict[str, graft.Graft]:
    loaded = {os.path.realpath(space["__file__"]) for space in spaces.values()}
    return {path: between(path, *pair).graft for path, pair in texts.items() if path in loaded}


def into(spaces: Mapping[str, dict[str, Any]], texts: Texts) -> None:
    graft.into(spaces, grafts(spaces, texts))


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


def _changed_defaults(before: Function, after: Function) -> dict[str, str]:
    """The source of each. Raises ValueError if one is no literal."""
    known = {name: ast.dump(value) for name, value in _defaults(before).items()}
    changed = {
        name: value
        for name, value in _defaults(after).items()
        if known.get(name) != ast.dump(value)
    }
    for value in changed.values():
        ast.literal_eval(value)
    return {name: ast.unparse(value) for name, value in changed.items()}
