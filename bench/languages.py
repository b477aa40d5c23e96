"""Score Reknit on the model-written cases in bench/cases, for the languages other than Python.

Usage: python bench/languages.py [OPTIONS FOR REKNIT]

`=== NAME SCRIPT ARGS` starts a case, and `--- FILE` a file, in which «old¦new» marks the fault and
its fix. A case with no mark is no fault of the code. A repair is correct if it prints what the fix
does, both on the files given and with each `--- hidden FILE` in place.
"""

import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

LAUNCHERS = {
    ".js": "node",
    ".mjs": "node",
    ".ts": "tsx",
    ".sh": "bash",
    ".rb": "ruby",
    ".go": "go run",
}


def run(command: list[str], files: dict[str, str]) -> tuple[int, str, dict[str, str]]:
    """The status, the output, and the files as they are afterwards."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        done = subprocess.run(command, cwd=folder, input="", capture_output=True, text=True)
        return (
            done.returncode,
            done.stdout,
            {name: Path(folder, name).read_text() for name in files},
        )


def outcome(words: list[str], body: str) -> tuple[str, float]:
    parts = dict(re.findall(r"(?ms)^--- ([^\n]*)\n(.*?)(?=^--- |\Z)", body))
    hidden = {name.split()[1]: parts.pop(name) for name in list(parts) if " " in name}
    broken, fixed = (
        {name: re.sub(r"(?s)«(.*?)¦(.*?)»", side, text) for name, text in parts.items()}
        for side in (r"\1", r"\2")
    )
    started = time.perf_counter()
    status, _, after = run(["reknit", "--rerun", *sys.argv[1:], *words], broken)
    seconds = time.perf_counter() - started
    if after == broken:
        return "left" if broken == fixed else "unfixed" if status else "not broken", seconds
    plain = [*LAUNCHERS[Path(words[0]).suffix].split(), *words]
    is_right = broken != fixed and all(
        run(plain, after | data)[:2] == (0, run(plain, fixed | data)[1]) for data in ({}, hidden)
    )
    return "correct" if is_right else "wrong", seconds


def main() -> None:
    for path in sorted(Path(__file__).with_name("cases").glob("*.txt")):
        counts: Counter[str] = Counter()
        for heading, body in re.findall(r"(?ms)^=== ([^\n]*)\n(.*?)(?=^=== |\Z)", path.read_text()):
            name, *words = heading.split()
            result, seconds = outcome(words, body)
            counts[result] += 1
            print(f"{result:8} {seconds:5.1f} s  {path.stem}: {name}", flush=True)
        print(path.stem, dict(counts))


if __name__ == "__main__":
    main()
