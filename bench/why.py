"""How often `reknit why` names a line that a case's reference fix changed, and how long it takes.

Usage: python bench/why.py CASES.jsonl...

A case is a JSON line with `files`, `run` and `fixed`. Where a fix only adds lines, the line before
and the line after count. The cases' packages must be installed in the `python` on PATH.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from reknit import diffs

REKNIT = str(Path(sys.executable).with_name("reknit"))


def changed_places(case: dict) -> set[str]:
    return {
        f"{path}:{index + 1}"
        for path, text in case["fixed"].items()
        for hunk in diffs.hunks(diffs.lines(case["files"][path]), diffs.lines(text))
        for index in hunk.old or (hunk.old.start - 1, hunk.old.start)
    }


def timed(command: list[str], case: dict, folder: str) -> tuple[float, str]:
    started = time.perf_counter()
    environment = os.environ | {"XDG_STATE_HOME": os.path.join(folder, ".state")}
    errors = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        input=case.get("stdin") or "",
        capture_output=True,
        text=True,
    ).stderr
    return time.perf_counter() - started, errors


def judged(case: dict) -> tuple[bool, bool, bool, float]:
    """Among the causes; the first of them; the traceback's line; seconds beyond a plain run."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in case["files"].items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(text.encode())
        limit = str(case.get("timeout") or "")
        flags = ["--model", "none", "--json", *(["--timeout", limit] if limit else [])]
        seconds, errors = timed([REKNIT, "why", *flags, *case["run"]], case, folder)
        plain = float(limit) if limit else timed(["python", *case["run"]], case, folder)[0]
    events = {each["event"]: each for each in map(json.loads, re.findall(r'{"schema.*', errors))}
    causes = [each["place"] for each in events["explained"]["causes"]]
    last, wanted = events["failed"]["stack"][-1:], changed_places(case)
    if wanted.isdisjoint(causes):
        print(f"missed {case['id']}: {causes}, not {sorted(wanted)}")
    hits = (not wanted.isdisjoint(places) for places in (causes, causes[:1], last))
    return *hits, seconds - plain


def main() -> None:
    for path in sys.argv[1:]:
        cases = [json.loads(line) for line in Path(path).read_text().splitlines()]
        wanted = [c for c in cases if (c["language"], c["expect"]) == ("python", "heal")]
        named, first, baseline, seconds = zip(
            *(judged(c) for c in wanted if "run" in c), strict=True
        )
        print(
            f"{Path(path).name}: of {len(named)}, among three {sum(named)}, first {sum(first)},"
            f" traceback {sum(baseline)}; beyond a plain run, median"
            f" {statistics.median(seconds):.2f} s and at most {max(seconds):.2f} s"
        )


if __name__ == "__main__":
    main()
