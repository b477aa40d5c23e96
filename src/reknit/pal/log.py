"""A session's log. The program writes to files with no name, and only masked text leaves them."""

import contextlib
import fcntl
import json
import os
import stat
import tempfile
import threading
import time
from typing import IO

from reknit import files
from reknit.records.job import UsageError
from reknit.secrets import Masker

EVERY_SECONDS = 0.2
CHUNK = 1 << 20


class Log:
    def __init__(self, path: str, command: str) -> None:
        try:
            self._file = open(path, "wb", 0)  # noqa: SIM115
        except OSError as error:
            raise UsageError(f"cannot write the log {path}: {error.strerror}") from error
        self.masker = Masker()
        self.raw, self.secrets = _inherited_file(), _inherited_file()
        self.raw.write(
            os.fsencode(f"--- reknit pal {command}, {time.strftime('%Y-%m-%d %H:%M:%S')} ---\n")
        )
        self._copied = self._heard = 0
        self._known: int | None = None  # how many secrets there were when the log was begun
        self._lock, self._ended = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._thread.start()

    def read_secrets_in(self, path: str) -> None:
        """Know a script's literal secrets before it can print them."""
        if os.path.isfile(path):
            self.masker.mask((files.read(path) or b"")[:CHUNK].decode(errors="replace"))

    def hear_secrets(self) -> None:
        with self._lock:
            data = _rest(self.secrets, self._heard).rpartition(b"\n")[0]
            self._heard += len(data) + bool(data)
            for line in data.splitlines():
                self.masker.learn_values(json.loads(line))

    def close(self) -> None:
        self._ended.set()
        self._thread.join()
        with self._file, self.raw, self.secrets, contextlib.suppress(OSError):
            self._copy(True)
            self._mask_afresh()

    def _follow(self) -> None:
        size = 0
        with contextlib.suppress(OSError):  # a full disk is no reason to end the program
            while not self._ended.wait(EVERY_SECONDS):
                before, size = size, os.fstat(self.raw.fileno()).st_size
                self._copy(size == before)
                if size == before:
                    self._mask_afresh()

    def _copy(self, is_idle: bool) -> None:
        """While output flows, whole lines only: no secret is to be cut in two."""
        self.hear_secrets()
        while data := os.pread(self.raw.fileno(), CHUNK, self._copied):
            is_end = len(data) < CHUNK
            if not (is_end and is_idle):
                data = data[: data.rfind(b"\n") + 1] or (b"" if is_end else data)
            text = self.masker.mask(data.decode(errors="surrogateescape"))
            self._known = self.masker.count if self._known is None else self._known
            self._file.write(text.encode(errors="surrogateescape"))
            self._copied += len(data)
            if is_end:
                return

    def _mask_afresh(self) -> None:
        """A text may turn out to be a secret after it was written."""
        is_file = stat.S_ISREG(os.fstat(self._file.fileno()).st_mode)
        if is_file and self._known not in (None, self.masker.count):
            self._file.seek(0)
            self._file.truncate()
            self._copied, self._known = 0, None
            self._copy(True)


def _inherited_file() -> IO[bytes]:
    file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
    fcntl.fcntl(file, fcntl.F_SETFL, os.O_APPEND)
    os.set_inheritable(file.fileno(), True)
    return file


def _rest(file: IO[bytes], start: int) -> bytes:
    return os.pread(file.fileno(), os.fstat(file.fileno()).st_size - start, start)
