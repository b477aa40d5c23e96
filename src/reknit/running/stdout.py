"""Redirected standard output: a rerun skips what the failed run has already sent."""

import contextlib
import fcntl
import os
import select
import stat
import subprocess
import zlib
from collections.abc import Callable, Iterator

from reknit.records.job import Digest
from reknit.running.pump import CHUNK, Pump, unread, widen

KEPT_OUTPUT = 4 << 20  # of a trial's, and of a stream that has stderr mixed in
KEPT_ERRORS = 32_000


def extended(digest: Digest, data: bytes) -> Digest:
    return Digest(digest.size + len(data), zlib.crc32(data, digest.checksum))


def would_differ(sent: Digest, trial_output: bytes) -> bool:
    """Whether a trial shows that a rerun would start otherwise. Past its kept part, none can."""
    return sent.size <= KEPT_OUTPUT and extended(Digest(), trial_output[: sent.size]) != sent


class Output:
    def __init__(self, reads_errors: bool = False) -> None:
        self.kind = _kind(1)
        # With `2>&1` both must stay one stream, or their lines would change order.
        self.mixed = self.kind != "direct" and _same_file(1, 2)
        self.diverged = False
        self.errors = b""  # the end of stderr, unless that is a terminal
        self._relays_errors = reads_errors and not self.mixed and _kind(2) != "direct"
        self._sent: Digest | None = Digest()
        self._start = _position() if self.kind == "file" else 0
        self._mixture = bytearray()

    @contextlib.contextmanager
    def for_first_run(self) -> Iterator[tuple[int | None, int | None]]:
        """The descriptors for stdout and stderr; None is Reknit's own."""
        with contextlib.ExitStack() as stack:
            pipe = stack.enter_context(_relayed(self._send, 1)) if self.kind == "stream" else None
            if self._relays_errors:
                yield pipe, stack.enter_context(_relayed(self._send_errors, 2))
            else:
                yield pipe, pipe if self.mixed else None

    def complete(self) -> None:
        """After a failure, and before Reknit prints, read back what went to a file."""
        if self.kind != "file":
            return
        left = _position() - self._start
        try:
            with open("/dev/fd/1", "rb") as file:
                file.seek(self._start)
                while left > 0 and (data := file.read(min(left, CHUNK))):
                    self._count(data)
                    left -= len(data)
        except OSError:
            self._sent = None

    def sent(self, replayed: bytes) -> Digest | None:
        """What stdout has had, or None if that is not known. `replayed` is the replay's."""
        if not self.mixed or self._sent is None:
            return self._sent
        position = 0
        for line in replayed.splitlines():
            position = self._mixture.find(line, position)
            if position < 0:
                return None
            position += len(line)
        return extended(Digest(), replayed) if self._sent.size <= KEPT_OUTPUT else None

    @contextlib.contextmanager
    def for_rerun(self, sent: Digest) -> Iterator[tuple[int | None, int | None]]:
        """If the rerun starts with other output, its stdout is closed and `diverged` is set."""
        seen = Digest()

        def skip(data: bytes) -> None:
            nonlocal seen
            missing = sent.size - seen.size
            seen = extended(seen, data[:missing])
            if seen.size == sent.size and seen != sent:
                raise BrokenPipeError
            _write(1, data[missing:])

        if not sent.size:
            yield None, None
            return
        with _relayed(skip, 1) as pipe:
            yield pipe, None
        self.diverged = seen != sent

    def _send(self, data: bytes) -> None:
        _write(1, data)
        self._count(data)

    def _send_errors(self, data: bytes) -> None:
        _write(2, data)
        self.errors = (self.errors + data[-KEPT_ERRORS:])[-KEPT_ERRORS:]

    def _count(self, data: bytes) -> None:
        self._sent = self._sent and extended(self._sent, data)
        if self.mixed:
            self.errors = (self.errors + data[-KEPT_ERRORS:])[-KEPT_ERRORS:]
        if self.mixed and len(self._mixture) < KEPT_OUTPUT:
            self._mixture += data


@contextlib.contextmanager
def _relayed(send: Callable[[bytes], None], target: int) -> Iterator[int]:
    reader, writer = os.pipe()
    widen(writer)
    pump = Pump()
    closed = False

    def relay() -> None:
        nonlocal closed
        try:
            while pump.readable(reader):
                send(os.read(reader, CHUNK))
            if left := unread(reader):
                send(os.read(reader, left))
        except OSError:  # the next in the pipeline has gone, and the program should learn of it
            closed = True
            os.close(reader)

    try:
        with pump.running(relay):
            yield writer
    finally:
        os.close(writer)
        if not closed:
            # A background process of the program's may still be writing, and must not be cut off.
            if unread(reader) or not select.select([reader], [], [], 0)[0]:
                subprocess.Popen(
                    ["/bin/cat"], stdin=reader, stdout=target, stderr=subprocess.DEVNULL
                )
            os.close(reader)


def _write(descriptor: int, data: bytes) -> None:
    view = memoryview(data)
    while view:
        try:
            view = view[os.write(descriptor, view) :]
        except BlockingIOError:
            select.select([], [descriptor], [])


def _kind(descriptor: int) -> str:
    try:
        mode = stat.S_IFMT(os.fstat(descriptor).st_mode)
    except OSError:
        return "direct"
    return {stat.S_IFREG: "file", stat.S_IFIFO: "stream", stat.S_IFSOCK: "stream"}.get(
        mode, "direct"
    )


def _same_file(one: int, other: int) -> bool:
    try:
        return os.path.sameopenfile(one, other)
    except OSError:
        return False


def _position() -> int:
    appending = fcntl.fcntl(1, fcntl.F_GETFL) & os.O_APPEND
    return os.fstat(1).st_size if appending else os.lseek(1, 0, os.SEEK_CUR)
