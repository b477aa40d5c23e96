"""Time `reknit serve`: the first event, a long queue with open streams, and a large history.

python bench/web.py [first] [queue] [history]
"""

import contextlib
import json
import os
import random
import sqlite3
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

from reknit import formats

JOBS, STREAMS, REPAIRS = 200, 50, 100_000
BROKEN = {"files": [{"path": "main.py", "text": "total = 6\nprint(totla)\n"}]}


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


def submit(api: httpx.Client) -> int:
    return api.post("/jobs", json=BROKEN).raise_for_status().json()["id"]


def stream(api: httpx.Client, job: int) -> Iterator[dict]:
    with api.stream("GET", f"/jobs/{job}/events") as answer:
        for line in answer.iter_lines():
            if line.startswith("data: "):
                yield json.loads(line[6:])


def report(what: str, seconds: list[float]) -> None:
    median, worst = (1000 * measure(seconds) for measure in (statistics.median, max))
    print(f"{what}: median {median:.0f} ms, worst {worst:.0f} ms of {len(seconds)}", flush=True)


def first(home: Path) -> None:
    times: dict[str, list[float]] = {"changed": [], "working": [], "finished": []}
    with serving(home) as api:
        for _ in range(10):
            started, seen = time.perf_counter(), {}
            for event in stream(api, submit(api)):
                seen.setdefault(event["event"], time.perf_counter() - started)
            for kind, each in times.items():
                each.append(seen[kind])
    for kind, each in times.items():
        report(f"from submitting to the first `{kind}` event", each)


def queue(home: Path) -> None:
    with serving(home) as api, ThreadPoolExecutor(STREAMS) as pool:
        started, jobs, waits = time.perf_counter(), [], []
        for _ in range(JOBS):
            asked = time.perf_counter()
            jobs.append(submit(api))
            next(stream(api, jobs[-1]))
            waits.append(time.perf_counter() - asked)
        report("to the first event, with the workers busy", waits)
        # The last jobs, so that all the streams are open for most of the run.
        live = list(pool.map(lambda job: list(stream(api, job)), jobs[-STREAMS:]))
        stored = [list(stream(api, job)) for job in jobs]
        listed = api.get("/jobs", params={"limit": JOBS}).json()["jobs"]
    whole = sum(seen == kept for seen, kept in zip(live, stored[-STREAMS:], strict=True))
    verdicts = dict(Counter(job["verdict"] for job in listed))
    print(f"{JOBS} jobs in {time.perf_counter() - started:.0f} s: {verdicts}")
    print(f"{whole} of {STREAMS} live streams had every stored event, in order", flush=True)


def history(home: Path) -> None:
    fill(home / ".local/state/reknit/journal.db")
    started = time.perf_counter()
    with serving(home) as api:
        print(f"start, with the upgrade from format 1: {time.perf_counter() - started:.1f} s")
        for path in (
            "/jobs",
            "/jobs?before=100",
            "/jobs?q=nameerror",
            "/jobs?q=value_1234+module",
            "/jobs?q=nothing+has+this",
            "/jobs?outcome=cancelled",
            f"/jobs/{REPAIRS // 2}",
        ):
            report(
                path, [api.get(path).raise_for_status().elapsed.total_seconds() for _ in "." * 20]
            )


def fill(journal: Path) -> None:
    """Made-up repairs of the usual size, in format 1."""
    journal.parent.mkdir(parents=True)
    chance, rows = random.Random(1), []
    for number in range(1, REPAIRS + 1):
        path, name = f"shop/module_{chance.randrange(500)}.py", f"value_{chance.randrange(5000)}"
        context = "     total = sum(row.price * row.count for row in rows)\n" * 3
        lines = f"-    return round({name}x, 2)\n+    return round({name}, 2)\n"
        details = {
            "command": f"{path} orders.csv",
            "failure": f"{path}:{chance.randrange(400)}: NameError",
            "changes": [{"reason": f"`{name}x` is not defined; `{name}` is", "proposer": "rule"}],
            "proof": "the same run finishes in the sandbox",
            "diff": f"--- a/{path}\n+++ b/{path}\n@@ -1,7 +1,7 @@\n{context}{lines}{context}",
        }
        rows.append((number, time.time(), b"/home/shop", json.dumps(details)))
    with contextlib.closing(sqlite3.connect(journal)) as database, database:
        database.executescript(f"{formats.STEPS[0]} PRAGMA user_version = 1;")
        database.executemany(
            "INSERT INTO repairs VALUES (?, ?, ?, 'repaired', 'applied', 0, ?)", rows
        )
        database.execute(
            "INSERT INTO files SELECT id, project, ?, ? FROM repairs",
            (context.encode() * 4, context.encode() * 5),
        )
        database.execute(
            "INSERT INTO recordings SELECT id, created, 4, '\"\"', 'null', '' FROM repairs"
        )


if __name__ == "__main__":
    for name in sys.argv[1:] or ["first", "queue", "history"]:
        with tempfile.TemporaryDirectory() as folder:
            {"first": first, "queue": queue, "history": history}[name](Path(folder))
