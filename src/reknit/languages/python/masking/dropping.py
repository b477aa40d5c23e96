"""Whether a patch does less than the code did."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator

from reknit.languages.python.calls import call_of
from reknit.languages.python.masking.side import Side
from reknit.languages.python.tree import Tree, called, dotted, literal
from reknit.records.evidence import Error

STAND_INS = ("true", "false", "none", "null", "nil")  # other languages' constants


def dropped(error: Error, before: Side, after: Side) -> Iterator[str]:
    def is_action(node: ast.AST) -> bool:
        return isinstance(
            node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return | ast.For | ast.Delete
        )

    before = _without_receivers(error, before, after)
    if after.count(is_action) < before.count(is_action):
        yield "it drops a statement"
    quoted = {literal(node) for node in after.nodes} - {literal(node) for node in before.nodes}
    if _uses(after, set()) < _uses(before, quoted):
        yield "it drops a value that the code used"
    # A wrong wrapper, as in `len(3)`, is no work; and one call may replace a chain that is gone.
    allowance = error.is_a("TypeError") or bool(re.search(r"'(de|en)code'", error.message))
    is_rearranged = before.count(lambda node: isinstance(node, ast.expr)) == after.count(
        lambda node: isinstance(node, ast.expr)
    )
    if not is_rearranged and _operations(after) + allowance * 2 < _operations(before):
        yield "it drops the failing work"


def _without_receivers(error: Error, before: Side, after: Side) -> Side:
    """A standard method that became a function of its own package needs no object."""
    package = error.owner.module.partition(".")[0] if error.owner else ""
    member = error.details.get("member")
    moved = f"{package}.{member}"
    if package not in sys.stdlib_module_names or moved not in map(dotted, after.nodes):
        return before
    uses = [
        node for node in before.nodes if isinstance(node, ast.Attribute) and node.attr == member
    ]
    spared = {node for use in uses for node in ast.walk(use)}
    return Side(before.tree, [node for node in before.nodes if node not in spared])


def _is_module(tree: Tree, node: ast.AST) -> bool:
    root = dotted(node).partition(".")[0]
    return any(isinstance(each, ast.alias) for each in tree.bindings(root))


def _uses(side: Side, spared: set[object]) -> int:
    """How often data is read. Functions, classes and modules are not data."""
    tree = side.tree

    def is_use(node: ast.AST) -> bool:
        if not isinstance(getattr(node, "ctx", None), ast.Load) or not (name := dotted(node)):
            return False
        holder = tree.parent(node)
        is_stored_in = isinstance(holder, ast.Attribute) and isinstance(holder.ctx, ast.Store)
        if "." in name:
            return name.rpartition(".")[0] == "self"
        if call_of(tree, node) or is_stored_in or name in spared:
            return False
        if bindings := tree.bindings(name):
            return name != "self" and all(isinstance(each, ast.Name | ast.arg) for each in bindings)
        return not (hasattr(builtins, name) or name.lower() in STAND_INS or _is_owner(side, name))

    return side.count(is_use)


def _is_owner(side: Side, name: str) -> bool:
    """Whether an unknown name is used only as a module or a type would be."""
    reads = side.tree.reads(name)
    holders = [side.tree.parent(read) for read in reads]
    return not side.tree.bindings(name) and all(
        isinstance(each, ast.Attribute) or called(each) in ("map", "isinstance") for each in holders
    )


def _operations(side: Side) -> int:
    def operations(node: ast.AST) -> bool:
        if isinstance(node, ast.Attribute):
            return not _is_module(side.tree, node) and not isinstance(node.ctx, ast.Store)
        if isinstance(node, ast.Call):
            return not isinstance(node.func, ast.Attribute) or _is_module(side.tree, node.func)
        if isinstance(node, ast.BinOp):
            return bool(literal(node.right) != 1)  # one more or less is a bound, not work
        return isinstance(node, ast.Compare | ast.Subscript)

    return side.count(operations)
