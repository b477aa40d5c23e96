"""What git says has changed lately."""

import functools
import os
import shutil
import subprocess
from collections.abc import Collection, Iterator

from reknit import diffs
from reknit.case import Case
from reknit.records.repair import Edit, Reading
from reknit.seams import Line
from reknit.workspace import line_starts

COMMITS = 5
MAX_FILES = 20
MAX_HUNK = 12


def changed_lines(case: Case, paths: Collection[str]) -> dict[Line, float]:
    """1 for what is not committed, and less with each commit since."""
    recency: dict[Line, float] = {}
    for path, age, _, hunk in _hunks(case, paths):
        for index in hunk.old or [hunk.old.start - 1, hunk.old.start]:
            recency.setdefault((path, index + 1), 0.5**age)
    return recency


def reversals(case: Case, paths: Collection[str]) -> Iterator[Reading]:
    """Each recent change taken back by itself."""
    for path, age, then, hunk in _hunks(case, paths):
        starts = line_starts(diffs.lines(case.text(path)))
        pairs = zip(hunk.old, hunk.new, strict=True) if len(hunk.old) == len(hunk.new) > 1 else ()
        for part in (*(diffs.Hunk(range(a, a + 1), range(b, b + 1)) for a, b in pairs), hunk):
            # To take back code that was only added would drop the user's work.
            if part.new and max(len(part.old), len(part.new)) <= MAX_HUNK:
                start, end = starts[part.old.start], starts[part.old.stop]
                edit = Edit(path, start, end, "".join(then[part.new.start : part.new.stop]))
                when = "a recent commit" if age else "an edit that is not committed"
                yield Reading(f"take back {when}", 0.9 - 0.02 * (len(part.old) > 1), (edit,))


def _hunks(case: Case, paths: Collection[str]) -> Iterator[tuple[str, int, list[str], diffs.Hunk]]:
    """From today's text to each earlier one."""
    root = case.workspace.project.root
    for age, (revision, changed) in enumerate(_revisions(root)):
        for path in [each for each in changed if each in paths][:MAX_FILES]:
            if old := _git(root, "show", f"{revision}:./{os.path.relpath(path, root)}"):
                encoding = case.workspace.source(path).encoding
                then = diffs.lines(old.decode(encoding, "replace").replace("\r\n", "\n"))
                for hunk in diffs.hunks(diffs.lines(case.text(path)), then):
                    yield path, age, then, hunk


@functools.cache
def _revisions(root: str) -> list[tuple[str, list[str]]]:
    """Each recent commit, with the files that changed in the step after it."""
    commits = _git(root, "rev-list", "--first-parent", f"-n{COMMITS}", "HEAD").decode().split()
    revisions = []
    for commit, later in zip(commits, [None, *commits], strict=False):
        names = _git(
            root, "diff", "--name-only", "--relative", "-z", commit, *filter(None, [later])
        )
        revisions.append(
            (commit, [os.path.join(root, os.fsdecode(name)) for name in names.split(b"\0")])
        )
    return revisions


@functools.lru_cache(maxsize=128)
def _git(root: str, *words: str) -> bytes:
    if not shutil.which("git"):
        return b""
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *words]
    return subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True).stdout
