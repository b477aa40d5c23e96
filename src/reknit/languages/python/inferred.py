"""What can be known of an expression's type: from its live value, else from its form."""

import ast
from collections.abc import Iterator

from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, called, literal, method
from reknit.records.evidence import Value

RESULTS = {
    **dict.fromkeys(
        ("input", "str", "readline", "strip", "rstrip", "lower", "upper", "join"), "str"
    ),
    **dict.fromkeys(("split", "readlines", "splitlines", "list", "sorted"), "list"),
    **dict.fromkeys(("int", "len", "ord"), "int"),
    **{name: name for name in ("float", "map", "filter", "zip", "range", "set", "dict", "tuple")},
}
FORMS = {
    ast.List: "list",
    ast.ListComp: "list",
    ast.JoinedStr: "str",
    ast.GeneratorExp: "generator",
    ast.Tuple: "tuple",
    ast.Dict: "dict",
    ast.Compare: "bool",
}
NUMBERS = ("int", "float")
LAZY = ("map", "filter", "zip", "generator", "reader", "DictReader", "enumerate", "reversed")


def kind(scene: Scene, node: ast.AST) -> str:
    """The name of the type, or "" if it is not known."""
    if value := scene.value(node):
        return value.type
    if isinstance(node, ast.Constant):
        return type(node.value).__name__
    if isinstance(node, ast.BinOp):
        sides = {kind(scene, node.left), kind(scene, node.right)}
        if sides <= set(NUMBERS):
            return "float" if "float" in sides or isinstance(node.op, ast.Div) else "int"
        if len(sides) == 1:
            return sides.pop()
        return "str" if "str" in sides and isinstance(node.op, ast.Add) else ""
    return RESULTS.get(method(node)) or FORMS.get(type(node), "")


def of_kind(scene: Scene, *kinds: str) -> list[ast.expr]:
    """The operands of the failing operation that have one of these types."""
    return [node for node in operands(scene) if kind(scene, node) in kinds]


def operands(scene: Scene) -> list[ast.expr]:
    operations = (ast.BinOp, ast.Compare, ast.Call, ast.Subscript, ast.Attribute, ast.UnaryOp)
    holders: list[ast.AST] = [*scene.suspects(operations)]
    if not isinstance(scene.node, operations):
        holders = [
            scene.statement,
            *scene.within((*operations, ast.FormattedValue, ast.comprehension)),
        ]
    found = [part for holder in holders for part in _parts(holder)]
    return list(dict.fromkeys(found))


def _parts(node: ast.AST) -> Iterator[ast.expr]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.keyword | ast.Slice | ast.Starred):
            yield from _parts(child)
        elif isinstance(child, ast.expr):
            is_target = isinstance(getattr(child, "ctx", None), ast.Store) and not isinstance(
                node, ast.AugAssign
            )
            if not is_target:
                yield child


def plain_items(scene: Scene, call: ast.Call) -> str:
    """The type of what a method's container holds, if that is numbers or text."""
    value = scene.value(call.func.value) if isinstance(call.func, ast.Attribute) else None
    found = value.items[0].type if value and value.items else ""
    return found if found in (*NUMBERS, "str") else ""


def text_of(value: Value | None) -> str | None:
    if value and value.type == "str" and not value.text.endswith("..."):
        return str(ast.literal_eval(value.text))
    return None


def fits(file: Tree, use: ast.AST, value: Value | None) -> bool:
    """Whether a value could stand where `use` does. What is not known could."""
    holder = file.parent(use)
    if not value:
        return True
    is_plain = value.type in (*NUMBERS, "bool", "NoneType")
    if isinstance(holder, ast.Call) and holder.func is use:
        return value.callable
    if isinstance(holder, ast.Attribute):
        sample = {
            "int": 0,
            "float": 0.0,
            "str": "",
            "list": [],
            "dict": {},
            "set": set(),
            "tuple": (),
        }
        return value.type not in sample or hasattr(sample[value.type], holder.attr)
    if value.callable or value.type == "module":
        return isinstance(holder, ast.keyword | ast.ExceptHandler) or called(holder) in (
            "map",
            "filter",
            "isinstance",
        )
    if isinstance(holder, ast.Subscript):
        return not is_plain if holder.value is use else value.type not in ("list", "dict", "set")
    if isinstance(holder, ast.For | ast.comprehension) or called(holder) in (
        "len",
        "sum",
        "sorted",
    ):
        return not is_plain
    if (
        isinstance(holder, ast.Compare)
        and isinstance(holder.ops[0], ast.In | ast.NotIn)
        and holder.left is not use
    ):
        return not is_plain and (value.type != "str" or type(literal(holder.left)) is not int)
    if called(holder) == "range":
        return value.type == "int"
    if isinstance(holder, ast.BinOp) and isinstance(
        holder.op, ast.Sub | ast.Div | ast.FloorDiv | ast.Pow
    ):
        return value.type not in ("str", "list", "dict", "tuple")
    return True
