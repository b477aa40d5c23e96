"""Python, as a Language."""

import io
import tokenize
from collections.abc import Iterator

from reknit.case import Case
from reknit.languages.python import masking, merge, parser, static, triage, units
from reknit.languages.python.scene import Scene
from reknit.proposers.rules import python as rules
from reknit.records.repair import Reading


class Python:
    name = "python"
    triage = staticmethod(triage.advice)
    masking = staticmethod(masking.how)
    new_errors = staticmethod(static.new_errors)
    units = staticmethod(units.of)
    merge = staticmethod(merge.merged)

    def encoding(self, source: bytes) -> str:
        return tokenize.detect_encoding(io.BytesIO(source).readline)[0]

    def syntax_error(self, case: Case, text: str) -> str | None:
        error = parser.problem(text, case.failure.runtime)
        return error and f"{error.msg} on line {error.lineno}"

    def readings(self, case: Case) -> Iterator[Reading]:
        if case.failure.frame:
            yield from rules.readings(Scene(case))
