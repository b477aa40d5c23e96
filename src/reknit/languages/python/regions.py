"""The least code that a running program needs, to take on some edits."""

import ast
import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from reknit.languages.python.tree import FUNCTIONS, Tree, first_line, tree_of
from reknit.records.evidence import Runtime
from reknit.records.repair import Edit


class Swap(NamedTuple):
    path: str
    line: int
    code: str
    owners: tuple[str, ...]  # the classes around it
    is_body: bool  # only the inside of a function changes, so nothing has to be run again


def swaps(
    edits: Sequence[Edit], text_of: Callable[[str], str], runtime: Runtime
) -> tuple[list[Swap], set[tuple[str, int]]]:
    """Also the lines of the statements that the edits touch."""
    grouped: dict[tuple[Tree, ast.stmt | None, tuple[str, ...]], list[Edit]] = {}
    touched = set()
    for edit in edits:
        tree = tree_of(edit.path, text_of(edit.path), runtime)
        first, last = tree.line_at(edit.start), tree.line_at(max(edit.start, edit.end - 1))
        statement, owners, lines = _region(tree, first, last)
        grouped.setdefault((tree, statement, owners), []).append(edit)
        touched |= {(edit.path, line) for line in lines}

    found = []
    for (tree, statement, owners), inside in grouped.items():
        line = first_line(statement) if statement else 1
        start, end = (
            tree.offset(line),
            tree.offset((statement.end_lineno or 0) + 1) if statement else len(tree.text),
        )
        code = tree.text[start:end]
        for edit in sorted(inside, key=lambda each: (each.start, each.end))[::-1]:
            code = code[: edit.start - start] + edit.text + code[edit.end - start :]
        body = (
            tree.offset(statement.body[0].lineno) if isinstance(statement, FUNCTIONS) else end + 1
        )
        found.append(
            Swap(tree.path, line, code, owners, all(edit.start >= body for edit in inside))
        )
    return found, touched


@functools.lru_cache(maxsize=4096)
def _region(tree: Tree, first: int, last: int) -> tuple[ast.stmt | None, tuple[str, ...], range]:
    """The outermost function that holds the lines, else the statement of the module or class."""
    # What is added just after a function, indented, belongs to it.
    inner = tree.statement_at(first) or tree.statement_at(first - 1)
    if not inner:
        return None, (), range(0)
    chain = [each for each in (inner, *tree.ancestors(inner)) if isinstance(each, ast.stmt)][::-1]
    functions: list[ast.stmt] = [each for each in chain if isinstance(each, FUNCTIONS)]
    region = (
        functions or [each for each in chain if not isinstance(each, ast.ClassDef)] or [inner]
    )[0]
    owners = tuple(
        each.name for each in chain[: chain.index(region)] if isinstance(each, ast.ClassDef)
    )
    if last > (region.end_lineno or 0) + 1:
        return None, (), range(0)
    end = inner.body[0].lineno - 1 if hasattr(inner, "body") else inner.end_lineno or 0
    return region, owners, range(inner.lineno, max(last, end, inner.lineno) + 1)
