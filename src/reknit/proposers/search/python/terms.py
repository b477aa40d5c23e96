"""A term, an argument or a wrapper too many or too few."""

import ast
from collections.abc import Iterator

from reknit.languages.python.calls import appended
from reknit.languages.python.tree import called, dotted, literal, method
from reknit.proposers.search.python.site import Site
from reknit.records.repair import Reading

WRAPPERS = ("abs", "int", "float", "round", "len", "str", "sorted", "set", "list", "sum")
ENDINGS = (
    ".lower()",
    ".upper()",
    ".strip()",
    ".copy()",
    ".encode()",
    "[::-1]",
    "[1:]",
    "[:-1]",
    "[0]",
    "[-1]",
)
OPTIONS = {
    "sorted": ("reverse=True", "key=len", "key=abs", "key=str.lower"),
    "sort": ("reverse=True", "key=len", "key=abs", "key=str.lower"),
    "min": ("key=len", "key=abs"),
    "max": ("key=len", "key=abs"),
    "enumerate": ("1",),
    "round": ("1", "2"),
    "split": ("1", '" "', '","'),
    "pop": ("0",),
}
NOT_NUMBERS = (
    ast.Constant,
    ast.Compare,
    ast.BoolOp,
    ast.List,
    ast.Tuple,
    ast.Dict,
    ast.Lambda,
    ast.JoinedStr,
    ast.ListComp,
    ast.GeneratorExp,
    ast.IfExp,
)


def _counts(site: Site) -> Iterator[tuple[ast.expr, bool]]:
    """Whole expressions that may be numbers, and whether each is a bound or an index."""
    for node in site.values():
        holder = site.tree.parent(node)
        in_sum = isinstance(holder, ast.BinOp) and isinstance(holder.op, ast.Add | ast.Sub)
        is_holder = isinstance(holder, ast.Attribute | ast.For | ast.comprehension) or (
            isinstance(holder, ast.Subscript) and holder.value is node
        )
        is_negated = isinstance(getattr(holder, "op", None), ast.Not)
        is_truth = (
            is_negated or isinstance(holder, ast.BoolOp) or getattr(holder, "test", None) is node
        )
        if (
            not isinstance(node, NOT_NUMBERS)
            and not is_truth
            and not in_sum
            and not is_holder
            and called(holder) != "len"
        ):
            yield node, isinstance(holder, ast.Subscript | ast.Slice) or called(holder) == "range"


def off_by_one(site: Site) -> Iterator[Reading]:
    for node, is_bound in _counts(site):
        # One that ends in a number gets another number instead.
        if not (
            isinstance(node, ast.BinOp)
            and isinstance(node.op, ast.Add | ast.Sub)
            and literal(node.right) is not None
        ):
            for sign in "+-":
                yield site.operand(
                    node,
                    f"{site.tree.source(node)} {sign} 1",
                    0.45
                    if dotted(node).rpartition(".")[2].isupper() and not is_bound
                    else 0.7
                    if is_bound
                    else 0.58,
                )


def dropped(site: Site) -> Iterator[Reading]:
    tree = site.tree
    for node in site.values():
        if isinstance(node, ast.BinOp):
            for kept, gone in ((node.left, node.right), (node.right, node.left)):
                text = tree.source(kept) if kept is node.left else tree.atom(kept)
                yield site.replaced(node, text, 0.72 if literal(gone) == 1 else 0.62)
        elif isinstance(node, ast.BoolOp):
            word = " and " if isinstance(node.op, ast.And) else " or "
            for gone in node.values:
                rest = [
                    tree.atom(each) if isinstance(each, ast.BoolOp) else tree.source(each)
                    for each in node.values
                    if each is not gone
                ]
                yield site.replaced(node, word.join(rest), 0.55)
        elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
            yield site.replaced(node, tree.source(node.value), 0.62)
            for bound in filter(None, (node.slice.lower, node.slice.upper, node.slice.step)):
                yield site.edited(
                    f"a slice without `{tree.source(bound)}`", 0.6, tree.replace(bound, "")
                )
        elif isinstance(node, ast.Call):
            inner = node.func.value if isinstance(node.func, ast.Attribute) else None
            for kept in filter(None, (inner, *node.args[:2])):
                yield site.replaced(
                    node,
                    tree.atom(kept)
                    if isinstance(tree.parent(node), ast.BinOp | ast.Attribute)
                    else tree.source(kept),
                    0.6,
                )
    for call in site.nodes(ast.Call):
        given = [*call.args, *call.keywords]
        for surplus in (
            *call.args[1:][-1:],
            *call.args[:1] * (called(call) == "range" and len(given) == 2),
            *call.args[:1] * (method(call) in ("split", "strip", "pop") and len(given) == 1),
            *call.keywords,
        ):
            others = ", ".join(tree.source(each) for each in given if each is not surplus)
            yield site.replaced(call, f"{tree.source(call.func)}({others})", 0.62)


def wrapped(site: Site) -> Iterator[Reading]:
    tree = site.tree
    for node in site.values():
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            sides = node.left, node.comparators[0]
            for form in ("set({})", "sorted({})", "abs({})", "len({})", "{}.lower()"):
                edits = [
                    tree.replace(
                        each, form.format(tree.atom(each) if form[0] == "{" else tree.source(each))
                    )
                    for each in sides
                ]
                yield site.edited(f"`{form.format('...')}` on both sides", 0.55, *edits)
        if isinstance(node, ast.Constant | ast.Compare | ast.BoolOp | ast.Lambda):
            continue
        for name in WRAPPERS:
            if name not in (called(node), called(tree.parent(node))):
                yield site.replaced(node, f"{name}({tree.source(node)})", 0.55)
        if not isinstance(node, ast.BinOp | ast.GeneratorExp):
            yield from (site.replaced(node, tree.atom(node) + ending, 0.53) for ending in ENDINGS)
        if isinstance(tree.parent(node), ast.For | ast.comprehension | ast.Return):
            for name in site.variables(node)[-4:]:
                yield from (
                    site.replaced(node, tree.atom(node) + cut, 0.5)
                    for cut in (f"[:{name}]", f"[{name}:]")
                )
            for option in OPTIONS["sorted"][:3]:
                yield site.replaced(node, f"sorted({tree.source(node)}, {option})", 0.5)


def options(site: Site) -> Iterator[Reading]:
    tree = site.tree
    for call in site.nodes(ast.Call):
        for option in OPTIONS.get(method(call), ()):
            yield site.edited(
                f"`{option}` in the call of `{method(call)}`",
                0.6,
                appended(tree, call, option),
            )
        if called(call) == "range" and len(call.args) == 1:
            for start in (
                "1",
                "2",
                *(f"{name}{more}" for name in site.variables(call)[:3] for more in ("", " + 1")),
            ):
                yield site.edited(
                    f"a range that starts at `{start}`",
                    0.6,
                    tree.wrap(call.args[0], f"{start}, ")[0],
                )
    # Brackets that were left out: `a + b * c` for `(a + b) * c`, or `a * b + c` for `a * (b + c)`.
    for node in site.nodes(ast.BinOp):
        if isinstance(node.right, ast.BinOp):
            edits = tree.wrap(node, "(")[0], tree.wrap(node.right.left, "")[1]
            yield site.edited("brackets round the first terms", 0.6, *edits)
        if isinstance(node.left, ast.BinOp):
            edits = tree.wrap(node.left.right, "(")[0], tree.wrap(node, "")[1]
            yield site.edited("brackets round the last terms", 0.6, *edits)


def added(site: Site) -> Iterator[Reading]:
    tree = site.tree
    small = [
        repr(each) for each in dict.fromkeys((2, *site.constants)) if type(each) is int and each > 1
    ][:3]
    for node, _ in _counts(site):
        for term in (*site.variables(node)[:5], *small):
            for sign in ("+", "-", "*", "/", "//", "%", *["**"] * term.isdigit()):
                left = tree.source(node) if sign in "+-" else tree.atom(node)
                yield site.operand(node, f"{left} {sign} {term}", 0.5)
        # A different bound altogether.
        for name in site.variables(node)[:6] if isinstance(node, ast.BinOp | ast.Call) else ():
            for form in ("{}", "-{}", "len({})", "{} + 1"):
                yield site.operand(node, form.format(name), 0.45)
