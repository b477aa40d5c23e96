"""Cheap trials of small edits, in forks of a warm interpreter."""

import functools
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from reknit.languages.python.regions import Swap
from reknit.records.repair import Comparison, Edit, Screening, Spectrum
from reknit.seams import Line
from reknit.subjects.suite.results import Results
from reknit.subjects.suite.workers import Workers

MAX_FAILING = 60
MAX_HEEDED = 10
# A test runs again with no change, to see that it is steady: the quicker it is, the more often.
REPEATS, MAX_REPEATS, REPEAT_SECONDS, FORK_SECONDS = 4, 24, 0.1, 0.003
MAX_CONFIRMED = 4
GUARD_SECONDS = 0.5  # of passing tests for each candidate; the whole suite has the last word
PATIENT_SECONDS = 0.004
BATCH = 12
MAX_COMPARED_TESTS = 30

# What to put into the running program for some edits, and the lines that those touch.
Swaps = Callable[[Sequence[Edit]], tuple[Sequence[Swap], set[Line]]]


class Bench:
    def __init__(
        self, workers: Workers, results: Results, swaps: Swaps, real: Callable[[str], str]
    ) -> None:
        self._workers, self._swaps, self._real = workers, swaps, real
        self._seconds = dict(results.seconds)
        self._lines: dict[str, frozenset[Line]] = {}
        self._covering: dict[Line, list[str]] = defaultdict(list)
        self._passing: list[str] = []
        self._strict: list[str] = []  # those that have broken a candidate are tried first
        self._heeded: set[str] = set()
        self._ignored: set[str] = set()  # those that also fail with no candidate
        self._count_assertions = functools.cache(
            lambda *request: workers.each("count_assertions", [request])[0]
        )
        self.flaky: list[str] = []
        workers.all("learn", self._seconds)
        known = set(workers.tests)
        failing = sorted(
            (test for test in results.having("failed") if test in known),
            key=self._seconds.__getitem__,
        )
        self._failing = _varied(failing)[:MAX_FAILING]
        # Tests in the same file say most about the same code. With `-x`, some have never run.
        near = {test.partition("::")[0].rpartition(".")[0] for test in failing}
        others = [
            test for test in workers.tests if results.outcomes.get(test, "passed") == "passed"
        ]
        others.sort(
            key=lambda test: (
                self._seconds.get(test, 0) > 0.2,
                test.partition("::")[0].rpartition(".")[0] not in near,
            )
        )
        self.unsteady = self._survey(others, max(1.0, results.ending.seconds / 2))

    def _survey(self, others: list[str], seconds: float) -> list[str]:
        shares = [others[start :: self._workers.count] for start in range(self._workers.count)]
        requests = [(self._failing, 60.0), *((share, seconds) for share in shares if share)]
        passes = []
        for test, passed, took, lines in itertools.chain(*self._workers.each("cover", requests)):
            self._lines[test] = frozenset(
                (self._real(path), line) for path in lines for line in lines[path]
            )
            self._seconds[test] = max(took, self._seconds.get(test, 0))
            passes += [test] * passed
        self._passing = [test for test in passes if test not in self._failing]
        self._failing = [test for test in self._failing if test in self._lines]
        # The empty name stands for a usual test: one that fails early will take longer once mended.
        usual = sorted(self._seconds[test] for test in self._passing + self._failing) or [0]
        self._workers.all("learn", self._seconds | {"": 0.01 + 2 * usual[len(usual) * 9 // 10]})
        ever, always = self._repeated(self._failing)
        passed_once = set(self._failing).intersection(passes).union(ever)
        self.flaky += [test for test in ever if test not in always]
        self._failing = sorted(
            set(self._failing) - passed_once,
            key=lambda test: (round(self._seconds[test], 3), len(self._lines[test]), test),
        )
        for test in sorted(self._passing, key=self._seconds.__getitem__):
            for line in self._lines[test]:
                self._covering[line].append(test)
        return sorted(passed_once)

    def _repeated(self, tests: list[str]) -> tuple[list[str], list[str]]:
        """Those that ever pass with no change, and those that always do."""
        seconds = FORK_SECONDS + sum(self._seconds.get(test, 1) for test in tests)
        times = min(MAX_REPEATS, max(REPEATS, int(REPEAT_SECONDS / seconds)))
        answers = self._workers.each("screen", [([([], tests, [], len(tests))],)] * times)
        passes = Counter(test for ((passed, _),) in answers for test in passed)
        return list(passes), [test for test in passes if passes[test] == times]

    @property
    def spectrum(self) -> Spectrum:
        failing = {test: self._lines[test] for test in self._failing}
        return Spectrum(failing, {line: len(tests) for line, tests in self._covering.items()})

    def heed(self, tests: Sequence[str]) -> list[str]:
        tests = [test for test in tests if test in self._workers.tests][:MAX_HEEDED]
        ever, always = self._repeated(tests)
        self._strict = list(dict.fromkeys([*always, *self._strict]))
        self.flaky += [test for test in ever if test not in always]
        self._heeded.update(tests)
        self._ignored.update(set(tests) - set(always))
        return [test for test in tests if test not in ever]

    def is_exact(self, edits: Sequence[Edit]) -> bool:
        return all(swap.is_body for swap in self._swaps(edits)[0])

    def screen(self, candidates: Sequence[Sequence[Edit]]) -> list[Screening]:
        jobs = [self._job(edits) for edits in candidates]
        size = max(1, min(BATCH, len(jobs) // (2 * self._workers.count)))
        batches = [(jobs[start : start + size],) for start in range(0, len(jobs), size)]
        answers = itertools.chain(*self._workers.each("screen", batches))
        screenings = []
        for edits, job, (fixed, broken) in zip(candidates, jobs, answers, strict=True):
            swaps, failing, guards, _ = job
            screening = Screening(frozenset(fixed), frozenset(failing) - set(fixed), broken)
            if broken and broken not in self._strict:
                self._strict.append(broken)
            if broken and fixed == failing and broken not in self._heeded:
                self.heed([broken])  # all that stands against this candidate may be chance
            if broken in self._ignored:
                (screening,) = self.screen([edits])
            elif fixed == failing and not broken:
                screening = self._confirmed(swaps, fixed, len(guards))
            screenings.append(screening)
        return screenings

    def _confirmed(self, swaps: Sequence[Swap], mended: list[str], guards: int) -> Screening:
        """A test is not mended if it passed by luck, or since it no longer reaches its checks."""
        tests = mended[:MAX_CONFIRMED]
        before = self._count_assertions((), tuple(tests))
        after = self._count_assertions(tuple(swaps), tuple(tests))
        unmended = {
            test
            for test, (_, old), (passed, new) in zip(tests, before, after, strict=False)
            if not passed or sum(map(bool, new)) < max(sum(map(bool, old)), bool(new))
        }
        checks = guards + sum(max(1, sum(counts)) for _, counts in after)
        return Screening(frozenset(mended) - unmended, frozenset(unmended), None, checks)

    def _job(self, edits: Sequence[Edit]) -> tuple[Sequence[Swap], list[str], list[str], int]:
        swaps, lines = self._swaps(edits)
        failing, guards = self._through(lines)
        # While tests are quick, it pays to learn which of them each edit mends.
        spent = itertools.accumulate(self._seconds[test] for test in failing[:6])
        return swaps, failing, guards, max(1, sum(total < PATIENT_SECONDS for total in spent))

    def _through(self, lines: set[Line]) -> tuple[list[str], list[str]]:
        """The failing and the passing tests that run any of the lines; all, if no test does."""
        failing = [test for test in self._failing if not lines.isdisjoint(self._lines[test])]
        passing = [test for line in sorted(lines) for test in self._covering.get(line, ())]
        passing = list(dict.fromkeys(passing if failing else self._passing))
        spent = itertools.accumulate(map(self._seconds.__getitem__, passing))
        quick = [test for test, total in zip(passing, spent, strict=True) if total < GUARD_SECONDS]
        strict = [
            test
            for test in self._strict
            if test not in self._lines or not failing or not lines.isdisjoint(self._lines[test])
        ]
        guards = dict.fromkeys([*strict[:20], *quick])
        return failing or self._failing, [test for test in guards if test not in self._ignored]

    def compare(self, candidates: Sequence[Sequence[Edit]]) -> Comparison:
        planned = [self._swaps(edits) for edits in candidates]
        failing, passing = self._through(set().union(*(lines for _, lines in planned)))
        mixed = [test for pair in itertools.zip_longest(failing, passing) for test in pair if test]
        request = ([[], *(swaps for swaps, _ in planned)], mixed[:MAX_COMPARED_TESTS], passing)
        calls, *results = self._workers.each("compare", [request])[0] or [[]]
        results += [[]] * (len(candidates) + 1 - len(results))
        padded = [tuple(each + ["!Overrun"] * (len(calls) - len(each))) for each in results]
        return Comparison(
            tuple(text for text, _ in calls),
            tuple(is_settled for _, is_settled in calls),
            padded[0],
            tuple(padded[1:]),
        )


def _varied(tests: Sequence[str]) -> list[str]:
    """One of each function before a second of any, from each file in turn.

    The less the tests are alike, the fewer lines they share by chance.
    """
    seen: Counter[str] = Counter()
    turns = {}
    for test in tests:
        function = test.partition("[")[0]
        file = re.sub(r"::.*|\.\w+$", "", function)
        seen.update([function, *[file] * (not seen[function])])
        turns[test] = seen[function], seen[file]
    return sorted(tests, key=turns.__getitem__)
