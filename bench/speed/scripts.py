"""`reknit SCRIPT` on Python: healthy runs, kinds of fault, and each sandbox."""

import importlib.util
import os
import random
import re
from pathlib import Path

import inputs
import timing
from inputs import LARGE, PYTHON, SMALL

PLAIN, OURS = "python main.py", "reknit main.py"
BUSY = "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(37)\n"
COPY = "import os\nwhile data := os.read(0, 1 << 16):\n    os.write(1, data)\n"
TOTAL = """import csv
total = 0
for row in csv.DictReader(open("sales.csv")):
    total += int(row["units"])
print("sold: " + total)
"""
FAULTS = {
    "a syntax error": ("for number in range(3)\n    print(number)\n", "repaired"),
    "a wrong type": ("count = len('abc')\nprint('count: ' + count)\n", "repaired"),
    "an API that moved": ("from collections import Mapping\nprint(Mapping)\n", "repaired"),
    "three faults in a row": (
        "width = math.sqrt(16)\nsizes = [widht]\nsizes.push(2)\nprint(sizes)\n",
        "repaired",
    ),
    "a missing file": ("print(open('absent.txt').read())\n", "left"),
}
REAL_MODULES = ("_pydecimal", "argparse", "inspect", "tarfile", "doctest", "pickletools")


def run(chance: random.Random) -> None:
    healthy()
    for lines in (SMALL, LARGE, 5 * LARGE):
        files = inputs.program(PYTHON, lines, chance, is_broken=True)
        timing.compare(f"a misspelt name, {lines:,} lines", files, PLAIN, OURS, "repaired")
    for fault, (code, verdict) in FAULTS.items():
        for lines in (SMALL, LARGE):
            files = {"main.py": inputs.definitions(PYTHON, inputs.functions(lines, chance)) + code}
            timing.compare(f"{fault}, {lines:,} lines", files, PLAIN, OURS, verdict)
    real_module(chance)
    for rows in (10, 1_000_000):
        with timing.project({"main.py": TOTAL}, {"sales.csv": inputs.table(rows, chance)}) as made:
            made.compare(f"a fault after reading {rows:,} rows", PLAIN, OURS, "repaired")

    files = inputs.program(PYTHON, SMALL, chance, is_broken=True)
    exports = "reknit --dry-run --patch fix.diff --report fix.md main.py"
    timing.compare("--dry-run --patch --report", files, PLAIN, exports, "suggested")
    timing.compare("as `wolverine`", files, PLAIN, "wolverine main.py", "repaired")
    for count in (0, 20_000):
        with timing.project(files, inputs.data_files(count)) as made:
            for sandbox in ("bubblewrap", "landlock"):
                command = f"reknit --sandbox {sandbox} main.py"
                made.compare(f"in {sandbox}, beside {count:,} files", PLAIN, command, "repaired")


def healthy() -> None:
    with timing.project({"main.py": ""}) as made:
        bare, ours = made.compare("an empty script", PLAIN, OURS)
        if peer := os.environ["PEER"]:
            # Without this, a peer that uses LiteLLM looks for a price list online as it starts.
            made.compare("- the peer", PLAIN, f"LITELLM_LOCAL_MODEL_COST_MAP=True {peer} main.py")
    with timing.project({"main.py": BUSY}) as made:
        plain, busy = made.medians(PLAIN, OURS)
    timing.show(
        "a CPU-bound script", busy, f"{(busy - ours + bare) / plain - 1:+.1%} after its start"
    )
    piped = (f"head -c 1000000000 /dev/zero | {each} | wc -c" for each in (PLAIN, OURS))
    timing.compare("1 GB piped in and out", {"main.py": COPY}, *piped)


def real_module(chance: random.Random) -> None:
    """Code that people wrote is denser than the generated kind."""
    found = importlib.util.find_spec(chance.choice(REAL_MODULES))
    source = re.sub(r"(?m)^if __name__ ==.*", "if False:", Path(found.origin).read_text())
    files = {"main.py": f"{source}\nfinal_total = 6\nprint(final_totla)\n"}
    label = f"a misspelt name in {found.name}, {source.count(chr(10)):,} lines"
    timing.compare(label, files, PLAIN, OURS, "repaired")
