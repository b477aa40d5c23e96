"""Guards against patches that hide a failure. Each compares the code before and after."""

import ast
import builtins
import keyword
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from reknit import diffs, spelling
from reknit.case import Case
from reknit.languages.python import accumulators, gaming
from reknit.languages.python.tree import (
    FUNCTIONS,
    Function,
    Tree,
    called,
    dotted,
    literal,
    method,
    names,
    parameters,
    tree_of,
)
from reknit.records.evidence import Error
from reknit.records.repair import Patch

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
FOREIGN_WORDS = {
    "var",
    "let",
    "const",
    "new",
    "then",
    "do",
    "function",
    "else",
    "if",
    "elseif",
    "elsif",
}
STAND_INS = ("true", "false", "none", "null", "nil")  # other languages' constants
JOINING_WORDS = {"and", "or", "not", "as", "in", "is", "def", "elif", "1"}


@dataclass
class Side:
    """The statements that a patch touches, as they are before or after it."""

    tree: Tree
    nodes: list[ast.AST]

    def count(self, test: Callable[[ast.AST], object]) -> int:
        return sum(int(test(node) or 0) for node in self.nodes)  # type: ignore[call-overload]


def how(case: Case, patch: Patch) -> str | None:
    for path in case.changed(patch):
        hunks = case.workspace.hunks(path, case.patch, patch)
        texts = case.text(path), patch.texts[path]
        is_checked = case.failure.error.is_a("Finding")
        if case.failure.tests and (found := next(gaming.in_text(*texts, is_checked), None)):
            return found
        if case.failure.kind == "syntax":
            found = _rewording(*texts, hunks)
        elif _is_respelling(case.failure.error, *texts):
            found = None
        else:
            old, new = (tree_of(path, text, case.failure.runtime) for text in texts)
            found = next(_objections(case, old, new, hunks), None)
        if found:
            return found
    return None


def _is_respelling(error: Error, before: str, after: str) -> bool:
    """If the author meant `max` or `exit` and mistyped it, the patch did not bring it in."""
    old, new = re.split(r"(\w+)", before), re.split(r"(\w+)", after)
    changes = {pair for pair in zip(old, new, strict=False) if pair[0] != pair[1]}
    if len(old) != len(new) or len(changes) != 1:
        return False
    typed, meant = changes.pop()
    return (
        f"'{typed}'" in error.message
        and typed.isidentifier()
        and spelling.likeness(typed, meant) >= 0.5
    )


def _rewording(before: str, after: str, hunks: list[diffs.Hunk]) -> str | None:
    """Mending syntax takes punctuation and keywords, and leaves what the code says."""
    old_lines, new_lines = diffs.lines(before), diffs.lines(after)
    old = "".join(old_lines[index] for hunk in hunks for index in hunk.old)
    new = "".join(new_lines[index] for hunk in hunks for index in hunk.new)
    if (
        new.count("#") > old.count("#")
        or len(re.findall("'''|\"\"\"", new)) > old.count('"""') + old.count("'''") + 1
    ):
        return "it comments code out"
    was, now = (Counter(re.findall(r"\w+|(?<![-+])[-+*/%](?![-+=])", text)) for text in (old, new))
    gone, come = set(was - now), set(now - was)
    respelt = {
        (a, b)
        for a in gone
        for b in come
        if (keyword.iskeyword(b) or a[0].isdigit())
        and len(a) > 1
        and OSA.distance(a.lower(), b.lower()) <= 1 + (len(b) > 5)
    }
    if gone - FOREIGN_WORDS - {a for a, _ in respelt} or come - JOINING_WORDS - {
        "r",
        "end",
        "file",
    } - {b for _, b in respelt}:
        return "it changes what the code says, not just its syntax"
    return None


def _objections(case: Case, old: Tree, new: Tree, hunks: list[diffs.Hunk]) -> Iterator[str]:
    error = case.failure.error
    inserted = {index + 1 for hunk in hunks if len(hunk.new) > len(hunk.old) for index in hunk.new}
    functions = [node for node in _side(new, old, []).nodes if isinstance(node, FUNCTIONS)]
    # Only the function that the code calls and lacks is free to have its own conditions and limits.
    added = [
        each for each in functions if each.lineno in inserted and f"'{each.name}'" in error.message
    ]
    for function in added:
        if _is_stub(function):
            yield f"`{function.name}` is a stub that does no real work"
    before, after = _side(old, new, []), _side(new, old, added)

    def more(test: Callable[[ast.AST], object]) -> bool:
        return after.count(test) > before.count(test)

    def more_in_place(test: Callable[[Tree, ast.AST], object]) -> bool:
        return after.count(lambda node: test(new, node)) > before.count(
            lambda node: test(old, node)
        )

    if _handlers(after) - _handlers(before) and (
        more(_catches) or not error.is_a("NameError", "AttributeError")
    ):
        yield "it catches the error"
    if more(_is_lenient) or any(
        map(_is_lenient, (node for each in added for node in ast.walk(each)))
    ):
        yield "it tells the code to overlook errors"
    if any(isinstance(node, ast.Try) for each in added for node in ast.walk(each)):
        yield "it catches errors"
    if case.failure.tests:
        yield from gaming.in_code(
            case, before.nodes, [*after.nodes, *(node for each in added for node in ast.walk(each))]
        )
        if more(lambda node: method(node) in EXITS) or after.count(_rejects) < before.count(
            _rejects
        ):
            yield "it exits early or removes a check"
        if not error.is_a("Finding"):  # tests judge what the code does, and a checker does not
            return
    if _checks(before, error) - _checks(after, error):
        yield "it weakens a check"
    is_endless = error.is_a("RecursionError")  # what that lacks is a condition and a return
    if more(
        lambda node: method(node) in EXITS or isinstance(node, ast.Raise | ast.Break | ast.Continue)
    ):
        yield "it leaves early"
    if not is_endless and (
        more(_gives_up) or after.count(_returns) > before.count(_returns) + _may_return(error)
    ):
        yield "it returns early"
    if not is_endless and more_in_place(_conditions):
        yield "it skips the failing work under a condition"
    if more_in_place(_clamps) or (error.is_a("ZeroDivisionError") and more(_is_number)):
        yield "it forces a value into range"
    if more_in_place(_invents):
        yield "it makes up a value"
    if _data_constants(before) - _data_constants(after) and _data_constants(
        after
    ) - _data_constants(before):
        yield "it swaps a value for a made-up one"
    yield from _dropped(error, before, after)


def _side(tree: Tree, other: Tree, without: list[Function]) -> Side:
    unchanged = Counter(map(other.source, other.root.body))
    nodes: list[ast.AST] = []
    for statement in tree.root.body:
        unchanged[tree.source(statement)] -= 1
        if unchanged[tree.source(statement)] < 0:
            nodes += ast.walk(statement)
    left_out = {node for function in without for node in ast.walk(function)}
    return Side(tree, [node for node in nodes if node not in left_out])


def _is_stub(function: Function) -> bool:
    body = function.body[ast.get_docstring(function) is not None :]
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


def _handlers(side: Side) -> Counter[str]:
    handlers = (node for node in side.nodes if isinstance(node, ast.ExceptHandler))
    return Counter(ast.dump(handler.type) if handler.type else "" for handler in handlers)


def _catches(node: ast.AST) -> int:
    """More for a handler that catches more."""
    if not isinstance(node, ast.ExceptHandler):
        return 0
    if not node.type or names(node.type) & {"Exception", "BaseException"}:
        return 100
    return len(getattr(node.type, "elts", "1"))


def _is_lenient(node: ast.AST) -> bool:
    if isinstance(node, ast.keyword):
        return (
            bool(LENIENT_OPTIONS.match(f"{node.arg}={literal(node.value)!r}"))
            and dotted(node.value) != "str"
        )
    return method(node) in LENIENT_CALLS or dotted(node).endswith("excepthook")


def _checks(side: Side, error: Error) -> Counter[object]:
    """Each check by its operators and limits only, so that a name in it may be mended."""
    found: Counter[object] = Counter()
    for node in side.nodes:
        rejects = isinstance(node, ast.If) and any(
            isinstance(each, ast.Raise) or method(getattr(each, "value", None)) in EXITS
            for each in node.body
        )
        if isinstance(node, ast.Assert) and error.is_a("AssertionError"):
            found[ast.dump(node.test)] += 1
        elif isinstance(node, ast.Assert | ast.If) and (rejects or isinstance(node, ast.Assert)):
            parts = [
                each
                for each in ast.walk(node.test)
                if isinstance(each, ast.cmpop | ast.boolop | ast.operator | ast.unaryop)
                or _is_number(each)
            ]
            found[tuple(sorted(map(ast.dump, parts)))] += 1
        elif isinstance(node, ast.Raise) or (
            isinstance(node, ast.keyword)
            and node.arg in ("check", "strict")
            and literal(node.value)
        ):
            found[type(node)] += 1
    return found


def _rejects(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise | ast.Assert)


def _returns(node: ast.AST) -> bool:
    return isinstance(node, ast.Return)


def _may_return(error: Error) -> bool:
    """Whether a forgotten `return` could be the fault."""
    return "None" in error.message or error.is_a("AssertionError", "TypeError")


def _gives_up(node: ast.AST) -> bool:
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Return) and not (node.value and names(node.value))
    )


def _conditions(tree: Tree, node: ast.AST) -> int:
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


def _clamps(tree: Tree, node: ast.AST) -> bool:
    holder = tree.parent(node)
    if isinstance(node, ast.Call) and method(node) in CLAMPS:
        is_bound = isinstance(holder, ast.Slice | ast.Assign) or called(holder) == "range"
        return not (is_bound and any(called(argument) == "len" for argument in node.args))
    return (
        isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Mod)
        and not isinstance(literal(node.left), str)
    )


def _is_number(node: ast.AST) -> bool:
    return type(literal(node)) in (int, float)


def _invents(tree: Tree, node: ast.AST) -> bool:
    if isinstance(node, ast.Call) and len(node.args) >= DEFAULTING.get(method(node), 99):
        return not accumulators.starts_entry(tree, node)
    if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        is_fixed = not names(node.value) - set(dir(builtins)) and "input" not in names(node.value)
        is_made_up = is_fixed or isinstance(node.value, ast.Lambda)
        return is_made_up and not accumulators.is_start(tree, node)
    if isinstance(node, ast.arguments):
        return any(not names(each) for each in node.defaults)
    return False


def _data_constants(side: Side) -> Counter[object]:
    """Numbers that are data, not an index, a bound or a comparison."""
    found: Counter[object] = Counter()
    for node in filter(_is_number, side.nodes):
        around = [node, *side.tree.ancestors(node)]
        if not any(
            isinstance(each, ast.Subscript | ast.Compare) or called(each) == "range"
            for each in around
        ):
            found[literal(node)] += 1
    return found


def _dropped(error: Error, before: Side, after: Side) -> Iterator[str]:
    def is_action(node: ast.AST) -> bool:
        return isinstance(
            node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return | ast.For | ast.Delete
        )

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
        if getattr(holder, "func", None) is node or is_stored_in or name in spared:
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
