"""The smallest pieces of code that could hold a fault, for a model to rewrite."""

import ast
import bisect
import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from reknit import spelling
from reknit.case import Case
from reknit.languages.python import flow, lexer
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import (
    FUNCTIONS,
    Tree,
    called,
    find,
    first_line,
    position,
    tree_of,
)
from reknit.records.repair import Unit, merged_units

MAX_LINES = 45
MAX_SUSPECTS = 8
AROUND_SYNTAX = 4


def of(case: Case) -> list[Unit]:
    found: list[Unit] = []
    if case.failure.frame:
        scene = Scene(case)
        found += _parsed(scene) if scene.is_parsed else _unparsed(scene)
    ranked = []
    for path, line in case.suspects[:MAX_SUSPECTS]:
        tree = tree_of(path, case.text(path), case.failure.runtime)
        if statement := tree.statement_at(line):
            ranked.append(replace(_around(tree, statement), suspects=(line,)))
    # The stack of a wrong answer shows only the test.
    found = ranked + found if case.failure.error.is_a("AssertionError") else found + ranked
    return merged_units(each for each in found if case.may_edit(each.path))


def _unparsed(scene: Scene) -> Iterator[Unit]:
    count = len(scene.starts) - 1
    lines = [bisect.bisect(scene.starts, each.start) for each in lexer.statements(scene.text, True)]
    for reach in (AROUND_SYNTAX, MAX_LINES // 2):
        near = [line for line in lines if abs(line - scene.frame.line) <= reach] or [
            min(count, scene.frame.line)
        ]
        yield Unit(scene.frame.path, near[0], near[-1], suspects=(min(count, scene.frame.line),))


def _parsed(scene: Scene) -> Iterator[Unit]:
    if missing := _missing_function(scene):
        yield missing
    yield replace(_around(scene.file, scene.statement), suspects=(scene.frame.line,))
    for part in [scene.node] if isinstance(scene.node, ast.expr) else []:
        for node in find(part, (ast.Name, ast.Call)):
            for source in flow.origins(scene, node)[:2]:
                unit = _around(source.file, source.file.statement(source.node))
                yield replace(unit, suspects=position(source.node)[:1])
            for tree, function in flow.functions_named(scene, called(node)):
                yield _around(tree, function.body[0])
    caller = scene.caller
    while caller:
        yield _around(caller.file, caller.statement)
        caller = caller.caller


def _around(tree: Tree, statement: ast.stmt) -> Unit:
    """The function that holds a statement; else, or if that is long, the statements near it."""
    function = tree.function(statement)
    if function and _length(function) <= MAX_LINES:
        return Unit(tree.path, first_line(function), function.end_lineno or 0)
    fitting = [
        each
        for each in tree.ancestors(statement)
        if isinstance(each, ast.stmt) and _length(each) <= MAX_LINES
    ]
    centre = fitting[-1] if fitting else statement
    holder = tree.parent(centre)
    block = next(
        value for value in vars(holder).values() if isinstance(value, list) and centre in value
    )
    low = high = block.index(centre)

    def fits(first: int, last: int, added: int) -> bool:
        in_range = 0 <= first <= last < len(block)
        is_definition = in_range and isinstance(block[added], (*FUNCTIONS, ast.ClassDef))
        return (
            in_range
            and not is_definition
            and block[last].end_lineno - first_line(block[first]) < MAX_LINES
        )

    while fits(low - 1, high, low - 1):
        low -= 1
    while fits(low, high + 1, high + 1):
        high += 1
    first = first_line(block[low])
    return Unit(tree.path, first, min(block[high].end_lineno, first + 2 * MAX_LINES))


def _length(statement: ast.stmt) -> int:
    return (statement.end_lineno or 0) - first_line(statement) + 1


def _missing_function(scene: Scene) -> Unit | None:
    match = scene.matching(r"name '(\w+)' is not defined")
    if not match or not any(called(call) == match[1] for call in scene.within(ast.Call)):
        return None
    tree, name = scene.file, match[1]
    top = [scene.statement, *tree.ancestors(scene.statement)][-2]
    assert isinstance(top, ast.stmt)
    functions = [
        each for each in tree.root.body if isinstance(each, FUNCTIONS) and each.lineno < top.lineno
    ]
    kin = [each for each in functions if set(spelling.words(each.name)) & set(spelling.words(name))]
    example = min(kin[::-1], key=_length) if kin else None
    shown = [tree.source(example)] if example and _length(example) <= MAX_LINES // 3 else []
    shown.append(
        textwrap.dedent(
            tree.indent(scene.statement) + re.split(r":\n", tree.source(scene.statement))[0]
        )
    )
    following = tree.root.body[tree.root.body.index(kin[-1]) + 1] if kin else top
    line = tree.line_at(tree.before(following, "").start)
    return Unit(tree.path, line, line - 1, name, "\n\n".join(shown))
