"""Jobs, their events and the history, in the journal's database."""

import glob
import json
import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from typing import Any

from reknit import formats
from reknit.journal import Journal
from reknit.records.repair import Verdict
from reknit.server.events import Changed, encoded
from reknit.server.schemas import MAX_QUEUED, OPEN, Page, Status, Summary

EVENTS_AT_ONCE = 500
SUMMARIES = """
SELECT history.id, coalesce(jobs.created, repairs.created), coalesce(jobs.project, repairs.project),
       status, outcome, state, repairs.details, jobs.details
FROM history LEFT JOIN repairs ON repairs.id = history.id LEFT JOIN jobs ON jobs.id = history.id
"""


class Store:
    def __init__(self, journal: Journal, on_event: Callable[[int], None]) -> None:
        """`on_event` hears which job has new events."""
        self._transaction = journal.transaction
        self._on_event = on_event

    def create(
        self, server: int, folder: str, details: dict[str, str], request: str
    ) -> Summary | None:
        """None if the queue is full."""
        with self._transaction() as database:
            count = "SELECT count(*) FROM jobs WHERE status = 'queued' AND server = ?"
            if database.execute(count, (server,)).fetchone()[0] >= MAX_QUEUED:
                return None
            # Set aside the next repair's number, so that the job and its repair have the same.
            reserve = "INSERT INTO repairs VALUES (NULL, 0, '', '', '', NULL, '', NULL)"
            number = database.execute(reserve).lastrowid
            assert number
            database.execute("DELETE FROM repairs WHERE id = ?", (number,))
            row = (number, time.time(), os.fsencode(folder), server, json.dumps(details), request)
            database.execute("INSERT INTO jobs VALUES (?, ?, ?, 'queued', ?, ?, ?)", row)
            words = formats.folded(f"{details['bug']} {details['command']}")[: formats.SEARCHED]
            database.execute("INSERT INTO history VALUES (?, 'queued', ?)", (number, words))
            _append(database, number, [encoded(Changed("queued"))])
            return _summary_of(database, number)

    def move(self, job: int, old: Status, new: Changed, verdict: Verdict | None = None) -> bool:
        """Change a job's status, if it is still the old one."""
        with self._transaction() as database:
            update = "UPDATE jobs SET status = ? WHERE id = ? AND status = ?"
            if not database.execute(update, (new.status, job, old)).rowcount:
                return False
            update = "UPDATE history SET outcome = ? WHERE id = ?"
            database.execute(update, (verdict or new.status, job))
            _append(database, job, [encoded(new)])
        self._on_event(job)
        return True

    def append(self, job: int, events: Sequence[str]) -> None:
        with self._transaction() as database:
            _append(database, job, events)
        self._on_event(job)

    def events(self, job: int, after: int) -> tuple[list[tuple[int, str]], bool]:
        """The next of a job's events, and whether there may be more."""
        query = "SELECT number, event FROM events WHERE job = ? AND number > ? ORDER BY number"
        with self._transaction() as database:
            rows = database.execute(f"{query} LIMIT {EVENTS_AT_ONCE}", (job, after)).fetchall()
            status = database.execute("SELECT status FROM jobs WHERE id = ?", (job,)).fetchone()
        return rows, len(rows) == EVENTS_AT_ONCE or (status is not None and status[0] in OPEN)

    def last_message(self, job: int) -> str:
        query = "SELECT event FROM events WHERE job = ? ORDER BY number DESC LIMIT 1"
        return next((json.loads(row[0]).get("message", "") for row in self._rows(query, job)), "")

    def request(self, job: int) -> str | None:
        rows = self._rows("SELECT request FROM jobs WHERE id = ?", job)
        return rows[0][0] if rows else None

    def open_jobs(self) -> list[tuple[int, Status, int, bytes]]:
        """Each with its status, its server and that server's folder, oldest first."""
        query = "SELECT id, status, server, project FROM jobs WHERE status IN (?, ?)"
        return sorted(self._rows(query, *OPEN))

    def adopt(self, jobs: Sequence[int], server: int) -> None:
        with self._transaction() as database:
            rows = [(server, job) for job in jobs]
            database.executemany("UPDATE jobs SET server = ? WHERE id = ?", rows)

    def summary(self, number: int) -> Summary | None:
        """Of the job or run with this number, or of the one that saved this repair."""
        with self._transaction() as database:
            return _summary_of(database, number)

    def page(self, before: int, limit: int, search: str, outcome: str | None) -> Page:
        where = "id < ?" + " AND outcome = ?" * bool(outcome)
        values: list[object] = [before, *[outcome] * bool(outcome)]
        for word in formats.folded(search).split():
            where += " AND (words GLOB ? OR outcome = ? OR id = ?)"
            values += [f"*{glob.escape(word)}*", word, word.removeprefix("#")]
        found = f"SELECT id FROM history WHERE {where} ORDER BY id DESC LIMIT ?"
        query = f"{SUMMARIES} WHERE history.id IN ({found}) ORDER BY history.id DESC"
        rows = self._rows(query, *values, limit + 1)
        jobs = [_summary(*row) for row in rows[:limit]]
        return Page(jobs=jobs, next=jobs[-1].id if len(rows) > limit else None)

    def _rows(self, query: str, *arguments: object) -> list[Any]:
        with self._transaction() as database:
            return database.execute(query, arguments).fetchall()


def _append(database: sqlite3.Connection, job: int, events: Sequence[str]) -> None:
    query = "SELECT coalesce(max(number), 0) FROM events WHERE job = ?"
    (last,) = database.execute(query, (job,)).fetchone()
    rows = [(job, number, time.time(), event) for number, event in enumerate(events, last + 1)]
    database.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows)


def _summary_of(database: sqlite3.Connection, number: int) -> Summary | None:
    run = "coalesce((SELECT beside FROM repairs WHERE id = ?1), ?1)"
    row = database.execute(f"{SUMMARIES} WHERE history.id = {run}", (number,)).fetchone()
    return _summary(*row) if row else None


def _summary(
    number: int,
    created: float,
    project: bytes,
    status: Status | None,
    outcome: Verdict,
    state: str | None,
    repair: str | None,
    job: str | None,
) -> Summary:
    fields = {"origin": "elsewhere", "bug": "", "failure": ""}
    fields |= json.loads(repair or "{}") | json.loads(job or "{}")
    return Summary.model_validate(
        fields
        | {"id": number, "created": created, "project": os.fsdecode(project)}
        | {"status": status or "finished", "state": state or "none"}
        | {"verdict": outcome if status in (None, "finished") else None}
    )
