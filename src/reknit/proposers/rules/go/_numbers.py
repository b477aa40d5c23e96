"""What the rules for numbers share."""

import re

from reknit.languages.go import scopes
from reknit.languages.go.inference import INTEGER, Types
from reknit.languages.shared.code import Code
from reknit.proposers.rules.go import _edits
from reknit.records.repair import Edit

ROUNDING = r"math\.(Round|RoundToEven|Floor|Ceil|Trunc)"
KEEPING = r"math\.(Abs|Max|Min|Pow|Mod)|float64"  # whole, if what they are given is


def divisions(node: Code) -> list[Code]:
    """In an arithmetical expression itself, and not in its calls or indexes."""
    node = scopes.bare(node)
    if node.type != "binary_expression" or node["operator"].text not in ("+", "-", "*", "/"):
        return []
    inner = [each for operand in node.children for each in divisions(operand)]
    return [node] * (node["operator"].text == "/") + inner


def widened(node: Code, kind: str) -> list[Edit]:
    """Convert each operand, so that no division drops its fraction."""
    if not divisions(node):
        return [_edits.wrapped(node, kind)]
    operands = scopes.bare(node).children
    variable = [each for each in operands if not each.plays("number")] or operands[:1]
    return [edit for each in variable for edit in widened(each, kind)]


def is_floor_meant(division: Code) -> bool:
    """As where it is made to round up, or where its remainder is taken too."""
    left, right = (scopes.squeezed(each) for each in division.children)
    function = scopes.squeezed(division.inside(*scopes.FUNCTIONS))
    spare = f"+{int(right) - 1})" if right.isdigit() else f"+{right}-1)"
    return left.endswith(spare) or f"{left}%{right}" in function


def is_whole(types: Types, node: Code) -> bool:
    node = scopes.bare(scopes.source_of(node))
    name = node["function"].text
    if re.fullmatch(ROUNDING, name) or INTEGER.fullmatch(types.of(node)):
        return True
    if re.fullmatch(KEEPING, name):
        return all(is_whole(types, each) for each in node["arguments"].children)
    is_exact = node.type == "binary_expression" and node["operator"].text in ("+", "-", "*")
    return is_exact and all(is_whole(types, each) for each in node.children)
