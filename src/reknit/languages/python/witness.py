"""Python's probe sees all in the real run, and watches lines by itself."""

import re
from collections.abc import Collection

from reknit.languages.report import Findings, parse
from reknit.records.job import Ending
from reknit.records.repair import Patch
from reknit.seams import Line
from reknit.workspace import Workspace


class Witness:
    is_terse = False
    nonsense: re.Pattern[str] | None = None

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def files(self, patch: Patch, watch: Collection[Line]) -> dict[str, bytes]:
        return self._workspace.encoded(patch)

    def findings(self, report: bytes, errors: str, ending: Ending, patch: Patch) -> Findings:
        return parse(report)
