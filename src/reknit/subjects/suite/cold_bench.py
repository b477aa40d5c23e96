"""Trials of small edits where no runner can be kept warm: runs of the command, on all cores."""

import functools
import re
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from reknit.records.evidence import WHOLE_COMMAND
from reknit.records.repair import Comparison, Edit, Patch, Screening, Spectrum, applied
from reknit.seams import BenchError, Line
from reknit.seams.sandbox import SandboxError
from reknit.subjects.suite.results import Results
from reknit.subjects.suite.runs import cores
from reknit.workspace import Workspace

SLOWDOWN, SLACK_SECONDS = 4, 2
REPEATS, LONGEST_SECONDS = 2, 3600
MAX_SELECTED, WORTH_SELECTING_SECONDS = 50, 1

RunOnly = Callable[[Patch, float, Sequence[str]], Results]  # it may pass over the other tests


class ColdBench:
    def __init__(
        self,
        workspace: Workspace,
        base: Patch,
        results: Results,
        lines: dict[str, set[Line]],
        run: Callable[[Patch, float], Results],
        run_only: RunOnly | None = None,
    ) -> None:
        self._workspace, self._base, self._results, self._run = workspace, base, results, run
        self._steady: set[str] = set()
        seconds = results.ending.seconds if results.ending.timed_out else LONGEST_SECONDS
        with ThreadPoolExecutor(cores()) as pool:
            again = list(pool.map(run, [base] * REPEATS, [seconds] * REPEATS))
        self._seconds = SLACK_SECONDS + SLOWDOWN * min(each.ending.seconds for each in again)
        failing = results.failing or [WHOLE_COMMAND]
        self.flaky = self.unsteady = sorted(set().union(*map(_passed, again)).intersection(failing))

        def own_lines(test: str) -> set[Line]:
            """A runner puts a test's groups before its name, and Go its subtests after."""
            names = [*(test[at:] for at in range(len(test))), *re.findall(r"::([^/]+)/", test)]
            name = max((each for each in names if each in lines), key=len, default=None)
            return (lines[name] if name else set().union(*lines.values())) - lines[""]

        passed = results.having("passed")
        passing = Counter(line for test in passed for line in own_lines(test))
        passing.update(dict.fromkeys(lines[""] if passed else (), len(passed)))
        steady = [test for test in failing if test not in self.flaky]
        self.spectrum = Spectrum(
            {test: frozenset(own_lines(test) | lines[""]) for test in steady}, passing
        )

        is_slow = min(each.ending.seconds for each in again) > WORTH_SELECTING_SECONDS
        self._run_failing = self._selecting(run_only, steady) if run_only and is_slow else None

    def _selecting(self, run: RunOnly, failing: list[str]) -> Callable[[Patch], Results] | None:
        """A run of the failing tests, if they are few and fail by themselves too."""
        half = len(self._results.outcomes) / 2
        if len(failing) >= min(half, MAX_SELECTED):
            return None
        alone = run(self._base, self._seconds, failing)
        if len(alone.outcomes) >= half or not set(alone.failing).issuperset(failing):
            return None
        return lambda patch: run(patch, self._seconds, failing)

    def heed(self, tests: Sequence[str]) -> list[str]:
        return []

    def is_exact(self, edits: Sequence[Edit]) -> bool:
        return False

    def screen(self, candidates: Sequence[Sequence[Edit]]) -> list[Screening]:
        try:
            with ThreadPoolExecutor(cores()) as pool:
                return list(pool.map(self._screen, candidates))
        except SandboxError as error:
            raise BenchError(str(error)) from error

    def _screen(self, edits: Sequence[Edit]) -> Screening:
        path, failing = edits[0].path, self.spectrum.failing
        texts = {
            each: applied(
                self._workspace.text(each, self._base), [e for e in edits if e.path == each]
            )
            for each in {edit.path for edit in edits}
        }
        patch = Patch({**self._base.texts, **texts})
        run_whole = functools.partial(self._run, patch, self._seconds)
        run_quick = functools.partial(self._run_failing, patch) if self._run_failing else run_whole
        passed = _passed(run_quick())
        if self._run_failing and not passed.isdisjoint(failing):
            passed = _passed(run_whole())
        # Among many runs, a test that seldom passes does so by luck.
        for _ in range(REPEATS):
            if new := passed.intersection(failing) - self._steady:
                passed -= new - _passed(run_quick())
        self._steady |= passed.intersection(failing)
        line = self._workspace.text(path, self._base).count("\n", 0, edits[0].start) + 1
        through = {test for test in failing if (path, line) in failing[test]} or set(failing)
        broken = next((test for test in self._results.having("passed") if test not in passed), None)
        return Screening(frozenset(failing) & passed, frozenset(through - passed), broken)

    def compare(self, candidates: Sequence[Sequence[Edit]]) -> Comparison:
        return Comparison((), (), (), ((),) * len(candidates))


def _passed(results: Results) -> set[str]:
    return {*results.having("passed"), *[WHOLE_COMMAND] * (not results.ending.status)}
