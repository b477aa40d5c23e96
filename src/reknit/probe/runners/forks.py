"""Run something in a fork, which may hang, crash or change anything."""

from __future__ import annotations

import json
import os
import select
import signal
import time
from collections.abc import Callable, Iterable
from typing import Any

# A test may replace any of these, and a fork is in the middle of one when it reports.
_write, _exit, _dumps, _timer = os.write, os._exit, json.dumps, signal.setitimer

WAIT_SECONDS = 0.3
caps_waiting = False  # set where a test is known to hang, which it may do without working


class Overrun(BaseException):
    """Not an Exception, so that the code under test does not catch it."""


def collect(work: Callable[[], Iterable[Any]], seconds: float) -> list[Any]:
    """What `work` yields before it ends, dies or runs out of time."""
    reader, writer = os.pipe()
    child = os.fork()
    if not child:
        try:
            for item in work():
                data = _dumps(item).encode() + b"\n"
                while data:
                    data = data[_write(writer, data) :]
            _write(writer, b"\n")
        finally:
            _exit(0)
    os.close(writer)
    received = b""
    deadline = time.monotonic() + seconds
    while received != b"\n" and not received.endswith(b"\n\n"):
        ready = select.select([reader], [], [], max(0, deadline - time.monotonic()))[0]
        if not ready or not (data := os.read(reader, 1 << 16)):
            break
        received += data
    os.close(reader)
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    return [json.loads(line) for line in received.split(b"\n")[:-1] if line]


def limit(seconds: float, fatal: bool = True) -> float:
    """Of processor time, so that a busy machine makes no sound candidate look endless.

    Returns what was left of the last limit.
    """

    def overrun(*_: object) -> None:
        raise Overrun

    signal.signal(signal.SIGPROF, signal.SIG_DFL if fatal else overrun)
    left = _timer(signal.ITIMER_PROF, seconds)[0]
    if caps_waiting:
        signal.signal(signal.SIGALRM, signal.SIG_DFL if fatal else overrun)
        return min(left, _timer(signal.ITIMER_REAL, seconds and seconds + WAIT_SECONDS)[0])
    return left
