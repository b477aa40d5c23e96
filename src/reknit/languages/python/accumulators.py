"""Counters, sums and collections: the one kind of value that may be started from nothing."""

import ast

from reknit.languages.python.tree import Tree, called, dotted, find, literal, method, names

GROWERS = {"append": "[]", "extend": "[]", "insert": "[]", "add": "set()"}
EMPTY = (
    "0",
    "0.0",
    "1",
    "''",
    '""',
    "[]",
    "{}",
    "set()",
    "list()",
    "dict()",
    "list",
    "set",
    "int",
    "float",
)


def growth(tree: Tree, mention: ast.AST) -> ast.AST | None:
    """The operation by which a variable or entry grows at this mention of it, if it does."""
    holder = tree.parent(mention)
    if isinstance(holder, ast.AugAssign) and holder.target is mention:
        return holder
    if isinstance(holder, ast.Attribute) and holder.attr in GROWERS:
        return holder
    if (
        isinstance(holder, ast.Subscript)
        and isinstance(holder.ctx, ast.Store)
        and holder.value is mention
    ):
        return holder
    statement = tree.statement(mention)
    if (
        isinstance(holder, ast.BinOp)
        and isinstance(statement, ast.Assign)
        and statement.value is holder
    ):
        return holder if tree.source(statement.targets[0]) == tree.source(mention) else None
    return None


def is_updated(tree: Tree, binding: ast.AST) -> bool:
    """Whether a binding builds on the variable's earlier value, as in `n += 1` or `n = n + 1`."""
    holder = tree.parent(binding)
    return isinstance(holder, ast.AugAssign) or (
        isinstance(holder, ast.Assign) and dotted(binding) in names(holder.value)
    )


def is_start(tree: Tree, assignment: ast.Assign | ast.AnnAssign) -> bool:
    """Whether an assignment gives its empty value to something that the code then adds to."""
    target = assignment.targets[0] if isinstance(assignment, ast.Assign) else assignment.target
    if not assignment.value or tree.source(assignment.value) not in EMPTY:
        return False
    if isinstance(target, ast.Name):
        others: list[ast.AST] = tree.mentions(target.id, target)
    else:
        alike = find(tree.root, type(target))
        others = [each for each in alike if tree.source(each) == tree.source(target)]
    grown = [operation for each in others if (operation := growth(tree, each))]
    multiplied = any(isinstance(getattr(each, "op", None), ast.Mult) for each in grown)
    return bool(grown) and multiplied == (literal(assignment.value) == 1)


def starts_entry(tree: Tree, node: ast.If | ast.Call) -> bool:
    """Whether `if key not in table` or a call with a default just starts a tally's entry."""
    if isinstance(node, ast.If):
        absent = isinstance(node.test, ast.Compare) and isinstance(node.test.ops[0], ast.NotIn)
        starts = [
            each for each in node.body if isinstance(each, ast.Assign) and is_start(tree, each)
        ]
        return absent and not node.orelse and starts == node.body
    if not node.args or tree.source(node.args[-1]) not in EMPTY:
        return False
    statement = tree.statement(node)
    if method(node) == "defaultdict":
        table = dotted(statement.targets[0]) if isinstance(statement, ast.Assign) else ""
        entries = find(tree.root, ast.Subscript)
        return any(dotted(each.value) == table and growth(tree, each) for each in entries)
    if method(node) == "setdefault":
        return growth(tree, node) is not None
    if isinstance(statement, ast.Assign) and isinstance(
        entry := statement.targets[0], ast.Subscript
    ):
        same = called(node) == f"{dotted(entry.value)}.get" and names(entry.slice) == names(
            node.args[0]
        )
        return same and isinstance(tree.parent(node), ast.BinOp)
    return False
