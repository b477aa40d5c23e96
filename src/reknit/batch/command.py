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
from reknit.cli import options, wording
from reknit.cores import usable_cores
from reknit.journal import Journal
from reknit.records.job import ReknitError, UsageError

CONNECT_SECONDS = 10
ONE_JOB_ONLY = ("test", "confirm", "rerun", "patch", "report", "json_file")


def run(words: list[str]) -> int:
    parser = options.Parser()
    parser.usage, parser.epilog = (
        "reknit batch [options] JOBS.jsonl",
        'A job is a line such as {"run": "a.py b.csv"} or {"test": "pytest", "cwd": "shop"}.',
    )
    parser.description = (
        "Heal many scripts or repositories. After a kill, the same command resumes."
    )
    parser.add_argument("file", metavar="JOBS.jsonl")
    parser.add_argument(
        "--workers", type=int, metavar="N", help="jobs at once (default: one a core)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run the jobs on this Dask cluster")
    flags = vars(parser.parse_args(words))
    path, workers, scheduler, as_json = (
        flags.pop(name, None) for name in ("file", "workers", "scheduler", "json")
    )
    if refused := next((name for name in ONE_JOB_ONLY if name in flags), None):
        raise UsageError(f"--{refused.replace('_', '-')} is for one job, and not for a batch")
    if workers is not None and workers < 1:
        raise UsageError("--workers must be 1 or more")
    orders, flags = jobs.read(path), settings.anchored(flags, os.getcwd())

    started, counts = time.monotonic(), Counter[str]()
    with contextlib.ExitStack() as stack:
        journal = stack.enter_context(contextlib.closing(Journal()))
        ledger = stack.enter_context(contextlib.closing(Ledger(orders, sorted(flags.items()))))
        crew = stack.enter_context(_cluster(scheduler, workers) if scheduler else _cores(workers))
        results = Dispatcher(crew, journal, ledger, flags).results(orders)
        for result in tqdm(results, total=len(orders), unit="job", leave=False, disable=None):
            counts[result.verdict] += 1
            with tqdm.external_write_mode():
                wording.write(
                    sys.stdout, [(json.dumps(asdict(result)), "") if as_json else _line(result)]
                )
        ledger.discard()
    told = "".join(f", {count} {verdict}" for verdict, count in counts.most_common())
    summary = f"reknit: {len(orders)} jobs{told} ({time.monotonic() - started:.1f} s)"
    wording.write(sys.stderr, [(summary, "bold")])
    return int(not counts.keys() <= {"healthy", *APPLIED})


def _line(result: Result) -> wording.Line:
    step = {"suggested": "to take it: reknit apply"} | dict.fromkeys(
        APPLIED, "to undo: reknit undo"
    )
    parts = [result.message, result.verdict in step and f"{step[result.verdict]} {result.id}"]
    said = "; ".join(part for part in parts if part)
    style = wording.VERDICT_STYLES.get(result.verdict, "")
    return f"{result.job}: {result.verdict}" + f": {said}" * bool(said), style


@contextlib.contextmanager
def _cores(workers: int | None) -> Iterator[Crew]:
    size = workers or usable_cores()
    with ThreadPoolExecutor(size) as executor:
        yield Crew(executor, size, shares_disk=True)


@contextlib.contextmanager
def _cluster(address: str, workers: int | None) -> Iterator[Crew]:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError(
            "--scheduler needs Dask: install Reknit with its extra, as in pip install '.[dask]'"
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ReknitError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        if not (threads := sum(client.nthreads().values())):
            print(
                f"reknit: waiting for a worker; start one with: dask worker {address}",
                file=sys.stderr,
            )
        yield Crew(client.get_executor(pure=False), workers or threads + 1, shares_disk=False)
