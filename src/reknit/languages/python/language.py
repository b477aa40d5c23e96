"""Python, as a Language."""

import ast
import re
import tokenize
from collections.abc import Iterator
from dataclasses import replace

from reknit.case import Case
from reknit.languages.python import hints, latent, masking, merge, parser, static, triage, units
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import tree_of
from reknit.languages.python.witness import Witness
from reknit.proposers.rules import python as rules
from reknit.records.repair import Reading
from reknit.seams import Mutator
from reknit.workspace import Workspace


class Python:
    name = "python"
    defining = "def"
    triage = staticmethod(triage.advice)
    masking = staticmethod(masking.how)
    new_errors = staticmethod(static.new_errors)
    units = staticmethod(units.of)
    hints = staticmethod(hints.of)
    latent = staticmethod(latent.failures)
    merge = staticmethod(merge.merged)

    def witness(self, workspace: Workspace) -> Witness:
        return Witness(workspace)

    def mutator(self, case: Case) -> Mutator:
        from reknit.proposers.search import python  # only tests call for a search

        return python.Mutator(case)

    def encoding(self, source: bytes) -> str:
        return tokenize.detect_encoding(iter(source.splitlines(keepends=True)).__next__)[0]

    def syntax_error(self, case: Case, path: str, text: str) -> str | None:
        error = parser.problem(text, case.failure.runtime)
        return f"{error.msg} on line {error.lineno}" if error else None

    def is_executable(self, case: Case, path: str, text: str, line: int) -> bool:
        statement = tree_of("", text, case.failure.runtime).statement_at(line)
        is_declaration = isinstance(statement, ast.Global | ast.Nonlocal)
        return bool(statement and statement.lineno == line and not is_declaration)

    def has_output(self, case: Case) -> bool:
        frame = case.failure.frame
        return bool(frame and re.search(r"\bprint\((?!.*\bfile=)", case.text(frame.path)))

    def readings(self, case: Case) -> Iterator[Reading]:
        frame = case.failure.frame
        if frame and case.failure.error.is_a("Finding"):
            # A checker's words vary, so the rules get ours for the same line.
            for foreseen in latent.failures(case):
                if foreseen.frame and foreseen.frame.place == frame.place:
                    yield from rules.readings(Scene(replace(case, failure=foreseen)))
        elif frame:
            yield from rules.readings(Scene(case))
