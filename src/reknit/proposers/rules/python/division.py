"""`/` for `//` behind an index or a count, and `^` for `**`."""

import ast
import re
from collections.abc import Iterator

from reknit.languages.python import flow, inferred
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, dotted, find, literal
from reknit.records.repair import Edit, Reading

ERRORS = ("TypeError", "ValueError", "IndexError")
NEEDS_WHOLE = (
    r"'float' object cannot be interpreted|indices must be integers.*(float|__index__)"
    r"|non-int of type 'float'|format code '[dbx]' for object of type 'float'|only integers"
)
Division = ast.BinOp | ast.AugAssign


def read(scene: Scene) -> Iterator[Reading]:
    if scene.matching(r"for \^: .*'float'"):
        for node in scene.within(ast.BinOp):
            if isinstance(node.op, ast.BitXor):
                yield Reading(
                    "a power is written `**`", 0.85, (_operator(scene.file, node, "^", "**"),)
                )
    if not scene.matching(NEEDS_WHOLE):
        return
    floats = inferred.of_kind(scene, "float")
    divisions = _divisions(scene, floats or inferred.of_kind(scene, ""))
    if not divisions:
        return
    edits = tuple(_operator(file, node, "/", "//") for file, node in divisions)
    yield Reading("`/` always gives a float, and a whole number is needed: `//`", 0.8, edits)
    # In `done / total * 30`, to round first loses the share.
    if any(_is_scaled(*each) for each in divisions) and floats:
        edits = tuple(edit for each in floats for edit in scene.file.wrap(each, "int("))
        is_halved = any(literal(getattr(each, "right", None)) == 2 for _, each in divisions)
        reason = "a whole number is needed, once the share has been scaled"
        yield Reading(reason, 0.75 if is_halved else 0.85, edits)
    (file, only), *others = divisions
    if not others and isinstance(only, ast.BinOp) and _counts_chunks(scene, file, only):
        size = file.atom(only.right)
        edit = file.replace(only, f"({file.source(only.left)} + {size} - 1) // {size}")
        yield Reading("a whole number is needed, and a last short part counts", 0.8, (edit,))


def _divisions(scene: Scene, values: list[ast.expr]) -> list[tuple[Tree, Division]]:
    waiting = [flow.Source(scene.file, each) for each in values]
    found: list[tuple[Tree, Division]] = []
    for start in waiting:
        for file, made, _ in flow.trail_from(scene, start) if len(waiting) < 30 else ():
            if isinstance(made, ast.BinOp):
                if isinstance(made.op, ast.Div) and not isinstance(literal(made.right), float):
                    found.append((file, made))
                waiting += [
                    each
                    for side in (made.left, made.right)
                    if (each := flow.Source(file, side)) not in waiting
                ]
            elif isinstance(made, ast.Name):
                found += [
                    (file, each)
                    for each in find(file.body_of(made), ast.AugAssign)
                    if isinstance(each.op, ast.Div) and dotted(each.target) == made.id
                ]
    return list(dict.fromkeys(found))


def _is_scaled(file: Tree, division: Division) -> bool:
    """Whether the quotient is multiplied by a number, at once or under its name."""
    holder = file.parent(division)
    named = holder.targets[0] if isinstance(holder, ast.Assign) else None
    uses = file.reads(dotted(named), named) if named else [division]
    return any(
        isinstance(product := file.parent(each), ast.BinOp)
        and isinstance(product.op, ast.Mult)
        and not any(
            isinstance(side, ast.List) or isinstance(literal(side), str)
            for side in (product.left, product.right)
        )
        for each in uses
    )


def _counts_chunks(scene: Scene, file: Tree, division: ast.BinOp) -> bool:
    """Whether the loop that it counts cuts a slice of the divisor's length each time."""
    cuts = [each.upper for each in find(scene.statement, ast.Slice) if each.upper]
    size = re.compile(rf"(?<![\w.]){re.escape(file.source(division.right))}\b")
    is_length = "len(" in file.source(division.left) and "interpreted" in scene.message
    return is_length and any(size.search(scene.file.source(each)) for each in cuts)


def _operator(file: Tree, node: Division, old: str, new: str) -> Edit:
    start = file.text.index(
        old, file.span(node.left if isinstance(node, ast.BinOp) else node.target)[1]
    )
    return file.splice(start, start + len(old), new)
