"""The small edits that are searched in the languages that tree-sitter reads.

Each costs a whole run of the tests, so there are fewer than in Python.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, first_line, last_line
from reknit.proposers.search.confusions import OTHERS
from reknit.records.repair import Edit, Reading
from reknit.seams import Line

CONDITION, DATA = 1.01, 0.9
MAX_VARIABLES = 6
# Each way to write the operators that OTHERS knows.
SPELLINGS: tuple[dict[str, str], ...] = (
    {"==": "===", "!=": "!=="},
    {"and": "&&", "or": "||"},
    {"==": "-eq", "!=": "-ne", "<": "-lt", "<=": "-le", ">": "-gt", ">=": "-ge"},
    {"+": "+=", "-": "-=", "*": "*=", "/": "/="},
    {},
)
PAIRS = (
    *(("++", "--"), ("..", "..."), ("true", "false"), ("+=", "="), ("-z", "-n"), ("??", "||")),
    *(("break", "continue"), ("break", "next"), ("if", "unless")),
)
SIBLINGS = (
    *(("min", "max"), ("Min", "Max"), ("floor", "ceil", "round"), ("Floor", "Ceil", "Round")),
    *(("some", "every"), ("any?", "all?", "none?"), ("first", "last"), ("select", "reject")),
    *(("startsWith", "endsWith"), ("start_with?", "end_with?"), ("HasPrefix", "HasSuffix")),
    *(("toLowerCase", "toUpperCase"), ("downcase", "upcase"), ("ToLower", "ToUpper")),
    *(("indexOf", "lastIndexOf"), ("index", "rindex"), ("Index", "LastIndex"), ("keys", "values")),
    *(("push", "unshift"), ("pop", "shift"), ("min_by", "max_by"), ("even?", "odd?")),
    *(("padStart", "padEnd"), ("ljust", "rjust"), ("replace", "replaceAll"), ("sub", "gsub")),
    *(("find", "findIndex", "filter"), ("map", "forEach"), ("each", "map"), ("len", "cap")),
    *(("Before", "After"), ("take", "drop"), ("slice", "splice"), ("head", "tail")),
)


class Mutator:
    def __init__(self, scene: Scene) -> None:
        self._tree = scene.tree_of

    def statement_of(self, path: str, line: int) -> int | None:
        statement = self._tree(path).statement_at(line)
        return first_line(statement) if statement else None

    def describe(self, path: str, line: int) -> tuple[str, str]:
        tree, statement = self._site(path, line)
        function = tree.enclosing("function", statement)
        while function and not tree.name_of(function) and tree.enclosing("function", function):
            function = tree.enclosing("function", function)
        return tree.lines[line - 1], tree.name_of(function) or str(function and function.start_byte)

    def influences(self, path: str, line: int) -> Iterator[tuple[Line, float]]:
        tree, statement = self._site(path, line)
        holder = tree.enclosing("statement", statement)
        if holder and tree.own("condition", holder):
            yield (path, first_line(holder)), CONDITION
        for name in set(map(tree.source, tree.own("name", statement))):
            origins = _outside_functions(tree).get(name, ())
            yield from (((path, origin), DATA) for origin in origins if origin < line)

    def guarded(self, path: str, line: int) -> int | None:
        tree, statement = self._site(path, line)
        inner = tree.all("statement", statement)[1:] if tree.own("condition", statement) else []
        return first_line(inner[0]) if inner else None

    def edits(self, path: str, line: int, tier: int) -> Iterator[Reading]:
        tree = self._tree(path)
        statement = self._site(path, line)[1]
        for make in TIERS[tier]:
            for node, text, support in make(tree, statement):
                what = (
                    f"`{text[:50]}` for `{tree.source(node)[:50]}`"
                    if text
                    else f"no `{tree.source(node)[:50]}`"
                )
                edit = tree.replace(node, text) if text or node != statement else tree.without(node)
                yield Reading(f"the tests call for {what}", support, (edit,))

    def idle(self, text: str, edits: Sequence[Edit]) -> int:
        known = self._tree(edits[0].path)
        tree = Tree(known.grammar, known.path, text)
        bindings = tree.all("binding")
        read = {tree.source(node) for node in set(tree.all("name")) - set(bindings)}
        return len(set(map(tree.source, bindings)) - read)

    def _site(self, path: str, line: int) -> tuple[Tree, Node]:
        tree = self._tree(path)
        return tree, tree.statement_at(line) or tree.root


@functools.lru_cache(maxsize=32)
def _outside_functions(tree: Tree) -> dict[str, list[int]]:
    """The statements that bind each name there."""
    found: dict[str, list[int]] = {}
    for binding in tree.all("binding"):
        origin = not tree.enclosing("function", binding) and tree.statement_at(first_line(binding))
        if origin:
            found.setdefault(tree.source(binding), []).append(first_line(origin))
    return found


Changes = Iterator[tuple[Node, str, float]]


def _operators(tree: Tree, statement: Node, rarity: int = 0) -> Changes:
    for node in tree.own("operator", statement):
        old = tree.source(node)
        spelling = next(each for each in SPELLINGS if old in each.values() or not each)
        if old in ("<", "<=", ">", ">=") and "===" in tree.text:
            spelling = SPELLINGS[0]
        plain = {written: meant for meant, written in spelling.items()}.get(old, old)
        for other in OTHERS.get(plain, ((), ()))[rarity]:
            is_written = other in spelling or (
                spelling in (SPELLINGS[0], {}) and other not in ("in", "//")
            )
            if is_written:
                yield node, spelling.get(other, other), 0.55 if rarity else 0.75


def _rare_operators(tree: Tree, statement: Node) -> Changes:
    return _operators(tree, statement, 1)


def _opposites(tree: Tree, statement: Node) -> Changes:
    words = [
        *tree.own("operator", statement),
        *tree.own("truth", statement),
        *statement.children[:1],
        statement,
    ]
    for node in words:
        for pair in PAIRS:
            if tree.source(node) in pair and tree.source(node) != "||":
                yield node, pair[pair[0] == tree.source(node)], 0.7
    yield from ((node, "", 0.7) for node in tree.own("negation", statement))
    for node in tree.own("condition", statement):
        if not tree.all("operator", node) and not tree.all("negation", node):
            yield node, "!" + " " * tree.plays("statement", node) + tree.source(node), 0.65


def _numbers(tree: Tree, statement: Node) -> Changes:
    for node in tree.own("number", statement):
        if (text := tree.source(node)).isdecimal():
            yield from (
                (node, str(int(text) + step), 0.7) for step in (1, -1) if int(text) + step >= 0
            )


def _siblings(tree: Tree, statement: Node) -> Changes:
    for node in dict.fromkeys([*tree.own("member", statement), *tree.own("name", statement)]):
        name = tree.source(node)
        others = [other for group in SIBLINGS if name in group for other in group if other != name]
        yield from ((node, other, 0.7) for other in others)


def _terms(tree: Tree, statement: Node) -> Changes:
    for sign in tree.own("operator", statement):
        whole = sign.parent
        if whole and "binary" in whole.type and len(sides := whole.named_children) == 2:
            if tree.source(sign) in ("+", "-", "*", "/", "&&", "||"):
                is_step = tree.source(sides[1]) == "1"
                yield whole, tree.source(sides[0]), 0.72 if is_step else 0.58
                yield from [(whole, tree.source(sides[1]), 0.58)] * (not is_step)
            if tree.source(sign) in ("-", "/", "%"):
                yield whole, f" {tree.source(sign)} ".join(map(tree.source, sides[::-1])), 0.7
    for node in tree.own("index", statement):
        if (
            not tree.plays("number", node)
            and not tree.plays("string", node)
            and not tree.all("number", node)
        ):
            yield from ((node, f"{tree.source(node)} {sign} 1", 0.68) for sign in "-+")
    for node in tree.own("arguments", statement):
        given = [tree.source(each) for each in node.named_children]
        is_bracketed = tree.source(node).startswith("(")
        for a, b in itertools.combinations(range(len(given) * (len(given) <= 3)), 2):
            if first_line(node) == last_line(node):
                swapped = list(given)
                swapped[a], swapped[b] = given[b], given[a]
                yield node, "(" * is_bracketed + ", ".join(swapped) + ")" * is_bracketed, 0.7


def _variables(tree: Tree, statement: Node) -> Changes:
    function = tree.enclosing("function", statement) or statement
    bindings = [
        each for each in tree.all("binding", function) if not tree.plays("function.name", each)
    ]
    for node in tree.own("name", statement):
        names = list(
            dict.fromkeys(
                tree.source(each) for each in reversed(bindings) if each.end_byte < node.start_byte
            )
        )
        if tree.source(node) in names and node not in bindings:
            yield from (
                (node, name, 0.65) for name in names[:MAX_VARIABLES] if name != tree.source(node)
            )


def _wider(tree: Tree, statement: Node) -> Changes:
    for node in tree.own("number", statement):
        text = tree.source(node)
        others = {
            "0",
            "1",
            "2",
            text + "0",
            text[:-1] or "0",
            *map(tree.source, tree.all("number")[:8]),
        }
        yield from ((node, other, 0.55) for other in sorted(others - {text}))
    members = [
        each
        for each in tree.all("member")
        if each.parent and not tree.plays("call", each.parent.parent)
    ]
    for node in tree.own("member", statement):
        receiver = tree.source(node.parent and node.parent.named_children[0])
        kin = {
            tree.source(each)
            for each in members
            if tree.source(each.parent and each.parent.named_children[0]) == receiver
        }
        yield from (
            (node, other, 0.6) for other in sorted(kin - {tree.source(node)})[:MAX_VARIABLES]
        )
    if tree.enclosing("function", statement) and first_line(statement) == last_line(statement):
        yield statement, "", 0.52


def _sums(tree: Tree, statement: Node) -> Changes:
    compared = [
        each.parent.named_children[-1]
        for each in tree.own("operator", statement)
        if each.parent and tree.source(each) in ("<", "<=", ">", ">=", "..", "...")
    ]
    given = [each for node in tree.own("arguments", statement) for each in node.named_children]
    for node in (*compared, *given):
        if (
            not node.named_children[2:]
            and not tree.all("number", node)
            and not tree.all("string", node)
        ):
            yield from ((node, f"{tree.source(node)} {sign} 1", 0.58) for sign in "-+")


TIERS = (
    (_operators, _opposites, _numbers, _siblings),
    (_terms, _variables),
    (_rare_operators, _wider),
    (_sums,),
)
