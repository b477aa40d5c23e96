"""The journal's SQLite file, and the lock that all of a user's runs share."""

import contextlib
import fcntl
import os
import sqlite3
import threading
from collections.abc import Iterator

from reknit import formats
from reknit.records.job import ReknitError


class Database:
    def __init__(self, path: str | None) -> None:
        """In today's format. With no path it is in memory."""
        self.path = path
        self._turn = threading.Lock()
        self._lock: int | None = None
        with self._explained(), contextlib.ExitStack() as stack:
            if path:
                folder = os.path.dirname(path)
                os.makedirs(folder, 0o700, exist_ok=True)
                os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
                self._lock = os.open(os.path.join(folder, "lock"), os.O_CREAT | os.O_RDWR, 0o600)
                stack.callback(os.close, self._lock)
            self._connection = sqlite3.connect(
                path or ":memory:", timeout=60, check_same_thread=False
            )
            stack.callback(self._connection.close)
            self._connection.execute("PRAGMA secure_delete = ON")
            with self.transaction() as connection:
                version = connection.execute("PRAGMA user_version").fetchone()[0]
                if version > formats.FORMAT:
                    raise ReknitError(f"{path} is from a newer Reknit; upgrade this one")
                formats.upgrade(connection, version)
            self.close = stack.pop_all().close

    def moved_to_memory(self) -> "Database":
        """A copy, in place of this one."""
        copy = Database(None)
        with self.transaction() as connection:
            connection.backup(copy._connection)
        self.close()
        return copy

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """One transaction, and no other Reknit at work on the journal or on source meanwhile."""
        with self._turn:  # threads share the descriptor, and so its lock
            self._flock(fcntl.LOCK_EX)
            try:
                with self._explained(), self._connection:
                    yield self._connection
            finally:
                self._flock(fcntl.LOCK_UN)

    def _flock(self, operation: int) -> None:
        if self._lock is not None:
            fcntl.flock(self._lock, operation)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ReknitError(f"{error.filename or self.path}: {error.strerror}") from error
        except sqlite3.Error as error:
            raise ReknitError(f"cannot use the journal {self.path}: {error}") from error
