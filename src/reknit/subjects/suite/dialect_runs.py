"""Test commands in the languages other than Python. Each trial is a run of the command."""

import contextlib
import os
import shutil
from collections.abc import Collection, Sequence

from reknit import languages
from reknit.languages import loading, report
from reknit.languages.shared.dialect import Entries
from reknit.project import Project
from reknit.records.evidence import Failure
from reknit.records.job import Job
from reknit.records.repair import Patch
from reknit.seams import Line
from reknit.subjects.suite.cold_bench import ColdBench
from reknit.subjects.suite.command import Command
from reknit.subjects.suite.results import Results
from reknit.subjects.suite.runs import Runs, printed
from reknit.workspace import Unreadable, Workspace

MAX_SOURCES = 200
MAX_ERRORS = 12
COLD_SECONDS = 120  # the first run may have to fill a build cache
BUILD_SECONDS = 10  # an edit must be compiled, while the run that set its pace may have been cached


class DialectRuns(Runs):
    def __init__(
        self,
        job: Job,
        project: Project,
        first: Results,
        junit: Sequence[str],
        sources: dict[str, list[str]],
        named: Collection[str],
    ) -> None:
        """`named` are the words that start the command, which may be a script of tests."""
        language = loading.shared(first.language, job, project)
        self._dialect = language.dialect
        kin = [
            name for name in sources if languages.folder(name) == languages.folder(first.language)
        ]
        self._nearby = [path for name in kin for path in sources[name]][:MAX_SOURCES]
        tests = {*named, *self._holding_tests(Workspace(project, language.encoding))}
        project = project._replace(tests=project.tests | tests)
        first.runtime = self._dialect.runtime | {"loaded": self._nearby}
        super().__init__(job, project, language, first, junit)
        self._witness = language.witness(self.workspace)
        self._seconds = job.settings.timeout or self.seconds + COLD_SECONDS
        self._passes: dict[object, Results] = {}

    def _holding_tests(self, workspace: Workspace) -> list[str]:
        found = []
        for path in filter(workspace.project.may_edit, self._nearby):
            with contextlib.suppress(Unreadable):
                found += [path] * bool(self._dialect.tree(path, workspace.text(path)).all("test"))
        return found

    def run(self, patch: Patch, whole: bool = False) -> Results:
        if passed := self._passes.pop(patch.key, None):
            return passed
        results = self._run(patch, patch, "values", self._seconds)[0]
        self._seconds = self.seconds
        return results

    def quickly(self, patch: Patch, seconds: float, only: Sequence[str]) -> Results:
        seconds += BUILD_SECONDS * ("cache" in self.runtime)
        results = self._run(patch, patch, "", seconds, only)[0]
        ending = results.ending
        # A run of the whole command that passes has no values to show, so `run` need not repeat it.
        if not (only or ending.status or ending.timed_out) and ending.seconds < self.seconds:
            self._passes[patch.key] = results
        return results

    def covering(
        self, patch: Patch, sources: Sequence[str], seconds: float
    ) -> tuple[Results, dict[str, set[Line]]]:
        """Also the lines that each test runs."""
        marks = self._witness.marks(patch)
        for path in sources:
            with contextlib.suppress(Unreadable):
                (marks.watch_all if self.project.may_edit(path) else marks.watch_tests)(path)
        marked = Patch({**patch.texts, **marks.texts})
        results, entries, probed = self._run(patch, marked, "lines", seconds)
        ran = marks.ran(entries, results.outcomes)
        return results, ran | {"": ran[""] | self._dialect.lines_run(probed)}

    def _run(
        self, patch: Patch, shown: Patch, wanted: str, seconds: float, only: Sequence[str] = ()
    ) -> tuple[Results, Entries, bytes]:
        command = Command(self.job, self.folder)
        orders = f"REKNIT_ORDERS={os.path.join(command.folder, 'report')} 1 {wanted}"
        variables = [
            orders,
            f"REKNIT_ONLY={self._dialect.selection(only) if only else ''}",
            *self._dialect.test_variables(),
        ]
        run = self.confined(command, variables, self.workspace.encoded(shown), seconds)
        probed = command.report()
        entries = self._dialect.test_entries(
            list(report.entries(probed)), command.folder, printed(run)
        )
        results = Results.of((each for each in entries if each[0] != "runtime"), run.ending)
        results.errors = [
            (test, self._witness.completed(error, entries, patch), compared)
            for test, error, compared in results.errors[:MAX_ERRORS] * bool(run.ending.status)
        ]
        results.language = self._dialect.name
        results.runtime = self.runtime | {"loaded": self._sources(results, patch) if wanted else []}
        self.complete(results, command, run)
        shutil.rmtree(command.folder)
        return results, entries, probed

    def _sources(self, results: Results, patch: Patch) -> list[str]:
        """Those that the failing tests bring in, and then those near by."""
        stacks = [frame["path"] for _, error, _ in results.errors for frame in error["frames"]]
        return list(dict.fromkeys([*self._witness.sources(stacks, patch), *self._nearby]))

    def bench(self, base: Patch, results: Results, failure: Failure) -> ColdBench | None:
        if failure.kind == "syntax":
            return None
        seconds = self.seconds + COLD_SECONDS * (not results.ending.timed_out)
        covered, lines = self.covering(base, failure.runtime.loaded, seconds)
        if set(covered.failing) != set(results.failing):  # the markers, or chance, changed the run
            return None
        return ColdBench(self.workspace, base, results, covered, lines, self.quickly)
