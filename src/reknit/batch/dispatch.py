"""Hand out the jobs, and write the patches that come back."""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from dataclasses import dataclass, replace

from reknit import settings
from reknit.batch.jobs import Order
from reknit.batch.ledger import Ledger, Result
from reknit.batch.work import Answer, Saved
from reknit.journal import Journal
from reknit.records.job import ReknitError
from reknit.records.repair import Verdict

APPLIED = ("repaired", "verified")
GONE = "the cluster has gone; the same command resumes"


@dataclass(frozen=True)
class Crew:
    start: Callable[[Order], Future[Answer]]
    size: Callable[[], int]  # workers may join a cluster


class Dispatcher:
    def __init__(self, crew: Crew, journal: Journal, ledger: Ledger) -> None:
        self._crew, self._journal, self._ledger = crew, journal, ledger
        self._written: list[str] = []
        self._running: dict[Future[Answer], tuple[Order, int]] = {}
        self._held: dict[str, deque[Order]] = defaultdict(deque)

    def results(self, orders: Sequence[Order]) -> Iterator[Result]:
        """Each job's, once. Those of an earlier start come first."""
        yield from map(self._carried_out, list(self._ledger.results.values()))
        waiting = deque(order for order in orders if order.name not in self._ledger.results)
        while waiting or self._running:
            size = self._crew.size()
            while waiting and len(self._running) < size:
                self._start(waiting.popleft())
            for future in wait(self._running, return_when=FIRST_COMPLETED).done:
                order, written_before = self._running.pop(future)
                held = self._held[order.root]
                waiting.extendleft(reversed([held.popleft() for _ in range(min(len(held), size))]))
                answer = _answer(future)
                sources = {_whole(order, path) for path in answer.sources}
                is_stale = not sources.isdisjoint(self._written[written_before:])
                if is_stale and answer.is_repeatable:
                    waiting.appendleft(order)
                else:
                    yield self._settled(order, answer, is_stale)

    def _start(self, order: Order) -> None:
        """Tests may use any file of their project, so they have it to themselves."""
        beside = [each for each, _ in self._running.values() if each.root == order.root]
        if beside and any(each.test for each in (order, *beside)):
            self._held[order.root].append(order)
            return
        try:
            if not os.path.isdir(order.cwd):
                raise ReknitError(f"there is no folder {order.cwd}")
            future = self._crew.start(order)
        except (ReknitError, OSError) as error:
            future = Future()
            future.set_exception(error)
        self._running[future] = order, len(self._written)

    def _settled(self, order: Order, answer: Answer, is_stale: bool) -> Result:
        verdict, message = answer.verdict, answer.message
        if answer.is_proved and is_stale:
            message = "another job changed its source, and a second run might repeat an effect"
        elif answer.is_proved and not (message := _withheld(order)):
            verdict = "verified" if order.test else "repaired"
            reasons = [each.reason for each in answer.saved[0].entry.changes]
            message = "; ".join([*reasons, "proved in the sandbox, and not run again"])
        number = self._save(order, answer.saved[0], message) if answer.saved else None
        rivals = [self._save(order, each, "", number) for each in answer.saved[1:]]
        result = Result(order.name, verdict, message, number, answer.tokens, answer.cost, rivals)
        # Noted before it is written, so that a kill in between neither loses nor repeats it.
        self._ledger.add(result)
        return self._carried_out(result)

    def _save(self, order: Order, saved: Saved, message: str, beside: int | None = None) -> int:
        entry = replace(saved.entry, project=order.root, id=0, message=message, beside=beside)
        contents = {_whole(order, path): pair for path, pair in saved.contents.items()}
        return self._journal.add(entry, contents, (None, b""))

    def _carried_out(self, result: Result) -> Result:
        if result.verdict not in APPLIED or not result.id:
            return result
        verdict: Verdict = "verified" if result.verdict == "verified" else "repaired"
        try:
            if self._journal.entry(result.id).state == "saved":
                self._written += self._journal.apply(result.id, exactly=True)
        except ReknitError as error:
            verdict = "suggested"
            self._ledger.add(result := replace(result, verdict=verdict, message=str(error)))
        assert result.id
        self._journal.conclude(result.id, verdict, result.message)
        return result


def _whole(order: Order, path: str) -> str:
    return os.path.normpath(os.path.join(order.root, path))


def _withheld(order: Order) -> str:
    """Why a proved patch is not to be written. The settings here count, and not a worker's."""
    try:
        chosen = settings.load(order.flags, order.cwd, order.root)
    except ReknitError as error:
        return str(error)
    if chosen.dry_run:
        return "proved, but this is a dry run"
    return "proved, but the settings say to confirm it" * chosen.confirm


def _answer(future: Future[Answer]) -> Answer:
    try:
        return future.result()
    except CancelledError:
        raise ReknitError(GONE) from None
    except Exception as error:  # whatever became of one job, the others go on
        return Answer("error", str(error) or type(error).__name__)
