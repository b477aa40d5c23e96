"""Search small edits at the likeliest places, where there are tests to judge them."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from reknit.case import Case
from reknit.cores import usable_cores
from reknit.proposers.rules import spliced
from reknit.proposers.search import history, locate
from reknit.proposers.search.weigh import by_checks, weighed
from reknit.records.events import Notice, Searched, Working
from reknit.records.evidence import shown
from reknit.records.repair import SURE, Change, Patch, Reading, Screening
from reknit.seams import Bench, BenchError, Face, Line, Mutator, Subject

# Each wave is a band of the ranking and some tiers of edits: common slips at many places come
# before rare ones at few.
BANDS = (slice(0, 25), slice(25, 80), slice(80, 400))
COMMON = (0, 1)
WAVES = ((0, COMMON), (1, (0,)), (2, (0,)), (0, (2,)), (1, (1,)), (0, (3,)), (1, (2,)), (2, (1,)))
SHARE = 0.6  # of the time that is left, so that a model still gets some
MAX_PARTIAL = 24
MAX_EXTENDED = 3
MAX_COLD, NEARLY_ALL = 2, 6  # whole runs for edits that mend at least so many tests, but not all
COMBINED = 0.1  # the support that a second edit costs
LUCK, FEW = 0.03, 500  # the support lost with each doubling of the edits tried, beyond a few
AT_CRASH = 0.15
SLOW_PACE = 25  # edits a second, below which a survivor ends its wave
ROUND = max(2, min(usable_cores(), 8))  # a batch is a multiple of it, so that no core is idle
COLD_PLACES, COLD_AT_CRASH = 20, 25


class Search:
    def __init__(self, subject: Subject, face: Face) -> None:
        self._subject, self._face = subject, face
        self._exhausted: set[object] = set()

    def propose(self, case: Case) -> Iterator[Sequence[Patch]]:
        if (
            not case.failure.tests
            or case.failure.kind == "syntax"
            or case.failure.error.is_a("Finding")
        ):
            return
        bench = self._subject.bench(case.patch)
        case.suspects[:] = locate.ranked(case, bench.spectrum if bench else None)
        if case.patch.key in self._exhausted:  # it took in all the failing tests
            return
        try:
            rounds = (
                _Hunt(case, bench, self._subject, self._face).rounds() if bench else _cold(case)
            )
            for readings in rounds:
                yield [_patch(case, each) for each in readings]
        except BenchError as error:
            self._face.emit(Notice(f"the search has to stop: {error}"))
        self._exhausted.add(case.patch.key)


def _patch(case: Case, reading: Reading) -> Patch:
    return case.patch.then(
        spliced(case, reading), Change(reading.reason, "search"), reading.support
    )


def _cold(case: Case) -> Iterator[list[Reading]]:
    """With no warm interpreter, each edit costs a whole run, so only the commonest are tried."""
    mutator = case.language.mutator(case)
    frame = case.failure.frame
    if case.failure.error.is_a("AssertionError"):
        # A function at a time, so that rivals in it are found before one is chosen.
        functions: dict[tuple[str, str], list[Reading]] = {}
        for place in case.suspects[:COLD_PLACES]:
            likely = [each for each in _edits(mutator, [place], COMMON) if each.support >= 0.65]
            functions.setdefault((place[0], mutator.describe(*place)[1]), []).extend(likely[:6])
        yield from functions.values()
    elif frame and case.may_edit(frame.path) and not frame.code.startswith("raise"):
        # A crash before any test, as at import, ends each wrong trial early.
        line = mutator.statement_of(frame.path, frame.line)
        edits = _edits(mutator, [(frame.path, line)] if line else [], (0, 1, 2))
        best = sorted(edits, key=lambda each: -each.support)[:COLD_AT_CRASH]
        # Many an edit ends the crash, so only the tests that follow may choose among them.
        yield [replace(each, support=min(each.support, SURE + 0.1)) for each in best]


class _Hunt:
    def __init__(self, case: Case, bench: Bench, subject: Subject, face: Face) -> None:
        self.case, self.bench, self.subject, self.face = case, bench, subject, face
        self.tried_cold: list[Reading] = []
        self.mutator = case.language.mutator(case)
        self.ranking = list(case.suspects)
        self.reserve = case.budget.seconds * (1 - SHARE)
        self.partial: list[tuple[Reading, Screening]] = []
        self.seen: set[object] = set()
        self.seconds, self.step = 0.0, 4
        self.promise: dict[Line, float] = {}

    def rounds(self) -> Iterator[list[Reading]]:
        weak: list[Reading] = []
        for candidates in self.waves():
            survivors = self.screen(candidates)
            if survivors:
                survivors += self.screen(self.rivals(survivors[0]), is_thorough=True)
                best = weighed(self.case, self.bench, [*map(self.by_crash, survivors), *weak])
                weak = best if best[0].support < SURE else []
                if not weak:
                    self.report()
                    yield best
                    # Rarer edits cannot settle a tie. They are for when the whole suite says no.
                    if any(
                        each.result != "rejected" and each.patch.support >= SURE
                        for each in self.case.attempts
                    ):
                        return
            elif whole := self.passing_cold():
                self.report()
                yield [whole]
        self.report()
        yield weak

    def waves(self) -> Iterator[Iterable[Reading]]:
        paths = {path for path, _ in self.ranking}
        yield history.reversals(self.case, paths)
        for band, tiers in WAVES:
            yield _edits(self.mutator, self.ranking[BANDS[band]], tiers)
            if tiers == (3,):
                yield self.pairs()
        yield self.pairs()
        yield self.extensions()

    def screen(self, candidates: Iterable[Reading], is_thorough: bool = False) -> list[Reading]:
        """Those that mend every failing test which runs through them, and break no other."""
        survivors = []
        fresh = self.unseen(candidates)
        started = self.case.budget.spent
        while self.case.budget.seconds > self.reserve and (
            batch := list(itertools.islice(fresh, self.step))
        ):
            left = self.case.budget.seconds
            self.face.emit(Working(f"searching small edits: {len(self.seen)} tried"))
            for reading, screening in zip(
                batch, self.bench.screen([each.edits for each in batch]), strict=True
            ):
                if screening.mended:
                    self.note(reading, screening)
                if screening.mended and not screening.broken:
                    if screening.remaining:
                        self.partial.append((reading, screening))
                    else:
                        survivors.append(
                            (by_checks(self.case, reading, screening), screening.mended)
                        )
            # About a second's worth at a time, to keep to the time limit and to show progress.
            pace = len(batch) / max(left - self.case.budget.seconds, 1e-3)
            self.step = ROUND * math.ceil(min(pace, 8 * self.step) / ROUND)
            if survivors and pace < SLOW_PACE and not is_thorough:
                break
        self.seconds += self.case.budget.spent - started
        # Edits that mend other tests are for another cause, whose turn comes next.
        most = max((tests for _, tests in survivors), key=len, default=None)
        # Among thousands of edits, some pass a single test by luck.
        luck = LUCK * max(0, math.log2(len(self.seen) / FEW or 1)) * (len(most or ()) == 1)
        return [
            replace(each, support=each.support - luck) for each, tests in survivors if tests == most
        ]

    def unseen(self, candidates: Iterable[Reading]) -> Iterator[Reading]:
        for each in candidates:
            if each.edits not in self.seen:
                self.seen.add(each.edits)
                yield each

    def note(self, reading: Reading, screening: Screening) -> None:
        """A statement at which an edit mends tests is a likelier place than coverage alone says."""
        share = len(screening.mended) / len(screening.mended | screening.remaining)
        place, promise = self.place_of(reading), share * (0.5 if screening.broken else 1)
        self.promise[place] = max(self.promise.get(place, 0), promise)

    def report(self) -> None:
        self.case.suspects[:] = sorted(self.ranking, key=lambda place: -self.promise.get(place, 0))
        by_coverage, final = (
            [f"{shown(path)}:{line}" for path, line in order[:5]]
            for order in (self.ranking, self.case.suspects)
        )
        self.face.emit(Searched(len(self.seen), round(self.seconds, 3), by_coverage, final))

    def rivals(self, survivor: Reading) -> Iterator[Reading]:
        """An edit can make up for a fault elsewhere in its function, or in what it depends on."""
        path, line = self.place_of(survivor)
        function = self.mutator.describe(path, line)[1] if line else None
        causes = {place for place, _ in self.mutator.influences(path, line)} if line else ()
        for place in self.ranking:
            if place in causes or (place[0], self.mutator.describe(*place)[1]) == (path, function):
                yield from _edits(self.mutator, [place], COMMON)

    def by_crash(self, survivor: Reading) -> Reading:
        """To steer round a statement that crashes passes the tests too, and drops its work."""
        frame = self.case.failure.frame
        if not frame or not self.case.may_edit(frame.path) or frame.code.startswith("raise"):
            return survivor
        line, place = self.mutator.statement_of(frame.path, frame.line), self.place_of(survivor)
        conditions = (
            [each for each, share in self.mutator.influences(frame.path, line) if share >= 1]
            if line
            else []
        )
        change = AT_CRASH * ((place == (frame.path, line)) - (place in conditions))
        return replace(survivor, support=survivor.support + change)

    def place_of(self, reading: Reading) -> Line:
        edit = reading.edits[0]
        line = self.case.text(edit.path).count("\n", 0, edit.start) + 1
        return edit.path, self.mutator.statement_of(edit.path, line) or 0

    def best_partial(self) -> list[tuple[Reading, Screening]]:
        return sorted(self.partial, key=lambda pair: (-len(pair[1].mended), -pair[0].support))[
            :MAX_PARTIAL
        ]

    def passing_cold(self) -> Reading | None:
        """A fork keeps what the fault made at import, so there a right edit may mend only most."""
        for reading, screening in self.best_partial()[:1]:
            is_near = len(screening.mended) >= max(NEARLY_ALL, 3 * len(screening.remaining))
            if is_near and reading not in self.tried_cold and len(self.tried_cold) < MAX_COLD:
                self.tried_cold.append(reading)
                patch = _patch(self.case, reading)
                trial = self.subject.attempt(self.case.patch, patch, (), self.case.budget.seconds)
                return None if trial.failure or trial.objection or trial.obstacle else reading
        return None

    def pairs(self) -> Iterator[Reading]:
        """Two edits that each mend some of the tests, and together all."""
        for (one, first), (other, second) in itertools.combinations(self.best_partial(), 2):
            if first.remaining <= second.mended and (both := _combined(one, other)):
                yield both

    def extensions(self) -> Iterator[Reading]:
        """A good first edit, with each common slip as the second."""
        for one, _ in [pair for pair in self.best_partial() if pair[0].support >= 0.6][
            :MAX_EXTENDED
        ]:
            for other in _edits(self.mutator, self.ranking[BANDS[0]], COMMON):
                if both := _combined(one, other):
                    yield replace(both, support=both.support - COMBINED / 2)


def _edits(mutator: Mutator, places: Sequence[Line], tiers: Sequence[int]) -> Iterator[Reading]:
    return (each for place in places for tier in tiers for each in mutator.edits(*place, tier))


def _combined(one: Reading, other: Reading) -> Reading | None:
    if any(
        a.path == b.path and a.start <= b.end and b.start <= a.end
        for a in one.edits
        for b in other.edits
    ):
        return None
    support = min(one.support, other.support) - COMBINED
    return Reading(f"{one.reason}, and {other.reason}", support, one.edits + other.edits)
