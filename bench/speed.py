"""What Reknit adds to a run, beside the plain launcher in the same run, and what its commands take.

Usage: python bench/speed.py [--peer COMMAND]    such as --peer path/to/wolverine
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REKNIT = shlex.quote(str(Path(sys.executable).with_name("reknit")))
PYTHON = shlex.quote(sys.executable)
GIGABYTE = "head -c 1000000000 /dev/zero"
JOBS = 12
TYPO = "total = 6\nprint(totla)\n"
FUNCTIONS = "".join(
    f"def step{n}(x):\n    y = x + {n}\n    return y * 2\n\n\n" for n in range(2000)
)
SCRIPTS = {
    "empty.py": "",
    "busy.py": "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(37)\n",
    "copy_.py": "import os\nwhile data := os.read(0, 1 << 16):\n    os.write(1, data)\n",
    "typo.py": TYPO,
    "large.py": FUNCTIONS + TYPO,
    "asks.py": "import jrf_pdb_agent_lib as pal\nprint(pal.do('add', 'pal.RESULT = 1 + 1'))\n",
    "empty.js": "",
    "empty.sh": "",
    "empty.rb": "",
    "empty.go": "package main\n\nfunc main() {}\n",
    "typo.js": "const total = 6;\nconsole.log(totla);\n",
    "typo.sh": 'set -u\ntotal=6\necho "$totla"\n',
    "typo.rb": "total = 6\nputs totla\n",
    "typo.go": "package main\n\nvar total = 6\n\nfunc main() { println(totla) }\n",
    "shop/shop.py": "def total(prices, tip):\n    return sum(prices) - tip\n",
    "hopeless.py": "def total(prices, tip):\n" + "    tip = [tip, len(prices) > 1]\n" * 12,
    "shop/test_shop.py": "from shop import *\ndef test():\n    assert total([1, 2], 4) == 7\n",
    **{f"job{n}/main.py": TYPO for n in range(JOBS)},
    "jobs.jsonl": "".join(f'{{"run": "job{n}/main.py"}}\n' for n in range(JOBS)),
}
LAUNCHERS = {"js": "node", "sh": "bash", "rb": "ruby", "go": "go run"}


def medians(folder: Path, runs: int, *commands: str) -> list[float]:
    """The commands take turns, so that each meets the same machine."""
    environment = os.environ | {"XDG_STATE_HOME": str(folder / ".state"), "REKNIT_MODEL": "none"}
    environment["REKNIT_PYTHON"] = sys.executable
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(runs):
        for command, taken in zip(commands, times, strict=True):
            for name, source in SCRIPTS.items():
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_text(source)
            started = time.perf_counter()
            # With `exec`, no shell stays between the clock and a lone command.
            line = command if "|" in command or "&&" in command else f"exec {command}"
            subprocess.run(
                line,
                shell=True,
                cwd=folder,
                env=environment,
                input=b"",
                capture_output=True,
                check=True,
            )
            taken.append(time.perf_counter() - started)
    return [statistics.median(taken) for taken in times]


def other_faces(folder: Path) -> None:
    (ours,) = medians(folder, 5, f"{REKNIT} pal asks.py")
    print(f"pal             {ours:.2f} s for one order")
    tests = f"{PYTHON} -m pytest -q"
    plain, ours = medians(
        folder, 3, f"cd shop && {tests} || true", f"cd shop && {REKNIT} --test {shlex.quote(tests)}"
    )
    print(f"--test          {ours:.2f} s in all, where the tests take {plain:.2f} s")
    search = f"{REKNIT} --json-file ../events --test {shlex.quote(tests)}"
    medians(folder, 1, f"cd shop && cp ../hopeless.py shop.py && {search} || true")
    events = map(json.loads, (folder / "events").read_text().splitlines())
    searched = next(each for each in events if each["event"] == "searched")
    pace = searched["candidates"] / searched["seconds"]
    print(f"search          {pace:.0f} edits a second, {pace * plain:.0f} x starting pytest")
    batch = f"{REKNIT} batch jobs.jsonl"
    one, two = medians(folder, 3, f"taskset -c 0 {batch}", f"taskset -c 0,1 {batch}")
    print(f"batch           {JOBS / two:.1f} jobs a second on two cores, {one / two:.2f} x one's")


def other_languages(folder: Path) -> None:
    for suffix, launcher in LAUNCHERS.items():
        plain, ours = medians(folder, 11, f"{launcher} empty.{suffix}", f"{REKNIT} empty.{suffix}")
        (repair,) = medians(folder, 3, f"{REKNIT} typo.{suffix}")
        added = f"{(ours - plain) * 1000:+.0f} ms on {plain * 1000:.0f} ms"
        print(f"{launcher:15} {added}; a repair by rule in {repair:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="another runner, to time on the empty script")
    peer = parser.parse_args().peer
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bare, ours = medians(folder, 40, f"{PYTHON} empty.py", f"{REKNIT} empty.py")
        print(f"empty script    {ours * 1000:.0f} ms, {ours / bare:.1f} x {bare * 1000:.1f} ms")
        if peer:
            (theirs,) = medians(folder, 3, f"{peer} empty.py")
            print(f"  the peer      {theirs * 1000:.0f} ms, {theirs / bare:.0f} bare starts")
        start = ours - bare

        plain, ours = medians(folder, 7, f"{PYTHON} busy.py", f"{REKNIT} busy.py")
        print(
            f"CPU-bound       {(ours - start) / plain - 1:+.1%} on {plain:.2f} s, after that start"
        )

        piped = (f"{GIGABYTE} | {runner} copy_.py | wc -c" for runner in (PYTHON, REKNIT))
        plain, ours = medians(folder, 5, *piped)
        print(f"1 GB in and out {ours - plain:+.2f} s on {plain:.2f} s")

        for script, label in (("typo.py", "2 lines"), ("large.py", "10,000 lines")):
            (ours,) = medians(folder, 7, f"{REKNIT} {script}")
            print(f"repair by rule  {ours:.2f} s in all, for {label}")
            (ours,) = medians(folder, 3, f"{REKNIT} why {script} || true")
            print(f"why             {ours:.2f} s in all, for {label}")
        other_faces(folder)
        other_languages(folder)


if __name__ == "__main__":
    main()
