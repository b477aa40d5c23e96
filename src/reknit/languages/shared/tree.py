"""A parsed file. A language's `syntax.scm` says which of its nodes play which part.

@statement     one that stands in a block, so that another could be put before it
@function      a definition of any kind; @function.name, its name
@binding       a name, where it is given a meaning
@name          any use of a variable or a function by its bare name
@member        a name after a dot
@call, @arguments, @index, @operator, @negation, @string, @number, @truth, @comment
@condition     the test of a branch or a loop; @branch, the whole of such a statement
@import        the text that names another file or a library
@test          a test; @test.name, its name; @test.body, its block
@mask.*, @keep.*, @sound, @setting   see masking.py
"""

import bisect
import functools
import re
from collections.abc import Callable, Iterator

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from reknit import diffs
from reknit.records.repair import Edit
from reknit.workspace import line_starts


class Grammar:
    def __init__(self, load: Callable[[], object], *query_files: str) -> None:
        self._load, self._query_files = load, query_files

    @functools.cached_property
    def language(self) -> Language:
        return Language(self._load())

    @functools.cached_property
    def query(self) -> Query:
        sources = []
        for path in self._query_files:
            with open(path, encoding="utf-8") as file:
                sources.append(file.read())
        return Query(self.language, "\n".join(sources))


class Tree:
    def __init__(self, grammar: Grammar, path: str, text: str) -> None:
        self.grammar, self.path, self.text = grammar, path, text
        self.lines = diffs.lines(text)
        self._data = text.encode()
        self._parsed = Parser(grammar.language).parse(self._data)
        self.root = self._parsed.root_node
        self._starts = line_starts(self.lines)
        # Rules ask these again and again, and a file may be long.
        self._players = functools.cache(lambda part: frozenset(self.all(part)))
        self.by_text = functools.cache(self._by_text)
        self.every = functools.cache(self._every)

    @functools.cached_property
    def parts(self) -> dict[str, list[Node]]:
        found = QueryCursor(self.grammar.query).captures(self.root)
        return {
            part: sorted(set(nodes), key=lambda node: (node.start_byte, -node.end_byte))
            for part, nodes in found.items()
        }

    def all(self, part: str, within: Node | None = None) -> list[Node]:
        """In the order of the text, outermost first."""
        nodes = self.parts.get(part, [])
        return inner(within, nodes) if within else nodes

    def plays(self, part: str, node: Node | None) -> bool:
        return node in self._players(part)

    def _every(self, *types: str) -> list[Node]:
        if not types:
            return list(walk(self.root))
        return [node for node in self.every() if node.type in types]

    def _by_text(self, part: str) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = {}
        for node in self.all(part):
            found.setdefault(self.source(node), []).append(node)
        return found

    def enclosing(self, part: str, node: Node) -> Node | None:
        return next((each for each in ancestors(node) if self.plays(part, each)), None)

    def source(self, node: Node | None) -> str:
        return self._data[node.start_byte : node.end_byte].decode() if node else ""

    def span(self, node: Node) -> tuple[int, int]:
        if len(self._data) == len(self.text):
            return node.start_byte, node.end_byte
        return self._offset(*node.start_point), self._offset(*node.end_point)

    def _offset(self, row: int, column: int) -> int:
        line = self.lines[row] if row < len(self.lines) else ""
        return self._starts[row] + len(line.encode()[:column].decode())

    def offset(self, line: int) -> int:
        return self._starts[min(line - 1, len(self.lines))]

    def indent(self, line: int) -> str:
        text = self.lines[line - 1] if line <= len(self.lines) else ""
        return text[: len(text) - len(text.lstrip(" \t"))]

    def statement_at(self, line: int) -> Node | None:
        """The first that starts on the line, else the innermost that holds it."""
        statements = self.all("statement")
        at = bisect.bisect_left(statements, line, key=first_line)
        if statements[at : at + 1] and first_line(statements[at]) == line:
            return statements[at]
        return next((each for each in reversed(statements[:at]) if last_line(each) >= line), None)

    def own(self, part: str, statement: Node) -> list[Node]:
        """Those of a statement itself, and not of the statements on later lines inside it."""
        later = [
            each
            for each in self.all("statement", statement)
            if first_line(each) > first_line(statement)
        ]
        return [
            node for node in self.all(part, statement) if not any(holds(e, node) for e in later)
        ]

    def name_of(self, function: Node | None) -> str:
        names = self.all("function.name", function) if function else []
        return self.source(names[0]) if names and names[0].parent == function else ""

    def visible(self, node: Node) -> list[str]:
        """The names that the file binds in a function round the node, or in none. Latest first."""
        scopes = (None, node, *ancestors(node))
        found = [binding for scope in scopes for binding in self._bound.get(scope, ())]
        found.sort(key=lambda each: (each.start_byte > node.start_byte, -each.start_byte))
        return list(dict.fromkeys(map(self.source, found)))

    @functools.cached_property
    def _bound(self) -> dict[Node | None, list[Node]]:
        """The bindings, by the function in which they hold."""
        owners: dict[Node, Node | None] = dict.fromkeys(self.all("binding"))
        for function in self.all("function"):
            name = function.child_by_field_name("name")
            owners |= {each: function for each in self.all("binding", function) if each != name}
        found: dict[Node | None, list[Node]] = {}
        for binding, owner in owners.items():
            found.setdefault(owner, []).append(binding)
        return found

    def mended(self, edit: Edit) -> "Tree | None":
        """With an edit made, if it is then well formed. Only what has changed is parsed again."""
        head = self.text[: edit.start].encode()
        old, new = (head + each.encode() for each in (self.text[edit.start : edit.end], edit.text))
        known = self._parsed.copy()
        known.edit(len(head), len(old), len(new), *map(_point, (head, old, new)))
        data = new + self._data[len(old) :]
        if Parser(self.grammar.language).parse(data, known).root_node.has_error:
            return None
        return Tree(self.grammar, self.path, data.decode())

    def text_of(self, string: Node) -> str:
        return re.sub(r"""(?s)\A(["'`])(.*)\1\Z""", r"\2", self.source(string))

    def replace(self, node: Node, text: str) -> Edit:
        return Edit(self.path, *self.span(node), text)

    def without(self, statement: Node) -> Edit:
        start, end = self.offset(first_line(statement)), self.offset(last_line(statement) + 1)
        is_alone = self.text[start:end].strip() == self.source(statement).strip()
        return Edit(self.path, start, end, "") if is_alone else self.replace(statement, "")


@functools.lru_cache(maxsize=64)
def tree_of(grammar: Grammar, path: str, text: str) -> Tree:
    return Tree(grammar, path, text)


def _point(head: bytes) -> tuple[int, int]:
    return head.count(b"\n"), len(head) - head.rfind(b"\n") - 1


def first_line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    row, column = node.end_point
    return row + (column > 0 or row == node.start_point[0])


def holds(outer: Node, node: Node) -> bool:
    return outer.start_byte <= node.start_byte and node.end_byte <= outer.end_byte


def inner(outer: Node, nodes: list[Node]) -> list[Node]:
    """Those that it holds, of nodes in the order of the text."""
    first, last = (
        bisect.bisect_left(nodes, at, key=lambda node: node.start_byte)
        for at in (outer.start_byte, outer.end_byte)
    )
    return [node for node in nodes[first:last] if node.end_byte <= outer.end_byte]


def ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield (node := parent)


def walk(node: Node, *types: str) -> Iterator[Node]:
    """The node and all inside it, or only those of some types."""
    waiting = [node]
    while waiting:
        each = waiting.pop()
        if not types or each.type in types:
            yield each
        waiting += reversed(each.children)
