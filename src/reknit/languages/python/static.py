"""The static check: what `ty` finds in a copy of the project's files."""

import functools
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from ty import find_ty_bin

from reknit.case import Case
from reknit.records.evidence import shown
from reknit.records.repair import Patch
from reknit.seams import CheckError

SECONDS = 30
NEWEST_MINOR = 14
STANDARD = r"/python3[\d.t]*(\.zip|/lib-dynload)?$"
FINDING = re.compile(r"^(.+?):(\d+):(\d+): (?:error|warning)\[([\w-]+)\] (.*)$", re.MULTILINE)
# Findings that mean a crash when the line runs. The rest often fire on sound, untyped code.
ANYWHERE = (
    "invalid-syntax",
    "unresolved-reference",
    "missing-argument",
    "too-many-positional-arguments",
    "unknown-argument",
)
WHERE_EDITED = (
    "import-not-found",
    "missing-module-member",
    "missing-attribute",
    "not-callable",
    "unsupported-operator",
    "not-iterable",
    "not-subscriptable",
    "invalid-await",
)


class Finding(NamedTuple):
    path: str
    line: int
    column: int
    rule: str
    message: str

    @property
    def is_unsure(self) -> bool:
        """About one member of a union, such as a None that the run never has there."""
        return any(sign in self.message for sign in (" | ", "union", "may not be"))

    def __str__(self) -> str:
        return f"{shown(self.path)}:{self.line}: {self.message}"


def new_errors(case: Case, patch: Patch, ran: Collection[tuple[str, int]]) -> list[str]:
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
        if each.rule in ANYWHERE or (each.rule in WHERE_EDITED and (each.path, each.line) in edited)
        if not each.is_unsure
    ]
    # Libraries make names at run time. What a trial ran is no error, there or elsewhere.
    disproved = {
        each.message
        for each in after
        if (each.path, each.line) in ran and each.rule in WHERE_EDITED
    }
    after = [each for each in after if each.message not in disproved]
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


def findings(case: Case, patch: Patch) -> list[Finding]:
    paths = dict.fromkeys([*patch.texts, *case.sources])
    texts = tuple(sorted((path, case.workspace.text(path, patch)) for path in paths))
    return _check(texts, case.failure.runtime.search_path, case.failure.runtime.version[1])


@functools.lru_cache(maxsize=8)
def _check(
    texts: tuple[tuple[str, str], ...], search_path: tuple[str, ...], minor: int
) -> list[Finding]:
    with tempfile.TemporaryDirectory(prefix="reknit-") as folder:
        mirror = os.path.realpath(folder)
        copies = {}
        for path, text in texts:
            # A script may have any name, but the checker takes only Unicode ones that end in .py.
            copy = mirror + _spelt(path) + ".py" * (not path.endswith(".py"))
            copies[copy] = path
            _write(copy, text)
        # An environment of our own making, since the checker cannot find its way in every real one.
        version = f"3.{min(minor, NEWEST_MINOR)}"
        entries = [
            _spelt(os.path.realpath(entry))
            for entry in search_path
            if not re.search(STANDARD, entry)
        ]
        _write(
            f"{mirror}/.env/lib/python{version}/site-packages/run.pth",
            "\n".join([mirror + entry for entry in entries] + entries),
        )
        command = [find_ty_bin(), "check", "--project", mirror, "--python", f"{mirror}/.env"]
        command += ["--python-version", version, "--output-format", "concise", "--color", "never"]
        try:
            result = subprocess.run(
                [*command, "--no-respect-ignore-files", *copies],
                cwd=mirror,
                env={"HOME": mirror},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise CheckError(f"ty took over {SECONDS} s") from None
    if result.returncode not in (0, 1):
        raise CheckError(" ".join(result.stderr.decode(errors="replace").split())[:200])
    return [
        Finding(copies.get(os.path.join(mirror, name), name), int(line), int(column), rule, message)
        for name, line, column, rule, message in FINDING.findall(os.fsdecode(result.stdout))
    ]


def _spelt(path: str) -> str:
    return os.fsencode(path).decode(errors="replace")


def _write(path: str, text: str) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "w", encoding="utf-8") as file:
        file.write(text)
