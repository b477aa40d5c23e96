"""Well-known slips with NumPy's arrays and pandas' tables."""

import ast
from collections.abc import Iterator

from reknit.languages.python import inferred
from reknit.languages.python.calls import in_brackets
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, literal, method
from reknit.records.repair import Edit, Reading

ERRORS = ("TypeError", "ValueError", "KeyError")
ARRAYS = ("ndarray", "Series", "DataFrame")


def read(scene: Scene) -> Iterator[Reading]:
    file = scene.file
    for call in scene.suspects(ast.Call) if scene.matching(r"Cannot interpret '\d+' as a") else ():
        if method(call) in ("zeros", "ones", "empty") and call.args[1:]:
            yield Reading("a shape goes as one tuple", 0.9, in_brackets(file, call, "()"))
    for entry in scene.suspects(ast.Subscript) if scene.error.is_a("KeyError") else ():
        table = scene.value(entry.value)
        if table and table.type == "DataFrame" and isinstance(entry.slice, ast.Tuple):
            if all(repr(literal(each)) in table.keys for each in entry.slice.elts):
                names = ", ".join(map(file.source, entry.slice.elts))
                edit = file.replace(entry.slice, f"[{names}]")
                yield Reading("several columns go as one list", 0.9, (edit,))
    if scene.matching("truth value of (a Series|an array with more)") and (
        isinstance(scene.statement, ast.Assign | ast.Return | ast.Expr)
    ):
        tests = [each for each in scene.within(ast.BoolOp) if _is_mask(scene, each)]
        outermost = [each for each in tests if file.parent(each) not in tests]
        if len(outermost) == 1:
            edit = _by_element(file, outermost[0])
            yield Reading("arrays are joined element by element with `&` and `|`", 0.85, (edit,))


def _is_mask(scene: Scene, node: ast.expr) -> bool:
    """`a or b` between arrays themselves picks one, and is no mask."""
    if isinstance(node, ast.BoolOp):
        return all(_is_mask(scene, each) for each in node.values)
    whole = ast.Is | ast.IsNot | ast.In | ast.NotIn
    if not isinstance(node, ast.Compare) or isinstance(node.ops[0], whole):
        return False
    return any(_is_array(scene, each) for each in (node.left, *node.comparators))


def _is_array(scene: Scene, node: ast.expr) -> bool:
    """The probe takes no column from its table, so that is told by its name."""
    if isinstance(node, ast.Attribute | ast.Subscript) and (table := scene.value(node.value)):
        column = node.attr if isinstance(node, ast.Attribute) else literal(node.slice)
        if table.type == "DataFrame":
            return repr(column) in table.keys
    return inferred.kind(scene, node) in ARRAYS


def _by_element(file: Tree, test: ast.BoolOp) -> Edit:
    parts = [
        _by_element(file, each).text if isinstance(each, ast.BoolOp) else file.source(each)
        for each in test.values
    ]
    sign = " & " if isinstance(test.op, ast.And) else " | "
    return file.replace(test, sign.join(f"({part})" for part in parts))
