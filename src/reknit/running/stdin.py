"""Standard input: recorded for replay, while what no run reads stays for the next reader."""

import contextlib
import functools
import os
import select
import stat
import sys
import time
from collections.abc import Callable, Iterator

from reknit.running.pump import CHUNK, Pump, unread, widen

MAX_RECORDED = 32 << 20
PIPE_SIZE = 1 << 14  # the least that an empty pipe takes without blocking


class Input:
    def __init__(self, recorded: bytes | None = None) -> None:
        """Wrap this process's stdin, or stand in for it with an earlier recording."""
        self.recorded = bytearray(recorded or b"")
        self.overflowed = False
        self.kind = _kind() if recorded is None else "recording"
        self._start = os.lseek(0, 0, os.SEEK_CUR) if self.kind == "file" else 0
        self._held = b""
        self._has_ended = False

    @property
    def is_terminal(self) -> bool:
        return self.kind == "terminal"

    def complete(self, typed: bytes) -> None:
        """After a failure, add what could not be recorded on the way."""
        if self.is_terminal:
            self.recorded[:] = typed
        elif self.kind == "file":
            self.overflowed = os.fstat(0).st_size - self._start > MAX_RECORDED
            self.recorded[:] = b"" if self.overflowed else os.pread(0, MAX_RECORDED, self._start)

    def whole(self) -> bytes | None:
        """All of the input, read or not, taking nothing more. None if more may yet come."""
        if self.overflowed or self.kind not in ("pipe", "socket") or self._has_ended:
            return None if self.overflowed else bytes(self.recorded)
        watcher = select.poll()
        watcher.register(0, select.POLLIN)
        if (
            self.kind == "socket"
            or sys.platform != "linux"
            or not any(events & select.POLLHUP for _, events in watcher.poll(0))
        ):
            return None
        reader, writer = os.pipe()
        widen(writer)
        with open(reader, "rb", 0) as copy, open(writer, "wb"):
            size = unread(0)
            is_copied = not size or _tee()(0, writer, size, 0) == size
            return bytes(self.recorded) + (copy.read(size) if size else b"") if is_copied else None

    @contextlib.contextmanager
    def for_real_run(self) -> Iterator[int | None]:
        if self.kind in ("pipe", "socket", "recording"):
            with self.for_trial() as descriptor:
                yield descriptor
            return
        if self.kind == "file":
            os.lseek(0, self._start, os.SEEK_SET)
        yield None

    @contextlib.contextmanager
    def for_trial(self) -> Iterator[int]:
        """The recording, followed by whatever of a live stream the run goes on to read."""
        if self.kind == "file":
            import tempfile

            with tempfile.TemporaryFile() as copy:
                copy.write(self.recorded)
                copy.seek(0)
                yield copy.fileno()
            return
        reader, writer = os.pipe()
        widen(writer)
        os.set_blocking(writer, False)
        pump = Pump()
        try:
            with pump.running(lambda: self._relay(pump, reader, writer)):
                yield reader
        finally:
            os.close(reader)

    def _relay(self, pump: Pump, reader: int, writer: int) -> None:
        try:
            waiting = memoryview(bytes(self.recorded))
            while waiting and pump.writable(writer):
                waiting = waiting[os.write(writer, waiting[:CHUNK]) :]
            if self.kind not in ("pipe", "socket"):
                return
            widen(0)
            # The program gets a copy of the next bytes. They leave the real stream only as far
            # as it has read them.
            while _drained(pump, reader) and (self._held or pump.readable(0)):
                offered = self._offer(writer)
                _drained(pump, reader)
                self._take(offered - unread(reader))
                if not offered:
                    self._has_ended = True
                    return
        except ConnectionError:
            return
        finally:
            os.close(writer)

    def _offer(self, writer: int) -> int:
        if self.kind == "socket":
            import socket

            with socket.socket(fileno=os.dup(0)) as stream:
                return os.write(writer, stream.recv(PIPE_SIZE, socket.MSG_PEEK))
        if sys.platform == "linux":
            return max(0, _tee()(0, writer, CHUNK, 0))
        # Only Linux can look into a pipe without taking from it.
        self._held = self._held or os.read(0, PIPE_SIZE)
        return os.write(writer, self._held)

    def _take(self, count: int) -> None:
        while count > 0:
            data, self._held = self._held[:count] or os.read(0, count), self._held[count:]
            count -= len(data) or count
            self.overflowed |= len(self.recorded) + len(data) > MAX_RECORDED
            if not self.overflowed:
                self.recorded += data


def _kind() -> str:
    try:
        mode = os.fstat(0).st_mode
    except OSError:
        return "nothing"
    kinds = {stat.S_IFREG: "file", stat.S_IFIFO: "pipe", stat.S_IFSOCK: "socket"}
    return "terminal" if os.isatty(0) else kinds.get(stat.S_IFMT(mode), "nothing")


def _drained(pump: Pump, pipe: int) -> bool:
    """Wait until the pipe is empty. No event tells of that, so look, less often as time passes."""
    started = time.monotonic()
    while unread(pipe):
        if not pump.pause(min(0.02, 2e-5 + (time.monotonic() - started) / 16)):
            return False
    return True


@functools.cache
def _tee() -> Callable[[int, int, int, int], int]:
    """The system call that copies from one pipe to another and leaves the first as it was."""
    import ctypes

    tee = ctypes.CDLL(None).tee
    tee.argtypes = (ctypes.c_int, ctypes.c_int, ctypes.c_size_t, ctypes.c_uint)
    return tee
