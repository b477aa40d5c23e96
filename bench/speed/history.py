"""The commands that read and change the journal, with few repairs in it and with very many."""

import contextlib
import json
import os
import random
import shutil
import sqlite3
import time
from pathlib import Path

import inputs
import timing
from inputs import LARGE, PYTHON, SMALL

from reknit import formats

REPAIRS = 100_000


def run(chance: random.Random) -> None:
    journal = Path(os.environ["XDG_STATE_HOME"], "reknit/journal.db")
    for lines, earlier in ((SMALL, 10), (LARGE, REPAIRS)):
        with timing.project(inputs.program(PYTHON, lines, chance, is_broken=True)) as made:
            fill(journal, earlier)
            made.seconds("reknit --dry-run main.py")
            number, size = earlier + 1, f"{lines:,} lines, {earlier:,} earlier repairs"
            made.compare(f"log, {size}", "", "reknit log")
            made.compare(f"show, {size}", "", f"reknit show {number}")
            made.compare(f"apply and undo, {size}", "", f"reknit apply {number} && reknit undo")
            made.compare(f"fix --last, {size}", "", "reknit fix --last --dry-run", "suggested")
    timing.compare("doctor", {}, "", "reknit doctor")


def fill(journal: Path, count: int) -> None:
    """Made-up repairs of the usual size, in format 1."""
    shutil.rmtree(journal.parent, ignore_errors=True)
    journal.parent.mkdir(parents=True)
    chance, rows = random.Random(1), []
    for number in range(1, count + 1):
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
