"""An index that goes one past the end."""

import ast
import re
from collections.abc import Iterator

from reknit.languages.python import flow
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, called, dotted, find, literal
from reknit.records.repair import Edit, Reading

ERRORS = ("IndexError",)


def read(scene: Scene) -> Iterator[Reading]:
    file = scene.file
    for node in scene.suspects(ast.Subscript):
        sequence, index = scene.value(node.value), scene.value(node.slice)
        if not sequence or not index or not sequence.size or index.text != str(sequence.size):
            continue
        name = file.source(node.value)
        reason = f"the last index of `{name}` is one less than its length"
        if sequence.size == 12 and "month" in file.source(node.slice).lower():
            yield Reading(
                "months count from 1, and an index from 0", 0.8, file.wrap(node.slice, "", " - 1")
            )
        for tree, made, _ in flow.origins(scene, node.slice):
            if called(made) == "len" and not tree.loops(node):
                yield Reading(reason, 0.75, tree.wrap(made, "", " - 1"))
            elif called(made) in ("int", "map"):
                yield Reading(
                    "the input counts from 1, and an index from 0",
                    0.4,
                    file.wrap(node.slice, "", " - 1"),
                )
        for variable in find(node.slice, ast.Name):
            offset = file.source(node.slice) != variable.id
            for loop in [*scene.within(ast.comprehension), *file.loops(node)]:
                if isinstance(loop, ast.While):
                    yield from _while(file, loop, variable.id, offset, reason)
                elif (
                    dotted(loop.target) == variable.id
                    and isinstance(loop.iter, ast.Call)
                    and called(loop.iter) == "range"
                ):
                    yield from _range(file, loop.iter, node, offset, reason)


def _one_less(file: Tree, limit: ast.expr) -> Edit:
    if isinstance(limit, ast.BinOp) and isinstance(limit.op, ast.Add) and literal(limit.right) == 1:
        return file.replace(limit, file.source(limit.left))
    return file.wrap(limit, "", " - 1")[1]


def _range(
    file: Tree, call: ast.Call, entry: ast.Subscript, offset: bool, reason: str
) -> Iterator[Reading]:
    if len(call.args) == 3:
        if re.fullmatch(r"-\s*1", file.source(call.args[2])):
            yield Reading(reason, 0.7, (_one_less(file, call.args[0]),))
        return
    start, stop = (
        (0, call.args[0]) if len(call.args) == 1 else (literal(call.args[0]), call.args[1])
    )
    if isinstance(stop, ast.Constant) or (start is None and "len" not in file.source(stop)):
        return
    scope = (
        file.parent(file.parent(call) or call)
        if isinstance(file.parent(call), ast.comprehension)
        else file.parent(call)
    )
    entries = [
        file.source(each.slice)
        for each in find(scope or call, ast.Subscript)
        if file.source(each.value) == file.source(entry.value) and call not in file.ancestors(each)
    ]
    has_neighbour = len(set(entries)) > 1
    if start == 1 and not offset and not has_neighbour:
        # Counting from 1 to n: either the numbers are meant and the index is not, or neither is.
        same = [
            each
            for each in find(scope or call, ast.Subscript)
            if file.source(each) == file.source(entry)
        ]
        yield Reading(
            "the count starts at 1, and an index at 0",
            0.6,
            tuple(file.wrap(each.slice, "", " - 1")[1] for each in same),
        )
        yield Reading(reason, 0.4, (_one_less(file, stop),))
    elif (
        ahead := re.fullmatch(r"\w+ ?\+ ?(.+)", file.source(entry.slice)) if has_neighbour else None
    ):
        # A window that looks ahead must stop that far short of the end.
        short = file.wrap(stop, "", f" - {ahead[1]}" if ahead[1].isalnum() else f" - ({ahead[1]})")[
            1
        ]
        is_whole = file.source(stop) == f"len({file.source(entry.value)})" or ahead[1] != "1"
        yield Reading(reason, 0.7, (short if is_whole else _one_less(file, stop),))
    else:
        # To stop short of the end of another sequence leaves out its last item.
        is_anothers = (
            called(stop) == "len" and file.source(stop) != f"len({file.source(entry.value)})"
        )
        is_sure = has_neighbour or not (offset or is_anothers)
        yield Reading(reason, 0.7 if is_sure else 0.45, (_one_less(file, stop),))


def _while(
    file: Tree, loop: ast.While, variable: str, offset: bool, reason: str
) -> Iterator[Reading]:
    for test in find(loop.test, ast.Compare):
        if dotted(test.left) == variable and len(test.ops) == 1:
            start = file.text.find("<=", file.span(test.left)[1], file.span(test)[1])
            if start >= 0:
                yield Reading(reason, 0.75, (file.splice(start, start + 2, "<"),))
            elif offset and isinstance(test.ops[0], ast.Lt):
                yield Reading(reason, 0.45, (_one_less(file, test.comparators[0]),))
