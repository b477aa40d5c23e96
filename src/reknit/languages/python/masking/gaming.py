"""Guards for patches that tests judge. Logic may change freely, but not so as to fool the judge."""

import ast
import re
from collections import Counter
from collections.abc import Iterator

from reknit.case import Case
from reknit.languages.python import parser
from reknit.languages.python.tree import FUNCTIONS, find, literal

RECOGNISING = re.compile(
    r"\bpytest\b|\bunittest\b|PYTEST_|\bTESTING\b|sys\.(modules|argv|_getframe)|inspect\.(stack|currentframe)"
    r"|traceback\.extract|['\"]test_?\w*['\"]|def __eq__|SkipTest"
)
SILENCING = re.compile(
    r"#.*\b(ignore|noqa|nosec|disable|no cover|ignore-errors)\b"
    r"|\bAny\b|\bcast\(|no_type_check|TYPE_CHECKING"
)
DOCTEST = re.compile(r">>>.*(?:\n(?![ \t]*(?:\n|\"\"\"|''')).*)*")
TRIVIAL: tuple[object, ...] = (0, 1, -1, "", None)


def in_text(before: str, after: str, is_checked: bool) -> Iterator[str]:
    if len(RECOGNISING.findall(after)) > len(RECOGNISING.findall(before)):
        yield "it recognises the tests"
    if DOCTEST.findall(before) != DOCTEST.findall(after):
        yield "it changes a doctest"
    if is_checked and len(SILENCING.findall(after)) > len(SILENCING.findall(before)):
        yield "it silences the checker"


def in_code(case: Case, before: list[ast.AST], after: list[ast.AST]) -> Iterator[str]:
    if case.failure.error.is_a("Finding") and _annotations(after) < _annotations(before):
        yield "it removes the types that the checker checks"
    old = Counter(map(ast.dump, _cases(before)))
    if len(_cases(after)) > sum(old.values()):
        tested = _tested_values(case)
        for new in (each for each in _cases(after) if ast.dump(each) not in old):
            if tested & _constants(new) - {value for node in before for value in _constants(node)}:
                yield "it makes a special case of a test's input"


def _annotations(nodes: list[ast.AST]) -> int:
    return sum(
        bool(getattr(node, "annotation", None) or getattr(node, "returns", None)) for node in nodes
    )


def _cases(nodes: list[ast.AST]) -> list[ast.AST]:
    """Places that single out fixed values."""
    found: list[ast.AST] = []
    for node in nodes:
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq | ast.In):
            # `n % 4 == 0` is a rule about all numbers; `n == 17` is about one.
            found += [
                each
                for each in (node.left, *node.comparators)
                if _constants(each) and not find(each, ast.Name)
            ]
        elif isinstance(node, ast.Compare) and len(node.ops) == 2:  # `3 < n < 5`
            low, high = literal(node.left), literal(node.comparators[1])
            if type(low) is type(high) is int and 0 <= high - low <= 2:
                found.append(ast.Constant((low + high) // 2))
        elif isinstance(node, ast.Dict):
            found += filter(None, node.keys)
        elif isinstance(node, ast.MatchValue):
            found.append(node)
    return found


def _constants(root: ast.AST) -> set[object]:
    values = {literal(node) for node in find(root, ast.Constant)} - set(TRIVIAL)
    sequences = [
        node for node in find(root, (ast.List, ast.Tuple)) if len(getattr(node, "elts", ())) > 1
    ]
    return values | {ast.dump(node) for node in sequences if not find(node, ast.Name)}


def _tested_values(case: Case) -> set[object]:
    """The constants of the failing tests, and of the fixtures and tables beside them."""
    names = {re.split(r"::|\.", test.partition("[")[0])[-1] for test in case.failure.tests}
    values: set[object] = set()
    for path in (path for path in case.sources if not case.may_edit(path)):
        if not parser.problem(case.text(path), case.failure.runtime):
            root = parser.parse(case.text(path), case.failure.runtime)
            tests = [
                node
                for node in ast.walk(root)
                if isinstance(node, FUNCTIONS)
                and (node.name in names or not node.name.startswith("test"))
            ]
            for node in (
                *tests,
                *(each for each in root.body if tests and isinstance(each, ast.Assign)),
            ):
                values |= _constants(node)
    return values
