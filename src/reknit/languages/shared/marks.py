"""See which statements a trial runs, by putting a marker in front of each in its copy."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from reknit.languages.shared.dialect import Dialect, Entries
from reknit.languages.shared.tree import Tree, ancestors, first_line, last_line
from reknit.records.repair import Edit, applied
from reknit.seams import Line


class Marks:
    def __init__(self, dialect: Dialect, text_of: Callable[[str], str]) -> None:
        self._dialect, self._text_of = dialect, text_of
        self._edits: dict[str, list[Edit]] = {}
        self._numbers: dict[Line, int] = {}
        self._lines: list[list[Line]] = [[]]  # by number, from 1
        self._tests = [""]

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
                self._tests.append(tree.text_of(names[0]))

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

    def ran(self, entries: Entries) -> dict[str, set[Line]]:
        """The watched lines that each test ran. Those that ran outside any are under ``""``."""
        found: dict[str, set[Line]] = {"": set()}
        running: dict[str, str] = {}
        for runner, number in (content for kind, content in entries if kind == "mark"):
            if -len(self._tests) < number < 0:
                running[runner] = self._tests[-number]
                found.setdefault(running[runner], set())
            elif 0 < number < len(self._lines):
                found[running.get(runner, "")].update(self._lines[number])
        return found
