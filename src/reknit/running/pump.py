"""A thread that moves bytes between descriptors while a program runs."""

import contextlib
import fcntl
import os
import select
import sys
import termios
import threading
from collections.abc import Callable, Iterator

CHUNK = 1 << 19


class Pump:
    def __init__(self) -> None:
        self._stopped, self._stop = os.pipe()

    @contextlib.contextmanager
    def running(self, work: Callable[[], None]) -> Iterator[None]:
        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        try:
            yield
        finally:
            os.close(self._stop)
            thread.join()
            os.close(self._stopped)

    def readable(self, descriptor: int) -> bool:
        """Wait for something to read. False once the program has ended."""
        return self._stopped not in select.select([descriptor, self._stopped], [], [])[0]

    def writable(self, descriptor: int) -> bool:
        return not select.select([self._stopped], [descriptor], [])[0]

    def pause(self, seconds: float) -> bool:
        return not select.select([self._stopped], [], [], seconds)[0]


def unread(pipe: int) -> int:
    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)


def widen(pipe: int) -> None:
    """Let a pipe hold two chunks, so that both ends can work at once. Only Linux can."""
    with contextlib.suppress(AttributeError, OSError):
        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 2 * CHUNK)
