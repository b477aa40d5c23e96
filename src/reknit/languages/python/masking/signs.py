"""The constructs by which code hides a failure. A patch may not add to them."""

import ast
import builtins
import re
from collections import Counter

from reknit.languages.python import accumulators
from reknit.languages.python.masking.side import Side
from reknit.languages.python.tree import (
    Function,
    Tree,
    called,
    code_in,
    dotted,
    literal,
    method,
    names,
    parameters,
)
from reknit.records.evidence import Error

EXITS = ("exit", "quit", "_exit", "abort")
LENIENT_CALLS = ("suppress", "fillna", "dropna", "nan_to_num", "filter", "discard", "zip_longest")
LENIENT_OPTIONS = re.compile(
    r"errors='(ignore|replace|coerce)'|on_bad_lines=|ignore_errors=True|missing_ok=True|default="
    r"|return_exceptions=True|(strict|check|verify|validate)\w*=False"
)
CLAMPS = ("min", "max", "clip", "clamp", "abs", "minimum", "maximum")
DEFAULTING = {
    "get": 1,
    "getattr": 3,
    "next": 2,
    "pop": 2,
    "setdefault": 1,
    "defaultdict": 1,
    "getenv": 2,
}


def is_stub(function: Function) -> bool:
    body = code_in(function)
    used = {name for statement in body for name in names(statement)}
    results = [
        node.value
        for statement in body
        for node in ast.walk(statement)
        if isinstance(node, ast.Return)
    ]
    echoes = len(body) == 1 and results and isinstance(results[0], ast.Name)
    is_constant = (
        results and all(not each or not names(each) for each in results) and len(results) < 2
    )
    unused = set(parameters(function)) - {"self", "cls"} - used
    return bool(echoes or is_constant or unused or not used - set(dir(builtins)))


def handlers(side: Side) -> Counter[str]:
    found = (node for node in side.nodes if isinstance(node, ast.ExceptHandler))
    return Counter(ast.dump(handler.type) if handler.type else "" for handler in found)


def catches(node: ast.AST) -> int:
    """More for a handler that catches more."""
    if not isinstance(node, ast.ExceptHandler):
        return 0
    if not node.type or names(node.type) & {"Exception", "BaseException"}:
        return 100
    return len(getattr(node.type, "elts", "1"))


def is_lenient(node: ast.AST) -> bool:
    if isinstance(node, ast.keyword):
        return (
            bool(LENIENT_OPTIONS.match(f"{node.arg}={literal(node.value)!r}"))
            and dotted(node.value) != "str"
        )
    return method(node) in LENIENT_CALLS or dotted(node).endswith("excepthook")


def checks(side: Side, error: Error) -> Counter[object]:
    """Each check by its operators and limits only, so that a name in it may be mended."""
    found: Counter[object] = Counter()
    for node in side.nodes:
        is_guard = isinstance(node, ast.If) and any(
            isinstance(each, ast.Raise) or method(getattr(each, "value", None)) in EXITS
            for each in node.body
        )
        if isinstance(node, ast.Assert) and error.is_a("AssertionError"):
            found[ast.dump(node.test)] += 1
        elif isinstance(node, ast.Assert | ast.If) and (is_guard or isinstance(node, ast.Assert)):
            parts = [
                each
                for each in ast.walk(node.test)
                if isinstance(each, ast.cmpop | ast.boolop | ast.operator | ast.unaryop)
                or is_number(each)
            ]
            found[tuple(sorted(map(ast.dump, parts)))] += 1
        elif isinstance(node, ast.Raise) or (
            isinstance(node, ast.keyword)
            and node.arg in ("check", "strict")
            and literal(node.value)
        ):
            found[type(node)] += 1
    return found


def rejects(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise | ast.Assert)


def returns(node: ast.AST) -> bool:
    return isinstance(node, ast.Return)


def may_return(error: Error) -> bool:
    """Whether a forgotten `return` could be the fault."""
    return "None" in error.message or error.is_a("AssertionError", "TypeError")


def gives_up(node: ast.AST) -> bool:
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Return) and not (node.value and names(node.value))
    )


def conditions(tree: Tree, node: ast.AST) -> int:
    if isinstance(node, ast.BoolOp):
        # A loop that walks a sequence is meant to stop at its end.
        bounded = isinstance(tree.parent(node), ast.While) and "len" in names(node.values[0])
        return len(node.values) - 1 - bounded
    if isinstance(node, ast.If):
        return not accumulators.starts_entry(tree, node)
    if isinstance(node, ast.comprehension):
        return len(node.ifs)
    if isinstance(node, ast.IfExp | ast.While):
        return 1
    return 0


def clamps(tree: Tree, node: ast.AST) -> bool:
    holder = tree.parent(node)
    if isinstance(node, ast.Call) and method(node) in CLAMPS:
        is_bound = isinstance(holder, ast.Slice | ast.Assign) or called(holder) == "range"
        return not (is_bound and any(called(argument) == "len" for argument in node.args))
    return (
        isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Mod)
        and not isinstance(literal(node.left), str)
    )


def is_number(node: ast.AST) -> bool:
    return type(literal(node)) in (int, float)


def invents(tree: Tree, node: ast.AST) -> bool:
    if isinstance(node, ast.Call) and len(node.args) >= DEFAULTING.get(method(node), 99):
        return not accumulators.starts_entry(tree, node)
    if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        is_fixed = not names(node.value) - set(dir(builtins)) and "input" not in names(node.value)
        is_made_up = is_fixed or isinstance(node.value, ast.Lambda)
        return is_made_up and not accumulators.is_start(tree, node)
    if isinstance(node, ast.arguments):
        return any(not names(each) for each in node.defaults)
    return False


def data_constants(side: Side) -> Counter[object]:
    """Numbers that are data, not an index, a bound or a comparison."""
    found: Counter[object] = Counter()
    for node in filter(is_number, side.nodes):
        around = [node, *side.tree.ancestors(node)]
        if not any(
            isinstance(each, ast.Subscript | ast.Compare) or called(each) == "range"
            for each in around
        ):
            found[literal(node)] += 1
    return found
