"""A test command that failed, as a Subject."""

import contextlib
import functools
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from typing import Any

from reknit.languages import report
from reknit.project import Project
from reknit.records.events import Notice, Working
from reknit.records.evidence import WHOLE_COMMAND, Failure
from reknit.records.job import Ending, Job, Settings
from reknit.records.repair import Patch, Resumption, Trial
from reknit.seams import BenchError, Face, Line
from reknit.seams.debugger import Hookup
from reknit.seams.sandbox import SandboxError
from reknit.secrets import Masker
from reknit.subjects import surroundings
from reknit.subjects.real_run import Outcome
from reknit.subjects.suite.bench import MAX_HEEDED, REPEATS
from reknit.subjects.suite.choosing import runs_for
from reknit.subjects.suite.results import Results
from reknit.subjects.suite.runs import Bench
from reknit.workspace import UNCHANGED

SUITES_IN_TIME_LIMIT = 20
QUICK_SECONDS = 3
GATE_SECONDS = 60  # taken as the length of a suite that has not run yet
MAX_NEARBY = 20


class Suite:
    def __init__(self, job: Job, project: Project, results: Results, junit: Sequence[str]) -> None:
        if "time_limit" not in job.settings.origins:
            seconds = max(job.settings.time_limit, SUITES_IN_TIME_LIMIT * results.ending.seconds)
            job = job._replace(settings=job.settings._replace(time_limit=seconds))
        self.job = job
        project = project._replace(tests=project.tests | results.test_files(project))
        self._runs = runs_for(job, project, results, junit)
        self.language, self.workspace = self._runs.language, self._runs.workspace
        self._junit = junit
        self._flaky: list[str] = []
        self._benches: dict[object, Bench | None] = {}
        self._base = UNCHANGED
        self.screens = True  # if not, each patch gets a whole run, and each test an outcome
        self._first = results
        self._results = {UNCHANGED.key: results}
        self.failure = self._failure(results)
        # With no test or line to show, the real run's output is needed, and only a replay has it.
        self._is_vague = bool(self.failure and self.failure.kind == "exit")
        is_offline = job.settings == surroundings.offline(job.settings)
        if is_offline and results.ending.seconds <= surroundings.LONG_REPLAY_SECONDS:
            self._look_closer()
        elif self.failure and self._is_vague and self.failure.status < 126:
            # That replay needs a warning or a yes, so triage must let it get to `reproduce`.
            self.failure = replace(self.failure, kind="crash")

    def _look_closer(self) -> None:
        if not self._is_vague:
            return
        self._is_vague = False
        with contextlib.suppress(SandboxError):
            replayed = self._runs.replay()
            if replayed.ending.status == self._first.ending.status:
                self._runs.protect(replayed.test_files(self._runs.project))
                replayed.runtime = replayed.runtime or self._first.runtime
                self._first = self._results[UNCHANGED.key] = replayed
        self.failure = self._failure(self._first)

    @classmethod
    def after(cls, job: Job, project: Project, outcome: Outcome) -> "Suite":
        results = Results.of(report.entries(outcome.report), outcome.ending)
        written = (
            []
            if results.runners
            else surroundings.changed_files((project.root, job.cwd), outcome.started, ())
        )
        return cls(job, project, results, [path for path in written if path.endswith(".xml")])

    @classmethod
    def recorded(cls, description: Any, root: str, settings: Settings) -> "Suite":
        surroundings.require_unchanged(description["sources"])
        fields = description["results"]
        results = Results(**fields | {"ending": Ending(*fields["ending"])})
        job = Job(description["test"], (), "test", description["cwd"], settings)
        return cls(job, Project(root, settings.editable), results, description["junit"])

    @classmethod
    def as_gate(cls, job: Job, project: Project, runtime: dict[str, Any]) -> "Suite":
        """To judge the patches of another Subject by `refusal`. It runs only in the sandbox."""
        return cls(job, project, Results(Ending(0, GATE_SECONDS), runtime=runtime), ())

    def refusal(self, patch: Patch) -> str | None:
        """Why the command does not pass with a patch, or runs less than it did without."""
        after = self._run(patch)
        if after.ending.status and not after.ending.timed_out:
            return f"the tests fail: {next(iter(after.failing), after.last_words)}"
        return after.shortfall(self._whole)

    @property
    def failing_unpatched(self) -> frozenset[str]:
        return frozenset(self._whole.failing or [WHOLE_COMMAND] * bool(self._whole.ending.status))

    def recording(self, masker: Masker) -> tuple[object, bytes]:
        sources = surroundings.stamps(self.failure.runtime.loaded if self.failure else ())
        results = asdict(self._first) | masker.mask_findings(
            {"errors": self._first.errors, "runtime": self._first.runtime}
        )
        description = {"test": self.job.target, "cwd": self.job.cwd, "junit": self._junit}
        return description | {"sources": sources, "results": results}, b""

    def close(self) -> None:
        self._runs.close()

    def reproduce(self, failure: Failure, face: Face) -> str | None:
        if too_long := surroundings.too_long(self._first.ending.seconds, face):
            return too_long
        self._look_closer()
        if self.failure and self.failure.kind == "exit":
            return "it names no failing test"
        face.emit(Working("finding which lines the failing tests run"))
        failing = self._first.failing or [WHOLE_COMMAND]
        try:
            if (
                self._first.ending.timed_out
                and not self._first.outcomes
                and self._runs.is_only_slow()
            ):
                return "the command ends if it is given time; allow more --timeout"
            self.bench(UNCHANGED)
            bench = self._benches.get(UNCHANGED.key)
            doubtful = bench.unsteady if bench else failing
            if bench and self._first.ending.timed_out and doubtful and not bench.spectrum.failing:
                return f"{doubtful[0]} passes if it is given time; allow the tests more --timeout"
            self._flaky += bench.flaky if bench else []
            # One that passes alone may still fail each time in its place among the others.
            for _ in range(REPEATS if self._first.ending.seconds < QUICK_SECONDS else 1):
                if suspected := [test for test in doubtful if test not in self._flaky]:
                    replayed = self._run(UNCHANGED)
                    again = [*replayed.failing, WHOLE_COMMAND] if replayed.ending.status else []
                    self._flaky += [test for test in suspected if test not in again]
        except (SandboxError, BenchError) as error:
            return str(error)
        for test in self._flaky[:10]:
            face.emit(
                Notice(f"{test} is flaky: it also passes with no change, so it is no evidence")
            )
        return None if set(failing) - set(self._flaky) else "nothing fails every time"

    def bench(self, base: Patch) -> Bench | None:
        """None where the runner is not known, or the tests could not even be collected."""
        self._base = base
        results = self._results.get(base.key)
        if base.key not in self._benches and results:
            self._benches[base.key] = None
            with contextlib.suppress(BenchError):
                if not results.uncollected and (failure := self._failure(results)):
                    self._benches[base.key] = self._runs.bench(base, results, failure)
        bench = self._benches.get(base.key)
        return bench if bench and self._sees_source(bench) else None

    def _sees_source(self, bench: Bench) -> bool:
        paths = {path for lines in bench.spectrum.failing.values() for path, _ in lines}
        return any(map(self._runs.project.may_edit, paths))

    def attempt(self, base: Patch, patch: Patch, watch: Collection[Line], seconds: float) -> Trial:
        trial = self._attempt(base, patch)
        return replace(trial, tests=self._results[base.key].compared(self._results.get(patch.key)))

    def _attempt(self, base: Patch, patch: Patch) -> Trial:
        before = self._results[base.key]
        bench = self.bench(base) if base.key in self._benches else None
        try:
            if bench and self.screens and (refusal := self._screened(bench, base, patch)):
                return Trial(None, "", ran=None, objection=refusal)
            for tries in range(REPEATS):
                known = None if tries else self._results.get(patch.key)
                after = self._results[patch.key] = known or self._run(patch)
                broken, unfair = self._broken(before, after, bench)
                is_unlucky = after.failing and set(after.failing) <= set(self._flaky)
                if not is_unlucky:
                    break
            objection = f"it breaks {broken[0]}" if broken else self._shortfall(before, after)
        except (SandboxError, BenchError) as error:
            return Trial(None, "", ran=None, obstacle=str(error))
        if broken and len(unfair) == min(len(broken), MAX_HEEDED):
            obstacle = f"{unfair[0]} does not pass in the sandbox with no change either"
            return Trial(None, "", ran=None, obstacle=obstacle)
        if is_unlucky:
            obstacle = f"the flaky {after.failing[0]} keeps the command from passing"
            return Trial(None, "", ran=None, obstacle=obstacle)
        mended = frozenset(before.failing) - set(after.failing) - set(self._flaky)
        mended -= {test for test in before.outcomes if test not in after.outcomes}
        return Trial(
            self._failure(after), repr(after.failing), ran=None, mended=mended, objection=objection
        )

    def _broken(
        self, before: Results, after: Results, bench: Bench | None
    ) -> tuple[list[str], list[str]]:
        """The steady tests that no longer pass, and those of them that never do in the sandbox."""
        broken = [test for test in after.broken_since(before) if test not in self._flaky]
        unfair = bench.heed(broken) if bench and broken else []
        self._flaky = list(dict.fromkeys([*self._flaky, *(bench.flaky if bench else ())]))
        return [test for test in broken if test not in self._flaky], unfair

    def debug(self, patch: Patch, hookup: Hookup) -> None:
        self._runs.debug(patch, hookup)

    def tell_apart(self, one: Patch, other: Patch) -> str | None:
        bench = self._benches.get(self._base.key)
        edits = [self.workspace.edits(self._base, patch) for patch in (one, other)]
        with contextlib.suppress(BenchError):
            if bench and (comparison := bench.compare(edits)).calls:
                return comparison.difference(0, 1)
        return "no input could be made on which to compare them"

    def resume(self, trial: Trial, face: Face) -> Resumption:
        last = next(each for each in reversed(self._results.values()) if not each.ending.status)
        count = len(last.having("passed"))
        note = {0: "the command passes", 1: "1 test passes"}.get(count, f"{count} tests pass")
        flaky = f" (flaky: {', '.join(self._flaky[:3])})" if self._flaky else ""
        return Resumption("verified", note + flaky)

    def _shortfall(self, before: Results, after: Results) -> str | None:
        shortfall = after.shortfall(before) or after.shortfall(self._first)
        if shortfall or after.ending.status:
            return shortfall
        # Only a second run tells a test that is gone from one whose name is made up each time.
        for test in self._first.outcomes:
            if test not in after.outcomes and test in self._whole.outcomes:
                return f"{test} no longer runs"
        # A run that stopped at its first failure does not say which later tests are skipped.
        is_unknown = any(test not in self._first.outcomes for test in after.having("skipped"))
        return after.newly_skipped(self._whole) if is_unknown else None

    @functools.cached_property
    def _whole(self) -> Results:
        return self._run(UNCHANGED, whole=True)

    def _screened(self, bench: Bench, base: Patch, patch: Patch) -> str | None:
        """Spare a run of the whole suite where a fork shows that a wrong answer stays wrong."""
        failure = self._failure(self._results[base.key])
        edits = self.workspace.edits(base, patch)
        if not failure or not failure.error.is_a("AssertionError") or not bench.is_exact(edits):
            return None
        (screening,) = bench.screen([edits])
        if screening.broken:
            return f"it breaks {screening.broken}"
        test = min(screening.remaining, default=failure.tests[0])
        if screening.remaining and screening.checks is not None:
            return f"{test} passes only by luck, or without reaching its assertions"
        return None if screening.mended else f"{test} still fails"

    def _failure(self, results: Results) -> Failure | None:
        project = self._runs.project
        results.runtime = results.runtime or self._first.runtime
        failure = results.failure(project, self.job.cwd, self._flaky)
        if failure and not any(map(project.may_edit, failure.runtime.loaded)):
            # The code under test runs in some other process, so any source near by may be it.
            loaded = (*failure.runtime.loaded, *filter(project.may_edit, self._nearby))
            return replace(failure, runtime=replace(failure.runtime, loaded=loaded))
        return failure

    @functools.cached_property
    def _nearby(self) -> list[str]:
        if self.language.name != "python":  # whose runs name the sources near by themselves
            return []
        return surroundings.sources_in(self._runs.project.root).get("python", [])[:MAX_NEARBY]

    def _run(self, patch: Patch, whole: bool = False) -> Results:
        return self._runs.run(patch, whole)
