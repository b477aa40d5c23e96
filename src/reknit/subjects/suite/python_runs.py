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
from reknit.subjects.suite import intruding, plain_checks
from reknit.subjects.suite.bench import Bench
from reknit.subjects.suite.cold_bench import ColdBench
from reknit.subjects.suite.command import Command
from reknit.subjects.suite.results import Results
from reknit.subjects.suite.runs import Runs
from reknit.subjects.suite.workers import Workers
from reknit.workspace import UNCHANGED

WARM_UP_SECONDS, WORKER_SECONDS = 60, 24 * 3600
PATIENCE = 4  # how many timeouts an import gets, before it is taken to be endless


class PythonRuns(Runs):
    def __init__(self, job: Job, project: Project, first: Results, junit: Sequence[str]) -> None:
        first.runtime = first.runtime or launcher.describe(job, project)
        super().__init__(job, project, Python(), first, junit)
        self._intrudes = first.is_intruded or not first.runners
        # Only this one package of Reknit's is shown to the user's Python.
        tools = os.path.join(self.folder, "tools")
        os.mkdir(tools)
        os.symlink(coverage.__path__[0], os.path.join(tools, "coverage"))
        self._orders = {"trial": True, "root": os.path.join(project.root, ""), "tools": tools}
        self._covered: dict[object, tuple[set[Line], set[str]]] = {}

    def tools(self) -> list[str]:
        return [*coverage.__path__, *super().tools()]

    def run(self, patch: Patch, whole: bool = False) -> Results:
        return self._run(patch, self.seconds, whole=whole)

    def is_only_slow(self) -> bool:
        return not self._run(UNCHANGED, PATIENCE * self.seconds).ending.timed_out

    def replay(self) -> Results:
        results = self.run(UNCHANGED)
        if not results.runners and not results.errors and 0 < results.ending.status < 126:
            ran, scripts = self._covering(UNCHANGED)
            judges = plain_checks.judges(self.job.test_line, ran, scripts)
            paths = sorted({path for path, _ in ran})
            if judges is not None and any(map(self.project.may_edit, set(paths) - judges)):
                results.runtime = self.runtime | {"loaded": paths}
                results.supporting, results.is_judged = sorted(judges), True
        return results

    def _run(self, patch: Patch, seconds: float, **orders: object) -> Results:
        command, files = self._prepared(patch, **orders)
        variables = []
        if self._intrudes:  # should a pytest still go unheard, this gives each outcome
            option = shlex.quote(f"--junit-xml={command.folder}/pytest.xml")
            variables.append(f"PYTEST_ADDOPTS={os.environ.get('PYTEST_ADDOPTS', '')} {option}")
        run = self.confined(command, variables, files, seconds)
        results = Results.of(report.entries(command.report()), run.ending)
        results.is_intruded = self._intrudes
        return self.complete(results, command, run)

    def _prepared(self, patch: Patch, **orders: object) -> tuple[Command, dict[str, bytes]]:
        command = Command(self.job, self.folder, intrudes=self._intrudes, **self._orders, **orders)
        files = self.workspace.encoded(patch)
        if self._intrudes:
            search_path = filter(self.project.may_see, self.runtime["search_path"])
            files |= intruding.modules(search_path, self.project.root, command.folder)
        return command, files

    def _covering(self, patch: Patch) -> tuple[set[Line], set[str]]:
        """The lines that the whole command runs, and the scripts that it starts."""
        if patch.key not in self._covered:
            self._covered[patch.key] = self._cover(patch)
        return self._covered[patch.key]

    def _cover(self, patch: Patch) -> tuple[set[Line], set[str]]:
        command, files = self._prepared(patch, covers=True)
        self.confined(command, [], files, self.seconds)
        processes = [each for kind, each in report.entries(command.report()) if kind == "lines"]
        ran = {(path, line) for _, lines in processes for path in lines for line in lines[path]}
        owns = functools.cache(lambda path: self.project.owns(_real(path)))
        scripts = {_real(os.path.join(self.job.cwd, script)) for script, _ in processes}
        return {(_real(path), line) for path, line in ran if owns(path)}, scripts

    def _cold(self, base: Patch, results: Results, lines: set[Line]) -> ColdBench | None:
        def run(patch: Patch, seconds: float, only: Sequence[str]) -> Results:
            return self._run(patch, seconds)

        return (
            ColdBench(self.workspace, base, results, results, {"": lines}, run) if lines else None
        )

    def bench(self, base: Patch, results: Results, failure: Failure) -> Bench | ColdBench | None:
        if not results.runners:
            # With no test to pass, any edit that keeps a crashing script from running would do.
            is_judged = failure.error.is_a("AssertionError", "Failed")
            return self._cold(base, results, self._covering(base)[0]) if is_judged else None
        if not results.having("failed"):
            return None
        session, loaded = self.session, failure.runtime.loaded
        orders = {
            "wanted": results.having("failed"),
            "hangs": results.ending.timed_out,
            "sources": list(filter(self.project.may_edit, loaded)),
            "tests": [path for path in loaded if not self.project.may_edit(path)],
        }

        def launch(address: str) -> None:
            command, files = self._prepared(base, socket=address, **orders)
            with open(os.devnull) as stdin, contextlib.suppress(SandboxError):
                session.run(command.words, files, stdin.fileno(), [], WORKER_SECONDS)

        def swaps(edits: Sequence[Edit]) -> tuple[list[regions.Swap], set[Line]]:
            return regions.swaps(
                edits, lambda path: self.workspace.text(path, base), failure.runtime
            )

        workers = Workers(self.folder, launch, self.seconds + WARM_UP_SECONDS)
        self.cleanup.callback(workers.close)
        return Bench(workers, results, swaps, _real) if workers.count else None


_real = functools.cache(os.path.realpath)
