"""The bad value of a failure, the lines that could have made it, and its way from there."""

import ast
import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from reknit.case import Case
from reknit.languages.python import flow, inferred
from reknit.languages.python.calls import call_of
from reknit.languages.python.flow import Source
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import FUNCTIONS, find, method, position
from reknit.records.evidence import Value
from reknit.seams import Line

MAX_WAY = 12
DIVISIONS = (ast.Div, ast.FloorDiv, ast.Mod)

# Those of some lines that the failing run passes through; all of them, if that is not known.
Ran = Callable[[set[Line]], Collection[Line]]


class Trace(NamedTuple):
    bad: dict[str, str]
    origins: dict[Line, str]  # likeliest first, each with what it does
    way: list[Line]  # from the first of those towards the failure


class Origin(NamedTuple):
    line: Line
    note: str
    source: Source
    merit: int


def traced(case: Case, ran: Ran) -> Trace:
    scene = Scene(case)
    if not scene.is_parsed:
        return Trace({}, {}, [])
    if case.failure.kind == "timeout":
        loops = (scene.statement, *scene.file.loops(scene.statement))
        heads = [(scene.frame.path, each.lineno) for each in loops if isinstance(each, ast.While)]
        return Trace({}, dict.fromkeys(heads, "this loop has not ended"), [])
    node = max(_candidates(scene), key=lambda each: _blame(scene, each), default=None)
    if not node or not _blame(scene, node):
        return Trace({}, {}, [])
    value, name = scene.value(node), _short(case.masker.mask(scene.file.source(node)))
    text = value.text if value else "None" if _is_about_none(scene) else None
    kind, depth = _culprit(scene, value)
    trail = flow.trail(scene, node, depth)
    origins = sorted(_origins(scene, trail, kind), key=lambda each: -each.merit)
    if len(lines := {each.line for each in origins}) > 1:
        passed = ran(lines)
        origins = [each for each in origins if each.line in passed] or origins
    notes = {each.line: each.note or f"`{name}` comes from here" for each in origins[::-1]}
    return Trace(
        {name: text} if text else {},
        {each.line: notes[each.line] for each in origins},
        _way(scene, trail, origins[0]) if origins else [],
    )


def _candidates(scene: Scene) -> list[ast.expr]:
    holder = scene.file.parent(scene.statement)
    if isinstance(scene.statement, ast.Raise) and isinstance(holder, ast.If):
        return [*find(holder.test, ast.Name)]  # what the program's own check rejects
    if scene.undefined:
        return []
    parts = inferred.operands(scene)
    methods = [each for each in parts if call_of(scene.file, each)]
    parts += [each.value for each in (scene.lacking, *methods) if isinstance(each, ast.Attribute)]
    return [each for each in parts if not isinstance(each, ast.Constant)]


def _blame(scene: Scene, node: ast.expr) -> float:
    """How plainly the error is about this operand."""
    value, holder, message = scene.value(node), scene.file.parent(node), scene.message
    if scene.lacking and node is scene.lacking.value:
        return 0 if value and value.type == "module" else 5
    if scene.error.is_a("ZeroDivisionError") and isinstance(getattr(holder, "op", 0), DIVISIONS):
        return 5 * (node is not getattr(holder, "left", getattr(holder, "target", None)))
    if not value:
        return 0 if call_of(scene.file, node) else 3 if _is_about_none(scene) else 0.5
    if value.type == "NoneType" and "None" in message:
        return 4
    if value.type == "str" and value.text in message:
        return 3
    if _is_named(scene, value):
        # Of text and a number, it is mostly the text that nobody meant to have there.
        return 2.5 if value.type in ("str", "bytes") else 2
    if value.callable or value.type == "module":
        return 0
    if isinstance(holder, ast.Subscript) and scene.error.is_a("LookupError"):
        return 3 if value.size == 0 else 2 if node is holder.slice else 1.5
    return 1


def _is_named(scene: Scene, value: Value) -> bool:
    found = rf"(?<!expected )(?<!must be )\b{re.escape(value.type)}\b"
    return bool(re.search(found, scene.message))


def _culprit(scene: Scene, value: Value | None) -> tuple[str, int]:
    """The type that the error is about, and how far down in the value's elements that is."""
    level = [value] if value else []
    for depth in range(3):
        if named := [each.type for each in level if _is_named(scene, each)]:
            return min(named, key=lambda kind: kind not in ("NoneType", "str")), depth
        level = [item for each in level for item in each.items]
    return (value.type if value else "NoneType" * _is_about_none(scene)), 0


def _is_about_none(scene: Scene) -> bool:
    return "NoneType" in scene.message


def _origins(scene: Scene, trail: list[Source], kind: str) -> Iterator[Origin]:
    stack = {(frame.path, frame.line) for frame in scene.error.own_frames[:-1]}
    # Of all the calls that pass such a value, the one on the stack did so this time.
    passed = [each for each in trail if _statement_line(each) in stack]
    live = {source for each in passed for source in flow.trail_from(scene, each)}
    ends = set(flow.origins(scene, trail[0].node, trail[0].depth))
    for source in trail:
        file, node, depth = source
        made = "" if depth else _kind_made(node)
        called = flow.functions_named(scene, method(node)) if kind == "NoneType" else []
        if len(called) == 1 and not depth:
            tree, function = called[0]
            bare = [
                each
                for each in find(function, ast.Return)
                if not each.value and tree.function(each) is function
            ]
            for last in (*bare, *flow.open_ends(function.body)):
                note = f"`{function.name}` ends here, and returns nothing"
                yield Origin((tree.path, last.lineno), note, source, 1 + 2 * (source in live))
        elif source in ends and (not made or not kind or made == kind):
            merit = (made == kind != "") + 2 * (source in live)
            yield Origin((file.path, position(node)[0]), "", source, merit)


def _kind_made(node: ast.AST) -> str:
    if isinstance(node, ast.Constant):
        return type(node.value).__name__
    return inferred.RESULTS.get(method(node)) or inferred.FORMS.get(type(node), "")


def _way(scene: Scene, trail: list[Source], origin: Origin) -> list[Line]:
    lines: list[Line] = []
    for source in trail[: trail.index(origin.source) + 1]:
        line = source.file.path, position(source.node)[0]
        if line not in lines and len(lines) < MAX_WAY:
            lines += [line] * (origin.source in flow.trail_from(scene, source))
    return list(dict.fromkeys([origin.line, *reversed(lines)]))


def returns_to(case: Case, line: Line) -> list[Line]:
    """For a wrong answer: the `return` by which what a line works out leaves its function."""
    tree = Scene(case).tree(line[0])
    function = tree.enclosing(tree.statement_at(line[1]) or tree.root, FUNCTIONS)
    later = [each for each in find(function or ast.Pass(), ast.Return) if each.lineno >= line[1]]
    return [(tree.path, each.lineno) for each in later] if len(later) == 1 else []


def _statement_line(source: Source) -> Line:
    call = source.file.enclosing(source.node, ast.Call)
    return source.file.path, position(call or source.node)[0]


def _short(code: str) -> str:
    code = " ".join(code.split())
    return code if len(code) <= 60 else code[:57] + "..."
