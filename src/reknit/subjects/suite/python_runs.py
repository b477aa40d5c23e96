"""Test commands in Python, where pytest and unittest can be kept warm."""

import contextlib
import functools
import os
import shlex
from collections.abc import Sequence

import coverage

from reknit.languages import report
from reknit.languages.python import launcher, regions
from reknit.languages.python.language import Python
from reknit.project import Project
from reknit.records.evidence import Failure
from reknit.records.job import Job
from reknit.records.repair import Edit, Patch
from reknit.seams import Line
from reknit.seams.sandbox import SandboxError
from reknit.subjects.suite.bench import Bench
from reknit.subjects.suite.command import Command
from reknit.subjects.suite.results import Results
from reknit.subjects.suite.runs import Runs
from reknit.subjects.suite.workers import Workers

WORKER_SECONDS = 24 * 3600


class PythonRuns(Runs):
    def __init__(self, job: Job, project: Project, first: Results, junit: Sequence[str]) -> None:
        first.runtime = first.runtime or launcher.describe(job, project)
        super().__init__(job, project, Python(), first, junit)
        self._is_probed = bool(first.runners)
        # Only this one package of Reknit's is shown to the user's Python.
        self._tools = os.path.join(self.folder, "tools")
        os.mkdir(self._tools)
        os.symlink(coverage.__path__[0], os.path.join(self._tools, "coverage"))

    def tools(self) -> list[str]:
        return [*coverage.__path__, *super().tools()]

    def run(self, patch: Patch, whole: bool = False) -> Results:
        command, variables = Command(self.job, self.folder, whole=whole), []
        if not self._is_probed:  # should it be pytest after all, this still gives each outcome
            option = shlex.quote(f"--junit-xml={command.folder}/pytest.xml")
            variables.append(f"PYTEST_ADDOPTS={os.environ.get('PYTEST_ADDOPTS', '')} {option}")
        run = self.confined(command, variables, self.workspace.encoded(patch), self.seconds)
        return self.complete(Results.of(report.entries(command.report()), run.ending), command, run)

    def bench(self, base: Patch, results: Results, failure: Failure) -> Bench | None:
        if not results.runners or not results.having("failed"):
            return None
        session, files = self.session, self.workspace.encoded(base)
        orders = {
            "wanted": results.having("failed"),
            "root": os.path.join(self.project.root, ""),
            "sources": list(filter(self.project.may_edit, failure.runtime.loaded)),
            "tools": self._tools,
        }

        def launch(address: str) -> None:
            words = Command(self.job, self.folder, socket=address, **orders).words
            with open(os.devnull) as stdin, contextlib.suppress(SandboxError):
                session.run(words, files, stdin.fileno(), [], WORKER_SECONDS)

        def swaps(edits: Sequence[Edit]) -> tuple[list[regions.Swap], set[Line]]:
            return regions.swaps(
                edits, lambda path: self.workspace.text(path, base), failure.runtime
            )

        workers = self.cleanup.enter_context(contextlib.closing(Workers(self.folder, launch)))
        real = functools.cache(os.path.realpath)
        return Bench(workers, results, swaps, real) if workers.count else None
