"""A test command that failed, as a Subject."""

import contextlib
import functools
import os
import shlex
import shutil
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from typing import Any

import coverage

from reknit import sandbox
from reknit.languages.python import launcher, regions
from reknit.languages.python.language import Python
from reknit.project import Project
from reknit.records.events import Notice, Working
from reknit.records.evidence import Failure, Footprint
from reknit.records.job import Ending, Job, Settings
from reknit.records.repair import Edit, Patch, Resumption, Trial
from reknit.seams import BenchError, Face, Line, SandboxError, Session
from reknit.secrets import Masker
from reknit.subjects import surroundings
from reknit.subjects.real_run import Outcome
from reknit.subjects.suite.bench import Bench
from reknit.subjects.suite.command import Command
from reknit.subjects.suite.results import Results
from reknit.subjects.suite.workers import Workers
from reknit.workspace import UNCHANGED, Workspace

SUITES_IN_TIME_LIMIT = 20
WORKER_SECONDS = 24 * 3600


class Suite:
    def __init__(self, job: Job, project: Project, results: Results, junit: Sequence[str]) -> None:
        if "time_limit" not in job.settings.origins:
            seconds = max(job.settings.time_limit, SUITES_IN_TIME_LIMIT * results.ending.seconds)
            job = job._replace(settings=job.settings._replace(time_limit=seconds))
        self.job = job
        project = project._replace(tests=results.test_files(project, job.cwd))
        self.language = Python()
        self.workspace = Workspace(project, self.language.encoding)
        self._project, self._junit = project, junit
        self._cleanup = contextlib.ExitStack()
        self._folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="reknit-"))
        self._flaky: list[str] = []
        self._benches: dict[object, Bench | None] = {}
        self._base = UNCHANGED
        self._first = results
        if not results.runtime:
            results.runtime = launcher.describe(job, project)
        self.failure = self._failure(results)
        if self.failure and self.failure.kind == "exit" and not results.runners:
            # The real run's output went straight to the user, so it is read from a replay.
            with contextlib.suppress(SandboxError):
                replayed = self._run(UNCHANGED)
                if replayed.ending.status == results.ending.status:
                    self._first, self.failure = replayed, self._failure(replayed)
        self._results = {UNCHANGED.key: self._first}

    @classmethod
    def after(cls, job: Job, project: Project, outcome: Outcome) -> "Suite":
        results = Results.of(outcome.report, outcome.ending)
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

    def recording(self, masker: Masker) -> tuple[object, bytes]:
        sources = surroundings.stamps(self.failure.runtime.loaded if self.failure else ())
        results = asdict(self._first) | masker.mask_findings(
            {"errors": self._first.errors, "runtime": self._first.runtime}
        )
        description = {"test": self.job.target, "cwd": self.job.cwd, "junit": self._junit}
        return description | {"sources": sources, "results": results}, b""

    def close(self) -> None:
        self._cleanup.close()

    def reproduce(self, failure: Failure, face: Face) -> str | None:
        if too_long := surroundings.too_long(self._first.ending.seconds, face):
            return too_long
        face.emit(Working("finding which lines the failing tests run"))
        try:
            bench = self.bench(UNCHANGED)
            steady = set(bench.spectrum.failing if bench else self._run(UNCHANGED).failing)
        except SandboxError as error:
            return str(error)
        if bench:
            self._flaky = bench.flaky
        elif self._first.failing:
            self._flaky = [test for test in self._first.failing if test not in steady]
        elif not self._run(UNCHANGED).ending.status:
            return "the command passes in the sandbox"
        for test in self._flaky[:10]:
            face.emit(
                Notice(f"{test} is flaky: it also passes with no change, so it is no evidence")
            )
        return "no test fails every time" if self._flaky and not steady else None

    def bench(self, base: Patch) -> Bench | None:
        """None where the runner is not known, or the tests could not even be collected."""
        self._base = base
        results = self._results.get(base.key)
        if base.key not in self._benches and results:
            self._benches[base.key] = None
            if results.runners and results.having("failed") and not results.uncollected:
                with contextlib.suppress(BenchError):
                    self._benches[base.key] = self._warm(base, results)
        return self._benches.get(base.key)

    def attempt(self, base: Patch, patch: Patch, watch: Collection[Line], seconds: float) -> Trial:
        before, bench = self._results[base.key], self._benches.get(base.key)
        try:
            if bench and (refusal := self._screened(bench, base, patch)):
                return Trial(None, "", ran=None, objection=refusal)
            after = self._results[patch.key] = self._run(patch)
            if after.ending.status and set(after.failing) <= set(self._flaky) and after.failing:
                after = self._results[patch.key] = self._run(patch)
            broken = [
                test
                for test in before.having("passed")
                if after.outcomes.get(test, "passed") != "passed"
            ]
            unfair = bench.heed(broken) if bench and broken else []
        except (SandboxError, BenchError) as error:
            return Trial(None, "", ran=None, obstacle=str(error))
        if broken and len(unfair) == min(len(broken), 10):
            return Trial(
                None,
                "",
                ran=None,
                obstacle=f"{unfair[0]} does not pass in the sandbox with no change either",
            )
        if after.failing and set(after.failing) <= set(self._flaky):
            return Trial(
                None,
                "",
                ran=None,
                obstacle=f"the flaky {after.failing[0]} keeps the command from passing",
            )
        mended = frozenset(before.failing) - set(after.failing) - set(self._flaky)
        objection = f"it breaks {broken[0]}" if broken else _shortfall(before, after)
        return Trial(
            self._failure(after), repr(after.failing), ran=None, mended=mended, objection=objection
        )

    def tell_apart(self, one: Patch, other: Patch) -> str | None:
        bench = self._benches.get(self._base.key)
        edits = [self.workspace.edits(self._base, patch) for patch in (one, other)]
        with contextlib.suppress(BenchError):
            if bench and (comparison := bench.compare(edits)).calls:
                return comparison.difference(0, 1)
        return "no input could be made on which to compare them"

    def resume(self, trial: Trial, face: Face) -> Resumption:
        passed = len(
            max(self._results.values(), key=lambda each: not each.ending.status).having("passed")
        )
        return Resumption(
            "verified",
            f"{passed} test{'s pass' if passed != 1 else ' passes'}"
            if passed
            else "the command passes",
        )

    def _screened(self, bench: Bench, base: Patch, patch: Patch) -> str | None:
        """Spare a run of the whole suite where a fork shows that a wrong answer stays wrong."""
        failure = self._failure(self._results[base.key])
        edits = self.workspace.edits(base, patch)
        swaps, _ = self._swaps(base, edits)
        if (
            not failure
            or not failure.error.is_a("AssertionError")
            or not all(swap.is_body for swap in swaps)
        ):
            return None
        (screening,) = bench.screen([edits])
        if screening.broken:
            return f"it breaks {screening.broken}"
        return None if screening.mended else f"{min(screening.remaining)} still fails"

    def _failure(self, results: Results) -> Failure | None:
        results.runtime = results.runtime or self._first.runtime
        return results.failure(self._project, self.job.cwd, self._flaky)

    @functools.cached_property
    def _session(self) -> Session:
        assert self.failure
        # Only this one package of Reknit's is shown to the user's Python.
        os.mkdir(os.path.join(self._folder, "tools"))
        os.symlink(coverage.__path__[0], os.path.join(self._folder, "tools", "coverage"))
        program = shutil.which(next(iter(shlex.split(self.job.target)), "")) or "/bin/sh"
        footprint = Footprint(
            read=(*coverage.__path__, os.path.dirname(os.path.dirname(os.path.realpath(program))))
        )
        enclosure = surroundings.enclosure(
            self.job, self._project, os.environ, self.failure.runtime, Footprint(), ()
        )
        enclosure = replace(
            enclosure,
            readable=(*enclosure.readable, *surroundings.narrow(footprint.read)),
            shared=self._folder,
        )
        return self._cleanup.enter_context(contextlib.closing(sandbox.best().open(enclosure)))

    def _run(self, patch: Patch) -> Results:
        """The user's own command, from a cold start."""
        command = Command(self.job, self._folder)
        words = command.words
        if self._junit:  # the reports are written in the sandbox's copy of the project
            files, kept = shlex.join(self._junit), shlex.quote(command.folder)
            keep = f'n=0; for file in {files}; do n=$((n+1)); cat "$file" > {kept}/$n.xml; done'
            words = ["/bin/sh", "-c", f'rm -f {files}; "$@"; s=$?; {keep}; exit $s', "sh", *words]
        seconds = self.job.settings.timeout or 20 + 5 * self._first.ending.seconds
        with open(os.devnull) as stdin:
            run = self._session.run(
                words, self.workspace.encoded(patch), stdin.fileno(), [], seconds
            )
        results = Results.of(command.report(), run.ending)
        for name in sorted(os.listdir(command.folder)):
            if name.endswith(".xml"):
                with open(os.path.join(command.folder, name), "rb") as file:
                    results.read_junit(file.read())
        results.read_output(run.output.decode(errors="replace") + run.errors, self.job.cwd)
        return results

    def _warm(self, base: Patch, results: Results) -> Bench | None:
        failure = self._failure(results)
        assert failure
        session, files = self._session, self.workspace.encoded(base)
        sources = [path for path in failure.runtime.loaded if self._project.may_edit(path)]
        orders = {
            "wanted": results.having("failed"),
            "root": os.path.join(self._project.root, ""),
            "sources": sources,
            "tools": os.path.join(self._folder, "tools"),
        }

        def launch(address: str) -> None:
            words = Command(self.job, self._folder, socket=address, **orders).words
            with open(os.devnull) as stdin, contextlib.suppress(SandboxError):
                session.run(words, files, stdin.fileno(), [], WORKER_SECONDS)

        workers = self._cleanup.enter_context(contextlib.closing(Workers(self._folder, launch)))
        if not workers.count:
            return None
        return Bench(
            workers,
            results,
            functools.partial(self._swaps, base),
            functools.cache(os.path.realpath),
        )

    def _swaps(self, base: Patch, edits: Sequence[Edit]) -> tuple[list[regions.Swap], set[Line]]:
        assert self.failure
        return regions.swaps(
            edits, lambda path: self.workspace.text(path, base), self.failure.runtime
        )


def _shortfall(before: Results, after: Results) -> str | None:
    """Why a run is no progress, though no test that passed now fails."""
    if after.is_checker and (new := set(after.uncollected) - set(before.uncollected)):
        return f"the check newly finds {min(new).strip()}"
    if after.ending.timed_out:
        return "the tests do not finish"
    skipped = [test for test in before.having("failed") if after.outcomes.get(test) == "skipped"]
    if skipped:
        return f"{skipped[0]} is now skipped"
    if after.ending.status:
        return None
    if after.finished < after.runners or after.runners < before.runners:
        return "the test runner stops early"
    gone = [
        test
        for test, outcome in before.outcomes.items()
        if outcome != "skipped" and test not in after.outcomes
    ]
    if gone or after.failing:
        return (
            f"{gone[0]} no longer runs"
            if gone
            else f"{after.failing[0]} fails, though the command exits with 0"
        )
    if (after.runners or before.outcomes) and not after.having("passed"):
        return "no test runs"
    return None
