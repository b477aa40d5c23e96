"""For a job's process, which leads a process group: stop when whoever started it lets go."""

import os
import signal
import threading
import time

GRACE_SECONDS = 3


def hold() -> None:
    """When stdin closes, the group is interrupted and then killed. The program gets no stdin."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    line = os.dup(0)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    threading.Thread(target=_stop_at_end, args=(line,), daemon=True).start()


def _stop_at_end(line: int) -> None:
    os.read(line, 1)
    os.killpg(0, signal.SIGINT)
    time.sleep(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)
