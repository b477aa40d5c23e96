"""Before Python 3.12: compile a mark into each watched statement, which says that it ran.

A trace function would tell the same, but makes a run many times as long.
"""

import _ast  # built in, so no module of the project can stand in its place
import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container
    from typing import Any

NAME = "__reknit_ran__"
_compile = compile


def install(lines: "list[tuple[str, int]]", seen: "Callable[[tuple[str, int]], None]") -> None:
    class Ran(dict[int, None]):
        """A mark looks up its number here, which costs next to nothing after the first time."""

        def __missing__(self, mark: int) -> None:
            self[mark] = None
            seen(lines[mark])

    by_path: dict[str, dict[int, int]] = {}
    for mark, (path, number) in enumerate(lines):
        by_path.setdefault(path, {})[number] = mark

    def marks_in(name: object) -> "dict[int, int] | None":
        return by_path.get(os.path.realpath(name)) if isinstance(name, str) else None

    def compile_marked(
        source: "Any", filename: "Any", mode: str, flags: int = 0, *rest: "Any", **named: "Any"
    ) -> "Any":
        if mode == "exec" and not flags & _ast.PyCF_ONLY_AST and (marks := marks_in(filename)):
            source = _compile(source, filename, mode, flags | _ast.PyCF_ONLY_AST)
            _mark(source.body, marks)
        return _compile(source, filename, mode, flags, *rest, **named)

    def get_code(self: "Any", name: str) -> "Any":
        if marks_in(self.path):  # a cached file has no marks, and must get none
            return self.source_to_code(self.get_data(self.path), self.path)
        return get_cached_code(self, name)

    loader = vars(sys.modules["_frozen_importlib_external"])["SourceFileLoader"]
    get_cached_code, loader.get_code = loader.get_code, get_code
    vars(builtins).update({NAME: Ran(), "compile": compile_marked})


def _mark(block: "list[Any]", marks: "dict[int, int]", heading: "Container[int]" = ()) -> None:
    """`heading` has the lines of the `except` or `case` that leads into the block."""
    wanted = [(0, number) for number in marks if number in heading]
    for index, statement in enumerate(block):
        first, last = _start(statement), statement.end_lineno
        if not any(first <= number <= last for number in marks):
            continue
        inside = getattr(statement, "body", None) or getattr(statement, "cases", None)
        if inside:
            last = max(statement.lineno, _start(inside[0]) - 1)
        wanted += [(index, number) for number in marks if first <= number <= last]
        for field in ("body", "orelse", "finalbody"):
            _mark(getattr(statement, field, []), marks)
        for clause in getattr(statement, "handlers", getattr(statement, "cases", ())):
            _mark(clause.body, marks, range(_start(clause), _start(clause.body[0])))
    earliest = 0
    while wanted and earliest < len(block) and _must_lead(block[earliest]):
        earliest += 1
    for index, number in reversed(wanted):
        text = "\n" * (number - 1) + f"{NAME}[{marks[number]}]"
        mark: Any = _compile(text, "", "exec", _ast.PyCF_ONLY_AST)
        block.insert(max(index, earliest), mark.body[0])


def _start(node: "Any") -> int:
    first = [*getattr(node, "decorator_list", ()), getattr(node, "pattern", node)][0]
    return int(first.lineno)


def _must_lead(statement: "Any") -> bool:
    """A docstring, or an import from the future."""
    is_constant = type(statement) is _ast.Expr and type(statement.value) is _ast.Constant
    return is_constant or getattr(statement, "module", None) == "__future__"
