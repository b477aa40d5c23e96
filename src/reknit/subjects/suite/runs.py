"""Runs of the user's own test command in the sandbox, from a cold start."""

import contextlib
import functools
import os
import shlex
import shutil
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from reknit import seams
from reknit.cores import usable_cores
from reknit.languages import report
from reknit.project import Project
from reknit.records.evidence import Failure, Footprint
from reknit.records.job import Job
from reknit.records.repair import Edit, Patch
from reknit.seams.debugger import Hookup
from reknit.seams.sandbox import Confined, Enclosure, Session
from reknit.subjects import surroundings
from reknit.subjects.suite.command import Command
from reknit.subjects.suite.results import Results
from reknit.workspace import UNCHANGED, Workspace

MAX_AT_ONCE = 8


class Bench(seams.Bench, Protocol):
    unsteady: list[str]  # failing tests that may also pass
    flaky: list[str]  # tests that were seen both to pass and to fail with the same code

    def heed(self, tests: Sequence[str]) -> list[str]:
        """Try these on every candidate from now on. Returns those that never pass here."""

    def is_exact(self, edits: Sequence[Edit]) -> bool:
        """Whether a screening of these is quicker than a whole run, and can stand for one."""


class Runs:
    """A subclass knows some test runners, and how to make cheap trials with them."""

    def __init__(
        self,
        job: Job,
        project: Project,
        language: seams.Language,
        first: Results,
        junit: Sequence[str],
    ) -> None:
        self.job, self.project, self.language = job, project, language
        self.workspace = Workspace(project, language.encoding)
        self.runtime: dict[str, Any] = first.runtime
        self.seconds = job.settings.timeout or 20 + 5 * first.ending.seconds
        self.cleanup = contextlib.ExitStack()
        # A sandbox has one folder that lasts, so with a build cache this must be in that.
        scratch = tempfile.TemporaryDirectory(prefix="reknit-", dir=self.runtime.get("cache"))
        self.folder = self.cleanup.enter_context(scratch)
        self._junit = junit

    def close(self) -> None:
        self.cleanup.close()

    def run(self, patch: Patch, whole: bool = False) -> Results:
        """`whole`: it does not stop at the first failure, whatever the command says."""
        raise NotImplementedError

    def replay(self) -> Results:
        """A run with no change, to learn what the real one did not show."""
        return self.run(UNCHANGED)

    def protect(self, tests: Collection[str]) -> None:
        self.project = self.project._replace(tests=self.project.tests.union(tests))
        self.workspace.project = self.project

    def is_only_slow(self) -> bool:
        """Whether a command that was stopped before its first test is seen to end, given time."""
        return False

    def bench(self, base: Patch, results: Results, failure: Failure) -> Bench | None:
        raise NotImplementedError

    def debug(self, patch: Patch, hookup: Hookup) -> None:
        words = Command(self.job, hookup.folder).words
        with open(os.devnull) as stdin:
            hookup.run(self.enclosure, words, self.workspace.encoded(patch), stdin.fileno(), [])

    def tools(self) -> list[str]:
        # A tool such as mypy may be installed apart from the runtime.
        program = os.path.realpath(shutil.which(self.job.test_line.split()[0]) or "/bin/sh")
        return [os.path.dirname(os.path.dirname(program))]

    @functools.cached_property
    def enclosure(self) -> Enclosure:
        job, project = self.job, self.project
        runtime = report.runtime_of(self.runtime, project, job.cwd)
        enclosure = surroundings.enclosure(job, project, os.environ, runtime, Footprint(), ())
        readable = (*enclosure.readable, *surroundings.narrow(self.tools()))
        return replace(enclosure, readable=readable, shared=runtime.cache or self.folder)

    @functools.cached_property
    def session(self) -> Session:
        session = surroundings.session(self.job, self.project, self.enclosure)
        return self.cleanup.enter_context(contextlib.closing(session))

    def confined(
        self, command: Command, variables: Sequence[str], files: Mapping[str, bytes], seconds: float
    ) -> Confined:
        words = [command.words[0], *variables, *command.words[1:]]
        if self._junit:  # the reports are written in the sandbox's copy of the project
            names, kept = shlex.join(self._junit), shlex.quote(command.folder)
            keep = f'n=0; for file in {names}; do n=$((n+1)); cat "$file" > {kept}/$n.xml; done'
            words = ["/bin/sh", "-c", f'rm -f {names}; "$@"; s=$?; {keep}; exit $s', "sh", *words]
        with open(os.devnull) as stdin:
            return self.session.run(words, files, stdin.fileno(), [], seconds)

    def complete(self, results: Results, command: Command, run: Confined) -> Results:
        """Add what any runner may leave: JUnit XML, and places in its output."""
        for path in [] if results.outcomes else sorted(Path(command.folder).glob("*.xml")):
            results.read_junit(path.read_bytes())
        results.read_output(printed(run), self.job.cwd)
        return results


def printed(run: Confined) -> str:
    return run.output.decode(errors="replace") + run.errors


def cores() -> int:
    return min(MAX_AT_ONCE, usable_cores())
