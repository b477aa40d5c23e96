"""`reknit serve`: the first event, a long queue with open streams, and a large history."""

import contextlib
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import inputs
import timing
from history import REPAIRS, fill
from inputs import LARGE, PYTHON, SMALL

JOBS, STREAMS = 200, 50


def run(chance: random.Random) -> None:
    for part in (first, queue, history):
        with tempfile.TemporaryDirectory() as folder:
            part(Path(folder), chance)


@contextlib.contextmanager
def serving(home: Path) -> Iterator[httpx.Client]:
    (home / "project").mkdir(exist_ok=True)
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "REKNIT_MODEL": "none"}
    command = [sys.executable, "-m", "reknit", "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=home / "project", env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        url, token = server.stdout.readline().split()[-1].split("/?token=")
        headers = {"Authorization": f"Bearer {token}"}
        try:
            with httpx.Client(
                base_url=f"{url}/api", headers=headers, timeout=600, trust_env=False
            ) as api:
                api.get("/jobs").raise_for_status()
                yield api
        finally:
            server.terminate()


def submit(api: httpx.Client, lines: int, chance: random.Random) -> int:
    program = inputs.program(PYTHON, lines, chance, is_broken=True)
    files = [{"path": path, "text": text} for path, text in program.items()]
    return api.post("/jobs", json={"files": files}).raise_for_status().json()["id"]


def stream(api: httpx.Client, job: int) -> Iterator[dict]:
    with api.stream("GET", f"/jobs/{job}/events") as answer:
        for line in answer.iter_lines():
            if line.startswith("data: "):
                yield json.loads(line[6:])


def report(label: str, seconds: list[float], note: str = "") -> None:
    worst = f"the worst of {len(seconds)}: {timing.shown(max(seconds))}"
    timing.show(label, statistics.median(seconds), worst + note)


def first(home: Path, chance: random.Random) -> None:
    with serving(home) as api:
        for lines in (SMALL, LARGE):
            firsts, lasts, verdicts = [], [], set()
            for _ in range(7):
                started = time.perf_counter()
                events = stream(api, submit(api, lines, chance))
                next(events)
                firsts.append(time.perf_counter() - started)
                verdicts |= {each["verdict"] for each in events if each["event"] == "finished"}
                lasts.append(time.perf_counter() - started)
            report(f"to the first event, {lines:,} lines", firsts)
            report(f"to the verdict, {lines:,} lines", lasts, f"; {', '.join(verdicts)}")


def queue(home: Path, chance: random.Random) -> None:
    with serving(home) as api, ThreadPoolExecutor(STREAMS) as pool:
        started, jobs, waits = time.perf_counter(), [], []
        for _ in range(JOBS):
            asked = time.perf_counter()
            jobs.append(submit(api, SMALL, chance))
            next(stream(api, jobs[-1]))
            waits.append(time.perf_counter() - asked)
        report(f"to the first event, as {JOBS} jobs are queued", waits)
        # The last jobs, so that all the streams are open for most of the run.
        live = list(pool.map(lambda job: list(stream(api, job)), jobs[-STREAMS:]))
        stored = [list(stream(api, job)) for job in jobs]
        listed = api.get("/jobs", params={"limit": JOBS}).json()["jobs"]
    whole = sum(seen == kept for seen, kept in zip(live, stored[-STREAMS:], strict=True))
    verdicts = dict(Counter(job["verdict"] for job in listed))
    note = f"{verdicts}; {whole} of {STREAMS} live streams had every event"
    timing.show(f"all {JOBS} jobs", time.perf_counter() - started, note)


def history(home: Path, chance: random.Random) -> None:
    fill(home / ".local/state/reknit/journal.db", REPAIRS)
    started = time.perf_counter()
    with serving(home) as api:
        timing.show(f"start, and upgrade {REPAIRS:,} repairs", time.perf_counter() - started)
        for path in (
            "/jobs",
            "/jobs?before=100",
            "/jobs?q=nameerror",
            "/jobs?q=value_1234+module",
            "/jobs?q=nothing+has+this",
            "/jobs?outcome=cancelled",
            f"/jobs/{chance.randrange(1, REPAIRS)}",
        ):
            report(
                path, [api.get(path).raise_for_status().elapsed.total_seconds() for _ in "." * 20]
            )
