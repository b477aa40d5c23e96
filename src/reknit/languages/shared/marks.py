"""See which statements a trial runs, by putting a marker in front of each in its copy."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from tree_sitter import Node

from reknit.languages.shared.dialect import Dialect, Entries
from reknit.languages.shared.tree import Tree, ancestors, first_line, last_line
from reknit.records.evidence import WHOLE_COMMAND
from reknit.records.repair import Edit, applied
from reknit.seams import Line


class Marks:
    def __init__(self, dialect: Dialect, text_of: Callable[[str], str]) -> None:
        self._dialect, self._text_of = dialect, text_of
        self._edits: dict[str, list[Edit]] = {}
        self._numbers: dict[Line, int] = {}
        self._lines: list[list[Line]] = [[]]  # by number, from 1
        self._tests: list[tuple[str, set[str]]] = [("", set())]  # each name, and the words round it

    def watch(self, lines: Iterable[Line]) -> None:
        for path, line in lines:
            tree = self._dialect.tree(path, self._text_of(path))
            # A line that no statement holds, such as an import, runs when its file is loaded.
            statement = tree.statement_at(line) or self._first_in(tree, line)
            if not statement or tree.root.has_error:
                continue
            if (place := (path, first_line(statement))) not in self._numbers:
                self._numbers[place] = len(self._lines)
                self._lines.append([])
                self._put(tree, tree.span(statement)[0], self._numbers[place])
            self._lines[self._numbers[place]].append((path, line))

    def watch_all(self, path: str) -> None:
        statements = self._dialect.tree(path, self._text_of(path)).all("statement")
        self.watch((path, line) for line in dict.fromkeys(map(first_line, statements)))

    def watch_tests(self, path: str) -> None:
        tree = self._dialect.tree(path, self._text_of(path))
        for test in tree.all("test") if not tree.root.has_error else ():
            names, bodies = tree.all("test.name", test), tree.all("test.body", test)
            if names and bodies and (statements := tree.all("statement", bodies[0])):
                self._put(tree, tree.span(statements[0])[0], -len(self._tests))
                headings = (tree.lines[first_line(each) - 1] for each in ancestors(test))
                self._tests.append((tree.text_of(names[0]), _words(" ".join([path, *headings]))))

    def _first_in(self, tree: Tree, line: int) -> Node | None:
        """For a line such as a function's heading: the next statement of what holds it."""
        point = (line - 1, len(tree.indent(line)))
        node = tree.root.descendant_for_point_range(point, point) or tree.root
        for holder in (node, *ancestors(node)):
            if statements := tree.all("statement", holder):
                return next((each for each in statements if last_line(each) >= line), statements[0])
        return None

    def _put(self, tree: Tree, at: int, number: int) -> None:
        if marker := self._dialect.marker(tree.path, number):
            if tree.path not in self._edits:
                self._edits[tree.path] = self._dialect.marking(tree)
            self._edits[tree.path].append(Edit(tree.path, at, at, marker))

    @property
    def texts(self) -> dict[str, str]:
        return {path: applied(self._text_of(path), edits) for path, edits in self._edits.items()}

    def ran(self, entries: Entries, tests: Iterable[str] = ()) -> dict[str, set[Line]]:
        """The watched lines that these tests ran, if known. Those outside any are under ``""``."""
        found: dict[int, set[Line]] = {0: set()}
        running: dict[str, int] = {}
        named = defaultdict(set)
        for runner, number in (content for kind, content in entries if kind == "mark"):
            if -len(self._tests) < number < 0:
                running[runner] = -number
                found.setdefault(-number, set())
                named[self._tests[-number][0]].add(-number)
            elif 0 < number < len(self._lines):
                found[running.get(runner, 0)].update(self._lines[number])
        return {"": found[0], WHOLE_COMMAND: set().union(*found.values())} | {
            test: set().union(*(found[number] for number in numbers))
            for test in tests
            if (numbers := self._meant(test, named))
        }

    def _meant(self, test: str, named: Mapping[str, set[int]]) -> list[int]:
        """A runner puts a test's file and groups before its name, and Go its subtests after.

        Many tests share a name, so the one meant is the one with most of those words round it.
        """
        names = [*(test[at:] for at in range(len(test))), *re.findall(r"::([^/]+)/", test)]
        name = max((each for each in names if each in named), key=len, default="")
        words = _words(test[: test.rfind(name)])
        shared = {number: len(words & self._tests[number][1]) for number in named.get(name, ())}
        most = max(shared.values(), default=0)
        return [number for number in shared if shared[number] == most]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
