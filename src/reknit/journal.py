"""History, apply and undo. docs/journal.md describes the format."""

import contextlib
import fcntl
import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from reknit import diffs, files, folders, formats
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
    def __init__(self, or_in_memory: bool = False) -> None:
        """`or_in_memory`: if it cannot be opened, set `problem` and refuse to write source."""
        self.path = os.path.join(folders.state(), "journal.db")
        self.problem: str | None = None
        self._turn = threading.Lock()
        try:
            self._open()
        except ReknitError as error:
            if not or_in_memory:
                raise
            self.problem = str(error)
            self._lock = os.open(os.devnull, os.O_RDONLY)
            self._database = sqlite3.connect(":memory:", check_same_thread=False)
            formats.upgrade(self._database, 0)

    def _open(self) -> None:
        folder = os.path.dirname(self.path)
        with self._explained():
            os.makedirs(folder, 0o700, exist_ok=True)
            os.close(os.open(self.path, os.O_CREAT | os.O_RDWR, 0o600))
            self._lock = os.open(os.path.join(folder, "lock"), os.O_CREAT | os.O_RDWR, 0o600)
            self._database = sqlite3.connect(self.path, timeout=60, check_same_thread=False)
            self._database.execute("PRAGMA secure_delete = ON")
        with self.transaction() as database:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > formats.FORMAT:
                raise ReknitError(f"{self.path} is from a newer Reknit; upgrade this one")
            formats.upgrade(database, version)
        # A full or read-only disk may stop these. The history still opens, and no source is
        # written until the rollback is done.
        for chore in (self._roll_back, self._expire):
            with contextlib.suppress(ReknitError), self.transaction():
                chore()

    def close(self) -> None:
        self._database.close()
        os.close(self._lock)

    def add(
        self,
        entry: Entry,
        contents: Mapping[str, tuple[bytes, bytes]],
        recording: tuple[object, bytes],
    ) -> int:
        """Save an entry, with each file's bytes before and after its patch.

        It gets the next number, unless it has one that was set aside for it.
        """
        kept = ("command", "failure", "changes", "proof", "diff")
        details = json.dumps({key: value for key, value in asdict(entry).items() if key in kept})
        project, state = os.fsencode(entry.project), "saved" if contents else "none"
        description, recorded = json.dumps(recording[0]), recording[1]
        with self.transaction() as database:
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

    def conclude(self, number: int, verdict: Verdict, message: str) -> None:
        with self.transaction() as database:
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
        query += " WHERE description != 'null'"
        with self.transaction() as database:
            for number, root in database.execute(query + " ORDER BY id DESC").fetchall():
                if folders.inside(place, os.fsdecode(root)) or folders.inside(
                    os.fsdecode(root), place
                ):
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
        with self.transaction() as database:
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
        if self.problem:
            raise ReknitError(f"without a journal nothing is written: {self.problem}")
        self.entry(number)
        contents = self.contents(number)
        with self.transaction() as database:
            self._roll_back()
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
                self._roll_back()
        return [path for path, _, _ in writes]

    def _roll_back(self) -> None:
        """Take back a set of writes that did not finish. A file edited since then is left."""
        for name, old, new in self._database.execute("SELECT * FROM writing").fetchall():
            path = os.fsdecode(name)
            files.discard_scratch(path)
            current = files.read(path)
            if (
                current is not None
                and current != old
                and (current == new or files.is_torn(current, old, new))
            ):
                _replace(path, current, old)
            self._database.execute("DELETE FROM writing WHERE path = ?", (name,))
        self._database.commit()
        with contextlib.suppress(FileNotFoundError):
            os.unlink(folders.unfinished_write())

    def _expire(self) -> None:
        database, oldest = self._database, time.time() - KEEP_SECONDS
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

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """One transaction, and no other Reknit at work on the journal or on source meanwhile."""
        with self._turn:  # threads share the descriptor, and so its lock
            fcntl.flock(self._lock, fcntl.LOCK_EX)
            try:
                with self._explained(), self._database:
                    yield self._database
            finally:
                fcntl.flock(self._lock, fcntl.LOCK_UN)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ReknitError(f"{error.filename or self.path}: {error.strerror}") from error
        except sqlite3.Error as error:
            raise ReknitError(f"cannot use the journal {self.path}: {error}") from error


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
