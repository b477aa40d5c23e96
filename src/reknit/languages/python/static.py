"""The static check: what `ty` finds in a copy of the project's files."""

import os
import re
import subprocess
import tempfile
from collections import Counter
from typing import NamedTuple

from ty import find_ty_bin

from reknit.case import Case
from reknit.folders import inside
from reknit.records.evidence import shown
from reknit.records.repair import Patch
from reknit.seams import CheckError

SECONDS = 30
NEWEST_MINOR = 14
FINDING = re.compile(r"^(.+?):(\d+):(\d+): (?:error|warning)\[([\w-]+)\] (.*)$", re.MULTILINE)
# Those that mean a crash when the line runs. The rest often fire on sound, untyped code.
CERTAIN = (
    *("invalid-syntax", "unresolved-reference", "unresolved-import", "unresolved-attribute"),
    *("missing-argument", "too-many-positional-arguments", "unknown-argument", "call-non-callable"),
    *("unsupported-operator", "not-iterable", "not-subscriptable", "invalid-await"),
)


class Finding(NamedTuple):
    path: str
    line: int
    column: int
    rule: str
    message: str

    def __str__(self) -> str:
        return f"{shown(self.path)}:{self.line}: {self.message}"


def new_errors(case: Case, patch: Patch) -> list[str]:
    # Mending one name lets the checker see further. What it finds there was wrong before.
    edited = {
        (path, index + 1)
        for path in patch.texts
        for hunk in case.workspace.hunks(path, Patch(), patch)
        for index in hunk.new
    }
    after = [
        each
        for each in findings(case, patch)
        if each.rule in CERTAIN and not _is_unsure(each)
        if (each.path, each.line) in edited or each.rule in CERTAIN[:2] + CERTAIN[4:7]
    ]
    if not after:
        return []
    before = findings(case, Patch())
    unparsed = {each.path for each in before if each.rule == "invalid-syntax"}
    known = Counter((each.path, each.message) for each in before)
    new = []
    for each in after:
        known[each.path, each.message] -= 1
        if known[each.path, each.message] < 0 and (
            each.path not in unparsed or each.rule == "invalid-syntax"
        ):
            new.append(str(each))
    return new


def _is_unsure(finding: Finding) -> bool:
    """About one member of a union, such as a None that the run never has there."""
    return " | " in finding.message or "union" in finding.message or "may not be" in finding.message


def findings(case: Case, patch: Patch) -> list[Finding]:
    runtime = case.failure.runtime
    paths = list(dict.fromkeys([*patch.texts, *case.sources]))
    with tempfile.TemporaryDirectory(prefix="reknit-") as folder:
        mirror = os.path.realpath(folder)
        # A script may have any name, but the checker reads only files that end in .py.
        copies = {mirror + path + ".py" * (not path.endswith(".py")): path for path in paths}
        for copy, path in copies.items():
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            with open(copy, "w", encoding="utf-8") as file:
                file.write(case.workspace.text(path, patch))
        command = [find_ty_bin(), "check", "--project", mirror, "--output-format", "concise"]
        command += ["--color", "never", "--no-respect-ignore-files", "--python", runtime.executable]
        command += ["--python-version", f"3.{min(runtime.version[1], NEWEST_MINOR)}"]
        own = [
            entry
            for entry in runtime.search_path
            if not any(inside(entry, home) for home in runtime.homes)
        ]
        for entry in [mirror + os.path.realpath(entry) for entry in own] + own:
            command += ["--extra-search-path", entry] * os.path.isdir(entry)
        try:
            result = subprocess.run(
                [*command, *copies],
                cwd=mirror,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise CheckError(f"ty took over {SECONDS} s") from None
    if result.returncode not in (0, 1):
        raise CheckError(f"ty failed: {result.stderr.decode(errors='replace').strip()[:200]}")
    return [
        Finding(copies.get(os.path.join(mirror, name), name), int(line), int(column), rule, message)
        for name, line, column, rule, message in FINDING.findall(os.fsdecode(result.stdout))
    ]
