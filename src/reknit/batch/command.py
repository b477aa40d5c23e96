"""The command line of `reknit batch`."""

import contextlib
import json
import os
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

from tqdm import tqdm

from reknit import settings
from reknit.batch import jobs
from reknit.batch.dispatch import APPLIED, Crew, Dispatcher
from reknit.batch.ledger import Ledger, Result
from reknit.batch.work import work
from reknit.cli import options, wording
from reknit.cores import usable_cores
from reknit.journal import Journal
from reknit.records.job import UsageError


def run(words: list[str]) -> int:
    parser = options.Parser("batch")
    parser.add_argument("file", metavar="JOBS.jsonl", help="the jobs, one a line; - for stdin")
    flags = parser.flags(words)
    path, workers, scheduler, as_json = (
        flags.pop(name, None) for name in ("file", "workers", "scheduler", "json")
    )
    if workers is not None and workers < 1:
        raise UsageError("--workers must be 1 or more")
    orders = jobs.read(path, settings.anchored(flags, os.getcwd()))

    started, results = time.monotonic(), []
    with contextlib.ExitStack() as stack:
        journal = stack.enter_context(contextlib.closing(Journal()))
        ledger = stack.enter_context(contextlib.closing(Ledger(path, orders)))
        if ledger.results:
            _say(f"resuming; {len(ledger.results)} of {len(orders)} jobs were done")
        crew = stack.enter_context(_cluster(scheduler, workers) if scheduler else _cores(workers))
        bar = stack.enter_context(tqdm(total=len(orders), unit="job", leave=False, disable=None))
        try:
            for result in Dispatcher(crew, journal, ledger).results(orders):
                results.append(result)
                bar.update()
                line = (json.dumps(asdict(result)), "") if as_json else _line(result)
                with tqdm.external_write_mode():
                    wording.write(sys.stdout, [line])
        except KeyboardInterrupt:
            bar.close()
            _say("interrupted; the same command resumes")
            raise
        ledger.discard()
    _say(_summary(results, time.monotonic() - started))
    return int(any(each.verdict not in ("healthy", *APPLIED) for each in results))


def _say(text: str) -> None:
    wording.write(sys.stderr, [(f"reknit: {text}", "bold")])


def _summary(results: list[Result], seconds: float) -> str:
    counts = Counter(each.verdict for each in results).most_common()
    told = "".join(f", {count} {verdict}" for verdict, count in counts)
    costs = [each.cost for each in results]
    cost = None if None in costs else sum(filter(None, costs))
    spent = wording.spent(seconds, sum(each.tokens for each in results), cost)
    return f"{len(results)} job{'s' * (len(results) != 1)}{told} ({spent})"


def _line(result: Result) -> wording.Line:
    step = {"suggested": "to take it: reknit apply"} | dict.fromkeys(
        APPLIED, "to undo: reknit undo"
    )
    numbers = " or ".join(map(str, (result.id, *result.rivals)))
    parts = [result.message, result.verdict in step and f"{step[result.verdict]} {numbers}"]
    said = "; ".join(part for part in parts if part)
    style = wording.VERDICT_STYLES.get(result.verdict, "")
    return f"{result.job}: {result.verdict}" + f": {said}" * bool(said), style


@contextlib.contextmanager
def _cores(workers: int | None) -> Iterator[Crew]:
    size = workers or usable_cores()
    executor = ThreadPoolExecutor(size)
    try:
        yield Crew(lambda order: executor.submit(work, order), lambda: size)
    finally:
        executor.shutdown(wait=False)  # after Ctrl-C, the jobs stop when this process does


def _cluster(address: str, workers: int | None) -> contextlib.AbstractContextManager[Crew]:
    try:
        from reknit.batch import cluster
    except ImportError:
        raise UsageError(
            "--scheduler needs Dask: install Reknit with its extra, as in pip install '.[dask]'"
        ) from None
    return cluster.crew(address, workers, _say)
