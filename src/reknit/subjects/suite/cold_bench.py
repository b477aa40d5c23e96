"""Trials of small edits where no runner can be kept warm: runs of the command, on all cores."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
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
MAX_SELECTED = 50
FEW = 10  # tests, which a runner that shuffles may take in one order twice by chance

# Given some tests, it may pass over the others.
Run = Callable[[Patch, float, Sequence[str]], Results]


class ColdBench:
    def __init__(
        self,
        workspace: Workspace,
        base: Patch,
        results: Results,
        covered: Results,
        lines: Mapping[str, set[Line]],
        run: Run,
    ) -> None:
        """`covered` is the run that gave each test's `lines`, and under ``""`` those of none."""
        self._workspace, self._base, self._run = workspace, base, run
        self._passing = results.having("passed")
        self._steady: set[str] = set()
        shortest, longest = sorted(each.ending.seconds for each in (results, covered))
        # No repair may take longer than the user's timeout.
        self._cap = shortest if results.ending.timed_out else LONGEST_SECONDS
        self._seconds = min(self._cap, SLACK_SECONDS + SLOWDOWN * shortest)
        # An edit that has mended its tests seldom hangs, and the shorter run may have been cached.
        self._earned = min(self._cap, SLACK_SECONDS + SLOWDOWN * longest)

        self._only = results.failing if len(results.failing) <= MAX_SELECTED else []
        again = self._repeated(self._only)
        if self._only and not all(_fails_alike(each, results, covered) for each in again):
            self._only, again = [], self._repeated([])
        # The passing tests that still run with those.
        self._beside = sorted(set(self._passing).intersection(*map(_passed, again)))
        if self._only and _may_hide_luck(again[0], results, covered):
            again = self._repeated([])
        failing = results.failing or [WHOLE_COMMAND]
        self.flaky = self.unsteady = sorted(set().union(*map(_passed, again)).intersection(failing))
        self.spectrum = _spectrum(
            [test for test in failing if test not in self.flaky], self._passing, lines
        )

    def _repeated(self, only: Sequence[str]) -> list[Results]:
        with ThreadPoolExecutor(cores()) as pool:
            return list(pool.map(lambda _: self._run(self._base, self._cap, only), range(REPEATS)))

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
        """The failing tests come first. Only an edit that mends them all gets a whole run."""
        path, failing = edits[0].path, self.spectrum.failing
        texts = {
            each: applied(
                self._workspace.text(each, self._base), [e for e in edits if e.path == each]
            )
            for each in {edit.path for edit in edits}
        }
        patch = Patch({**self._base.texts, **texts})
        line = self._workspace.text(path, self._base).count("\n", 0, edits[0].start) + 1
        through = {test for test in failing if (path, line) in failing[test]} or set(failing)

        passed, expected = _passed(self._run(patch, self._seconds, self._only)), self._beside
        if self._only and passed >= {*through, *expected}:
            passed, expected = _passed(self._run(patch, self._earned, ())), self._passing
        broken = next((test for test in expected if test not in passed), None)
        mended = passed.intersection(failing)
        if not broken:
            # Among many runs, a test that seldom passes does so by luck.
            for _ in range(REPEATS):
                if new := mended - self._steady:
                    mended -= new - _passed(self._run(patch, self._seconds, self._only))
            self._steady |= mended
        return Screening(frozenset(mended), frozenset(through - mended), broken)

    def compare(self, candidates: Sequence[Sequence[Edit]]) -> Comparison:
        return Comparison((), (), (), ((),) * len(candidates))


def _passed(results: Results) -> set[str]:
    return {*results.having("passed"), *[WHOLE_COMMAND] * (not results.ending.status)}


def _fails_alike(alone: Results, *wholes: Results) -> bool:
    """A test that needs others to run first fails without them too, but with another message."""

    def signs(results: Results) -> set[object]:
        return {*results.failing, *((test, error["message"]) for test, error, _ in results.errors)}

    return set.intersection(*map(signs, wholes)) <= signs(alone)


def _may_hide_luck(alone: Results, one: Results, other: Results) -> bool:
    """Where tests are shuffled, one that always fails by itself may pass after another."""
    is_in_order = len(one.outcomes) >= FEW and list(one.outcomes) == list(other.outcomes)
    return len(alone.outcomes) < len(one.outcomes) and not is_in_order


def _spectrum(failing: list[str], passing: list[str], lines: Mapping[str, set[Line]]) -> Spectrum:
    """A test whose own lines are not known may have run any."""
    every, common = set().union(*lines.values()), lines[""]
    known = [test for test in passing if test in lines]
    counts = Counter(dict.fromkeys(every, len(passing) - len(known)))
    counts.update(line for test in known for line in lines[test] - common)
    counts.update(dict.fromkeys(common, len(known)))
    return Spectrum({test: frozenset(lines.get(test, every) | common) for test in failing}, +counts)
