"""Jobs, their events and the history, in the journal's database.

A job that the journal cannot take, as on a full disk, goes on in memory: its diff is in its events.
"""

import contextlib
import glob
import itertools
import json
import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from reknit import formats
from reknit.journal import Journal
from reknit.records.job import ReknitError
from reknit.records.repair import Verdict
from reknit.server.events import Changed, encoded
from reknit.server.schemas import MAX_QUEUED, OPEN, Page, Status, Summary

T = TypeVar("T")

EVENTS_AT_ONCE = 500
FIRST_UNSAVED = 1_000_000_001  # so that such a job's number never names a saved repair
SUMMARIES = """
SELECT history.id, coalesce(jobs.created, repairs.created), coalesce(jobs.project, repairs.project),
       status, outcome, state, repairs.details, jobs.details
FROM history LEFT JOIN repairs ON repairs.id = history.id LEFT JOIN jobs ON jobs.id = history.id
"""


class Store:
    def __init__(self, journal: Journal, on_event: Callable[[int], None]) -> None:
        """`on_event` hears which job has new events."""
        self._journal, self._memory = journal, Journal(is_kept=False)
        self._on_event = on_event
        self._unsaved: set[int] = set()
        self._numbers = itertools.count(FIRST_UNSAVED)
        self.refusals: dict[int, str] = {}  # why a job was never in the journal

    def create(
        self, server: int, folder: str, details: dict[str, str], request: str
    ) -> Summary | None:
        """None if the queue is full."""

        def insert(database: sqlite3.Connection, number: int | None = None) -> Summary | None:
            count = "SELECT count(*) FROM jobs WHERE status = 'queued' AND server = ?"
            if database.execute(count, (server,)).fetchone()[0] >= MAX_QUEUED:
                return None
            # Set aside the next repair's number, so that the job and its repair have the same.
            reserve = "INSERT INTO repairs VALUES (?, 0, '', '', '', NULL, '', NULL)"
            number = database.execute(reserve, (number,)).lastrowid
            assert number
            database.execute("DELETE FROM repairs WHERE id = ?", (number,))
            row = (number, time.time(), os.fsencode(folder), server, json.dumps(details), request)
            database.execute("INSERT INTO jobs VALUES (?, ?, ?, 'queued', ?, ?, ?)", row)
            words = formats.folded(f"{details['bug']} {details['command']}")[: formats.SEARCHED]
            database.execute("INSERT INTO history VALUES (?, 'queued', ?)", (number, words))
            _append(database, number, [encoded(Changed("queued"))])
            return _summary_of(database, number)

        try:
            with self._journal.transaction() as database:
                return insert(database)
        except ReknitError as error:
            self._unsaved.add(number := next(self._numbers))
            self.refusals[number] = str(error)
            return self._write(number, lambda database: insert(database, number))

    def move(self, job: int, old: Status, new: Changed, verdict: Verdict | None = None) -> bool:
        """Change a job's status, if it is still the old one."""

        def change(database: sqlite3.Connection) -> bool:
            update = "UPDATE jobs SET status = ? WHERE id = ? AND status = ?"
            if not database.execute(update, (new.status, job, old)).rowcount:
                return False
            update = "UPDATE history SET outcome = ? WHERE id = ?"
            database.execute(update, (verdict or new.status, job))
            _append(database, job, [encoded(new)])
            return True

        if job in self._unsaved and job not in self.refusals:  # the journal may be well again
            with contextlib.suppress(ReknitError), self._journal.transaction() as database:
                change(database)
        # The next server runs what the journal has as queued, so that must not be run or cancelled.
        return self._write(job, change, or_in_memory=old != "queued" or new.status == "failed")

    def append(self, job: int, events: Sequence[str]) -> None:
        self._write(job, lambda database: _append(database, job, events))

    def events(self, job: int, after: int) -> tuple[list[tuple[int, str]], bool]:
        """The next of a job's events, and whether there may be more."""
        query = "SELECT number, event FROM events WHERE job = ? AND number > ? ORDER BY number"
        with self._transaction(job) as database:
            rows = database.execute(f"{query} LIMIT {EVENTS_AT_ONCE}", (job, after)).fetchall()
            status = database.execute("SELECT status FROM jobs WHERE id = ?", (job,)).fetchone()
        return rows, len(rows) == EVENTS_AT_ONCE or (status is not None and status[0] in OPEN)

    def last_message(self, job: int) -> str:
        query = "SELECT event FROM events WHERE job = ? ORDER BY number DESC LIMIT 1"
        return next((json.loads(text).get("message", "") for text in self._texts(query, job)), "")

    def proposals(self, job: int) -> list[dict[str, Any]]:
        query = """SELECT event FROM events WHERE job = ? AND event GLOB '{"event": "proposed"*'"""
        return [*map(json.loads, self._texts(f"{query} ORDER BY number", job))]

    def request(self, job: int) -> str | None:
        return next(iter(self._texts("SELECT request FROM jobs WHERE id = ?", job)), None)

    def open_jobs(self) -> list[tuple[int, Status, int, bytes]]:
        """Each with its status, its server and that server's folder, oldest first."""
        query = "SELECT id, status, server, project FROM jobs WHERE status IN (?, ?)"
        return sorted(self._rows(query, *OPEN))

    def adopt(self, jobs: Sequence[int], server: int) -> None:
        with self._journal.transaction() as database:
            rows = [(server, job) for job in jobs]
            database.executemany("UPDATE jobs SET server = ? WHERE id = ?", rows)

    def summary(self, number: int) -> Summary | None:
        """Of the job or run with this number, or of the one that saved this repair."""
        with self._transaction(number if number in self.refusals else 0) as database:
            found = _summary_of(database, number)
        return found and self._current(found)

    def page(self, before: int, limit: int, search: str, outcome: str | None) -> Page:
        where = "id < ?" + " AND outcome = ?" * bool(outcome)
        values: list[object] = [before, *[outcome] * bool(outcome)]
        for word in formats.folded(search).split():
            where += " AND (words GLOB ? OR outcome = ? OR id = ?)"
            values += [f"*{glob.escape(word)}*", word, word.removeprefix("#")]
        found = f"SELECT id FROM history WHERE {where} ORDER BY id DESC LIMIT ?"
        query = f"{SUMMARIES} WHERE history.id IN ({found}) ORDER BY history.id DESC"
        rows = self._rows(query, *values, limit + 1)
        jobs = [self._current(_summary(*row)) for row in rows[:limit]]
        return Page(jobs=jobs, next=jobs[-1].id if len(rows) > limit else None)

    def _rows(self, query: str, *arguments: object) -> list[Any]:
        with self._journal.transaction() as database:
            return database.execute(query, arguments).fetchall()

    def _texts(self, query: str, job: int) -> list[str]:
        with self._transaction(job) as database:
            return [text for (text,) in database.execute(query, (job,))]

    def _transaction(self, job: int) -> contextlib.AbstractContextManager[sqlite3.Connection]:
        return (self._memory if job in self._unsaved else self._journal).transaction()

    def _write(
        self, job: int, change: Callable[[sqlite3.Connection], T], or_in_memory: bool = True
    ) -> T:
        try:
            with self._transaction(job) as database:
                result = change(database)
        except ReknitError:
            if job in self._unsaved or not or_in_memory:
                raise
            self._copy_to_memory(job)
            return self._write(job, change)
        self._on_event(job)
        return result

    def _copy_to_memory(self, job: int) -> None:
        with self._memory.transaction() as memory:
            for table, key in (("jobs", "id"), ("history", "id"), ("events", "job")):
                for row in self._rows(f"SELECT * FROM {table} WHERE {key} = ?", job):
                    memory.execute(f"REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", row)
        self._unsaved.add(job)

    def _current(self, summary: Summary) -> Summary:
        """With the status that the journal could not take."""
        if summary.id not in self._unsaved:
            return summary
        with self._memory.transaction() as memory:
            now = _summary_of(memory, summary.id) or summary
        return summary.model_copy(update={"status": now.status, "verdict": now.verdict})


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
