"""History, apply and undo. docs/journal.md describes the format."""

import contextlib
import json
import os
import sqlite3
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from reknit import diffs, files, folders, formats
from reknit.database import Database
from reknit.records.evidence import shown
from reknit.records.job import ReknitError
from reknit.records.repair import Change, Verdict

KEEP_SECONDS = 7 * 24 * 3600
KEEP_BYTES = 200 << 20
# A request may hold a script's input, so it goes when a recording would, once its job has ended.
ERASE_REQUESTS = (
    "UPDATE jobs SET request = '' WHERE request != '' AND status NOT IN ('queued', 'running')"
)

State = Literal["none", "saved", "applied", "undone"]


@dataclass(frozen=True)
class Entry:
    project: str
    command: str
    failure: str  # the place and type only: the message may hold values, and those expire
    verdict: Verdict
    message: str = ""
    changes: tuple[Change, ...] = ()
    proof: str = ""
    diff: str = ""
    state: State = "none"
    id: int = 0
    created: float = 0.0
    beside: int | None = None  # for a rival or a further suggestion: its run's first repair


class Journal:
    def __init__(self, or_in_memory: bool = False, is_kept: bool = True) -> None:
        """`or_in_memory`: if its file cannot be used, set `problem` and go on without.

        One that is in memory, or not kept at all, refuses to write source.
        """
        self.path = os.path.join(folders.state(), "journal.db")
        self.problem: str | None = None
        self._is_optional = or_in_memory
        try:
            self._database = Database(self.path if is_kept else None)
        except ReknitError as error:
            if not or_in_memory:
                raise
            self._database, self.problem = Database(None), str(error)
        # A full or read-only disk may stop these. The history still opens, and no source is
        # written until the rollback is done.
        for chore in (_roll_back, _expire) if self._database.path else ():
            with contextlib.suppress(ReknitError), self.transaction() as database:
                chore(database)

    def close(self) -> None:
        self._database.close()

    def transaction(self) -> contextlib.AbstractContextManager[sqlite3.Connection]:
        return self._database.transaction()

    def add(
        self,
        entry: Entry,
        contents: Mapping[str, tuple[bytes, bytes]],
        recording: tuple[object, bytes],
    ) -> int:
        """Save an entry, with each file's bytes before and after its patch.

        It gets the next number, unless it has one that was set aside for it.
        """
        try:
            with self.transaction() as database:
                return _insert(database, entry, contents, recording)
        except ReknitError as error:  # such as a full disk
            if not (self._is_optional and self._database.path):
                raise
            self._database, self.problem = self._database.moved_to_memory(), str(error)
            return self.add(entry, contents, recording)

    def conclude(self, number: int, verdict: Verdict, message: str) -> None:
        with self._note(), self.transaction() as database:
            database.execute("UPDATE repairs SET verdict = ? WHERE id = ?", (verdict, number))
            # A job's outcome is its server's to say: it may have been cancelled.
            update = (
                "UPDATE history SET outcome = ? WHERE id = ? AND id NOT IN (SELECT id FROM jobs)"
            )
            database.execute(update, (verdict, number))
            update = "UPDATE recordings SET message = ? WHERE repair = ?"
            database.execute(update, (json.dumps(message), number))

    def entries(self, limit: int) -> list[Entry]:
        """Newest first."""
        return self._select("1 ORDER BY id DESC LIMIT ?", limit)

    def entry(self, number: int) -> Entry:
        found = self._select("id = ?", number) if number < 1 << 63 else []
        if not found:
            raise ReknitError(f"there is no repair {number}; `reknit log` lists them")
        return found[0]

    def run_of(self, number: int) -> list[Entry]:
        """A repair, and those that were saved beside it."""
        return self._select("id = ?1 OR beside = ?1 ORDER BY id", number)

    def contents(self, number: int) -> dict[str, tuple[bytes, bytes]]:
        """Each file's bytes before and after a repair's patch."""
        query = "SELECT path, before, after FROM files WHERE repair = ? ORDER BY path"
        with self.transaction() as database:
            rows = database.execute(query, (number,)).fetchall()
        return {os.fsdecode(path): (before, after) for path, before, after in rows}

    def last_applied(self, place: str) -> Entry | None:
        """The latest repair in force in this file, or in this folder's project."""
        query = (
            "SELECT id, project, path FROM repairs JOIN files ON repair = id"
            " WHERE state = 'applied' ORDER BY changed DESC"
        )
        with self.transaction() as database:
            rows = database.execute(query).fetchall()
        for number, project, path in rows:
            within = os.path.isdir(place) and folders.inside(place, os.fsdecode(project))
            if within or folders.inside(os.fsdecode(path), place):
                return self.entry(number)
        return None

    def last_failure(self, place: str) -> tuple[Entry, Any, bytes] | None:
        """With its recording: the latest in this folder's project, or in those below it."""
        query = "SELECT id, project FROM recordings JOIN repairs ON repair = id"
        query += " WHERE description != 'null' ORDER BY id DESC"
        with self.transaction() as database:
            for number, project in database.execute(query).fetchall():
                root = os.fsdecode(project)
                if folders.inside(place, root) or folders.inside(root, place):
                    query = "SELECT description, input FROM recordings WHERE repair = ?"
                    description, recorded = database.execute(query, (number,)).fetchone()
                    break
            else:
                return None
        return self.entry(number), json.loads(description), recorded

    def apply(self, number: int, exactly: bool = False) -> list[str]:
        """`exactly`: refuse if a file has any later edit, since the proof did not cover it."""
        return self._switch(number, ("saved", "undone"), "applied", exactly)

    def undo(self, number: int, state: State = "undone") -> list[str]:
        return self._switch(number, ("applied",), state, False)

    def forget(self, number: int | None) -> int:
        with self.transaction() as database:
            database.execute("DELETE FROM events WHERE ?1 IS NULL OR job = ?1", (number,))
            database.execute(f"{ERASE_REQUESTS} AND (?1 IS NULL OR id = ?1)", (number,))
            delete = "DELETE FROM recordings WHERE ?1 IS NULL OR repair = ?1"
            return database.execute(delete, (number,)).rowcount

    def answer(self, question: str) -> bool | None:
        with self.transaction() as database:
            query = "SELECT answer FROM answers WHERE question = ?"
            row = database.execute(query, (ascii(question),)).fetchone()
        return bool(row[0]) if row else None

    def remember(self, question: str, answer: bool) -> None:
        with self._note(), self.transaction() as database:
            database.execute("REPLACE INTO answers VALUES (?, ?)", (ascii(question), answer))

    def _select(self, condition: str, argument: int) -> list[Entry]:
        query = (
            "SELECT id, repairs.created, project, verdict, state, details, message, beside"
            f" FROM repairs LEFT JOIN recordings ON repair = id WHERE {condition}"
        )
        with self.transaction() as database:
            rows = database.execute(query, (argument,)).fetchall()
        entries = []
        for number, created, project, verdict, state, details, message, beside in rows:
            fields = json.loads(details)
            changes = tuple(Change(**change) for change in fields.pop("changes"))
            fields |= {"changes": changes, "message": json.loads(message) if message else ""}
            fields |= {"state": state, "id": number, "created": created, "beside": beside}
            entries.append(Entry(os.fsdecode(project), verdict=verdict, **fields))
        return entries

    def _switch(
        self, number: int, allowed: tuple[State, ...], state: State, exactly: bool
    ) -> list[str]:
        if not self._database.path:
            raise ReknitError(f"without a journal nothing is written: {self.problem}")
        self.entry(number)
        contents = self.contents(number)
        with self.transaction() as database:
            _roll_back(database)
            (now,) = database.execute(
                "SELECT state FROM repairs WHERE id = ?", (number,)
            ).fetchone()
            if now not in allowed:
                why = {"none": "has no patch", "applied": "is applied already"}.get(
                    now, "is not applied"
                )
                raise ReknitError(f"repair {number} {why}")
            writes = []
            for path, (before, after) in contents.items():
                base, wanted = (before, after) if state == "applied" else (after, before)
                writes.append(_planned(path, base, wanted, exactly))
            os.close(os.open(folders.unfinished_write(), os.O_CREAT, 0o600))
            rows = [(os.fsencode(path), old, new) for path, old, new in writes]
            database.executemany("INSERT INTO writing VALUES (?, ?, ?)", rows)
            database.commit()
            try:
                for path, old, new in writes:
                    _replace(path, old, new)
                database.execute("DELETE FROM writing")
                update = "UPDATE repairs SET state = ?, changed = ? WHERE id = ?"
                database.execute(update, (state, time.time(), number))
                database.commit()
            finally:
                database.rollback()
                _roll_back(database)
        return [path for path, _, _ in writes]

    def _note(self) -> contextlib.AbstractContextManager[None]:
        """For a write that a run can do without: its failure must not cost the answer."""
        return contextlib.suppress(*[ReknitError] * self._is_optional)


def _insert(
    database: sqlite3.Connection,
    entry: Entry,
    contents: Mapping[str, tuple[bytes, bytes]],
    recording: tuple[object, bytes],
) -> int:
    kept = ("command", "failure", "changes", "proof", "diff")
    details = json.dumps({key: value for key, value in asdict(entry).items() if key in kept})
    project, state = os.fsencode(entry.project), "saved" if contents else "none"
    description, recorded = json.dumps(recording[0]), recording[1]
    row = (time.time(), project, entry.verdict, state, details, entry.beside)
    insert = "INSERT INTO repairs VALUES (?, ?, ?, ?, ?, NULL, ?, ?)"
    number = database.execute(insert, (entry.id or None, *row)).lastrowid
    assert number
    if not entry.beside:
        database.execute(
            "INSERT INTO history VALUES (?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET words = words || ' ' || excluded.words",
            (number, entry.verdict, formats.words(project, details)),
        )
    rows = [(number, os.fsencode(path), *pair) for path, pair in contents.items()]
    database.executemany("INSERT INTO files VALUES (?, ?, ?, ?)", rows)
    size, message = len(description) + len(recorded), json.dumps(entry.message)
    insert = "INSERT INTO recordings VALUES (?, ?, ?, ?, ?, ?)"
    database.execute(insert, (number, time.time(), size, message, description, recorded))
    return number


def _roll_back(database: sqlite3.Connection) -> None:
    """Take back a set of writes that did not finish. A file edited since then is left."""
    for name, old, new in database.execute("SELECT * FROM writing").fetchall():
        path = os.fsdecode(name)
        files.discard_scratch(path)
        current = files.read(path)
        if (
            current is not None
            and current != old
            and (current == new or files.is_torn(current, old, new))
        ):
            _replace(path, current, old)
        database.execute("DELETE FROM writing WHERE path = ?", (name,))
    database.commit()
    with contextlib.suppress(FileNotFoundError):
        os.unlink(folders.unfinished_write())


def _expire(database: sqlite3.Connection) -> None:
    oldest = time.time() - KEEP_SECONDS
    database.execute("DELETE FROM events WHERE created < ?", (oldest,))
    database.execute(f"{ERASE_REQUESTS} AND created < ?", (oldest,))
    database.execute("DELETE FROM recordings WHERE created < ?", (oldest,))
    if database.execute("SELECT total(size) FROM recordings").fetchone()[0] > KEEP_BYTES:
        database.execute(
            """DELETE FROM recordings WHERE repair IN (SELECT repair FROM (
                SELECT repair, sum(size) OVER (ORDER BY repair DESC) AS total FROM recordings
            ) WHERE total > ?)""",
            (KEEP_BYTES,),
        )


def _planned(path: str, base: bytes, wanted: bytes, exactly: bool) -> tuple[str, bytes, bytes]:
    path = os.path.realpath(path)
    current = files.read(path)
    if current is None:
        raise ReknitError(f"{shown(path)} no longer exists")
    if current in (base, wanted):
        if exactly and current != base:
            raise ReknitError(f"{shown(path)} was changed in the same way meanwhile")
        return path, current, wanted
    result = None if exactly else diffs.merged(base, wanted, current)
    if result is None:
        where = "" if exactly else " on the same lines"
        raise ReknitError(f"{shown(path)} was edited meanwhile{where}, so nothing was written")
    return path, current, result


def _replace(path: str, old: bytes, new: bytes) -> None:
    try:
        files.replace(path, old, new)
    except OSError as error:
        raise ReknitError(f"cannot write {shown(path)}: {error.strerror}") from error
