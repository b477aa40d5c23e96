"""What the rules for numbers share."""

import re

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.inference import INTEGER, Types
from reknit.languages.go.scopes import items, side
from reknit.languages.shared.tree import Tree
from reknit.proposers.rules.go import _edits
from reknit.records.repair import Edit

ROUNDING = r"math\.(Round|RoundToEven|Floor|Ceil|Trunc)"
KEEPING = r"math\.(Abs|Max|Min|Pow|Mod)|float64"  # whole, if what they are given is


def divisions(node: Node) -> list[Node]:
    """In an arithmetical expression itself, and not in its calls or indexes."""
    node = scopes.bare(node)
    if node.type != "binary_expression" or scopes.operator(node) not in ("+", "-", "*", "/"):
        return []
    inner = [each for operand in items(node) for each in divisions(operand)]
    return [node] * (scopes.operator(node) == "/") + inner


def widened(tree: Tree, node: Node, kind: str) -> list[Edit]:
    """Convert each operand, so that no division drops its fraction."""
    if not divisions(node):
        return [_edits.wrapped(tree, node, kind)]
    operands = items(scopes.bare(node))
    variable = [each for each in operands if not tree.plays("number", each)] or operands[:1]
    return [edit for each in variable for edit in widened(tree, each, kind)]


def is_floor_meant(tree: Tree, division: Node) -> bool:
    """As where it is made to round up, or where its remainder is taken too."""
    left, right = (scopes.squeezed(tree, each) for each in items(division))
    function = scopes.squeezed(tree, scopes.around(division, *scopes.FUNCTIONS))
    spare = f"+{int(right) - 1})" if right.isdigit() else f"+{right}-1)"
    return left.endswith(spare) or f"{left}%{right}" in function


def is_whole(types: Types, node: Node) -> bool:
    tree = types.tree
    node = scopes.bare(scopes.source_of(tree, node))
    name = scopes.callee(tree, node)
    if re.fullmatch(ROUNDING, name) or INTEGER.fullmatch(types.of(node)):
        return True
    if re.fullmatch(KEEPING, name):
        return all(is_whole(types, each) for each in side(node, "arguments"))
    is_exact = node.type == "binary_expression" and scopes.operator(node) in ("+", "-", "*")
    return is_exact and all(is_whole(types, each) for each in items(node))
