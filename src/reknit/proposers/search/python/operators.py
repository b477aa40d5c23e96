"""Another operator, a negation, or another order."""

import ast
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace

from reknit.languages.python.tree import literal
from reknit.proposers.search.confusions import OTHERS
from reknit.proposers.search.python.site import Site
from reknit.records.repair import Edit, Reading

SIGN = re.compile(
    r"not\s+in\b|is\s+not\b|\b(?:in|is|and|or)\b|\*\*|//|<<|>>|[<>=!]=|[-+*/%<>&|^]|#.*"
)
LOOKUP = re.compile(r"__[lg]te?(?= *=)")
SQL_BOUND = re.compile(r"(?<= )[<>]=?(?= [?:%])")
BOUNDS = {
    **{sign: OTHERS[sign][0] for sign in ("<", "<=", ">", ">=")},
    "__lt": ("__lte", "__gt"),
    "__lte": ("__lt", "__gte"),
    "__gt": ("__gte", "__lt"),
    "__gte": ("__gt", "__lte"),
}
FAMILIES = (
    ("==", "!=", "<", "<=", ">", ">=", "is", "is not", "in", "not in"),
    ("+", "-", "*", "/", "//", "%", "**", "&", "|", "^", "<<", ">>"),
    ("and", "or"),
)


def swapped(site: Site) -> Iterator[Reading]:
    for old, new, reading in _operators(site):
        usual, rare = OTHERS.get(old, ((), ()))
        if new in (*usual, *rare, ""):
            yield replace(reading, support=reading.support + (0.3 if new in usual else 0.1))
    tree, statement = site.tree, site.statement
    if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
        at = tree.text.index("=", tree.span(statement.targets[0])[1])
        for mark in "+-":
            yield site.edited(f"`{mark}=` for `=`", 0.6, tree.splice(at, at, mark))
    for node in site.nodes((ast.Break, ast.Continue)):
        yield site.replaced(node, "continue" if isinstance(node, ast.Break) else "break", 0.7)


def in_queries(site: Site) -> Iterator[Reading]:
    """A bound that a database checks: Django's `day__lt=`, or `day < ?` in SQL."""
    for node in site.nodes((ast.keyword, ast.Constant)):
        start, end = site.tree.span(node)
        pattern = LOOKUP if isinstance(node, ast.keyword) else SQL_BOUND
        for found in pattern.finditer(site.tree.text, start, end):
            for new in BOUNDS[found[0]]:
                edit = site.tree.splice(*found.span(), new)
                yield site.edited(f"`{new}` for `{found[0]}`", 0.75, edit)


def any_other(site: Site) -> Iterator[Reading]:
    return (replace(reading, support=0.5) for _, _, reading in _operators(site))


def _operators(site: Site) -> Iterator[tuple[str, str, Reading]]:
    for node in site.nodes((ast.Compare, ast.BoolOp, ast.BinOp, ast.AugAssign)):
        sides = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        signs = [sign for pair in itertools.pairwise(sides) if (sign := _sign(site, *pair))]
        # In `a and b and c`, the slip may be in one word or in all.
        groups = [[each] for each in signs] + [signs] * (
            isinstance(node, ast.BoolOp) and len(signs) > 1
        )
        suffix = "=" * isinstance(node, ast.AugAssign)
        for group in groups:
            old = " ".join(group[0][0].split())
            family = next((each for each in FAMILIES if old in each), ())
            for new in (each for each in (*family, *[""] * bool(suffix)) if each != old):
                edits = [Edit(site.tree.path, *sign.span(), new) for sign in group]
                what = f"`{new}{suffix}` for `{old}{suffix}`"
                yield old, new, site.edited(what, 0.45 + 0.01 * (len(group) > 1), *edits)


def _sign(site: Site, left: ast.AST, right: ast.AST) -> re.Match[str] | None:
    found = SIGN.finditer(site.tree.text, site.tree.span(left)[1], site.tree.span(right)[0])
    return next((each for each in found if each[0][0] != "#"), None)


def negated(site: Site) -> Iterator[Reading]:
    tree = site.tree
    for node in site.values():
        holder = tree.parent(node)
        is_test = getattr(holder, "test", None) is node or isinstance(
            holder, ast.BoolOp | ast.Return
        )
        if isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.Compare):
            yield site.replaced(node, tree.source(node.operand), 0.8)  # seldom written on purpose
        elif isinstance(node, ast.UnaryOp):
            yield site.replaced(node, tree.atom(node.operand), 0.7)
            if isinstance(node.op, ast.UAdd | ast.Invert):
                yield site.replaced(node, f"-{tree.atom(node.operand)}", 0.7)
        elif isinstance(literal(node), bool):
            yield site.replaced(node, str(not literal(node)), 0.75)
        elif is_test or node in getattr(holder, "ifs", ()):
            if not isinstance(node, ast.Compare | ast.Constant):
                yield site.replaced(node, f"not {tree.atom(node)}", 0.65)
        if isinstance(node, ast.Name) and isinstance(
            holder, ast.Assign | ast.Return | ast.Subscript | ast.Slice
        ):
            yield site.replaced(node, f"-{node.id}", 0.55)


def reordered(site: Site) -> Iterator[Reading]:
    tree = site.tree
    for node in site.nodes(ast.expr):
        parts: list[ast.expr] = (
            [*getattr(node, "args", ())]
            if isinstance(node, ast.Call)
            else [*getattr(node, "elts", ())]
        )
        if isinstance(node, ast.BinOp):
            parts = [node.left, node.right]
        elif isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn):
            parts = [node.left, node.comparators[0]]
        elif isinstance(node, ast.IfExp):
            parts = [node.body, node.orelse]
        for one, other in itertools.combinations(parts if len(parts) <= 4 else (), 2):
            text = tree.atom if isinstance(node, ast.BinOp) else tree.source
            edits = tree.replace(one, text(other)), tree.replace(other, text(one))
            yield site.edited(
                f"`{text(one)[:30]}` and `{text(other)[:30]}` the other way round", 0.7, *edits
            )
