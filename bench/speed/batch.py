"""`reknit batch`, on one core and on two."""

import json
import random

import inputs
import timing
from inputs import LARGE, PYTHON, SMALL


def run(chance: random.Random) -> None:
    for count, lines in ((12, SMALL), (100, SMALL), (4, LARGE)):
        files = {
            f"job{number}/main.py": inputs.program(PYTHON, lines, chance, is_broken=True)["main.py"]
            for number in range(count)
        }
        jobs = "".join(json.dumps({"run": path}) + "\n" for path in files)
        with timing.project(files | {"jobs.jsonl": jobs}) as made:
            two, one = (f"taskset -c {cores} reknit batch jobs.jsonl" for cores in ("0,1", "0"))
            times = made.medians(two, one) if count < 100 else [made.seconds(two)]
            note = f"{count / times[0]:.1f} a second; {made.said}"
        if times[1:]:
            note = f"{times[1] / times[0]:.2f} times one core's pace, {note}"
        timing.show(f"{count} jobs of {lines:,} lines, on two cores", times[0], note)
