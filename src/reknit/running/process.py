"""Start the real program and wait for it, so that signals reach it as in a plain run."""

import contextlib
import os
import select
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence

from reknit.records.job import Ending, UsageError

ALARM = signal.SIGXCPU  # asks the probe for the stack; programs seldom use it themselves
GRACE_SECONDS = 2
PASSED_ON = ("HUP", "INT", "QUIT", "TERM", "USR1", "USR2", "ALRM")

# A signal to the whole process group, such as Ctrl-C, reaches the program by itself; one to
# Reknit alone must be passed on. This bystander in the group tells the two apart. It also ends
# the program if Reknit is killed outright.
BYSTANDER = f"""
trap 'heard=1; echo' {" ".join(PASSED_ON)}
while heard=; read -r line || [ "$heard" ]; do :; done
kill -KILL "$1"
"""

Streams = tuple[int | None, int | None, int | None]


def run(
    command: Sequence[str],
    cwd: str,
    environment: Mapping[str, str],
    streams: Streams,
    timeout: float | None,
) -> Ending:
    started = time.perf_counter()
    stdin, stdout, stderr = streams
    try:
        # Inherited descriptors stay open: `<(command)` in a shell is one.
        child = subprocess.Popen(
            command,
            cwd=cwd,
            env=environment,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            close_fds=False,
        )
    except OSError as error:
        raise UsageError(f"cannot run {command[0]}: {error.strerror}") from error
    expired = threading.Event()
    with _passing_signals(child) as received, _alarm(child, timeout, expired):
        status = child.wait()
    return Ending(status, time.perf_counter() - started, expired.is_set(), bool(received))


@contextlib.contextmanager
def _alarm(
    child: subprocess.Popen[bytes], timeout: float | None, expired: threading.Event
) -> Iterator[None]:
    done = threading.Event()

    family: list[int] = []

    def watch() -> None:
        if not done.wait(timeout):
            expired.set()
            family.extend(_family(child.pid))
            _send(family, ALARM)
            if not done.wait(GRACE_SECONDS):
                child.kill()

    if timeout:
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
        _send(family[1:], signal.SIGKILL)


def _family(process: int) -> list[int]:
    """A process and its descendants."""
    import psutil

    try:
        return [process, *(each.pid for each in psutil.Process(process).children(recursive=True))]
    except psutil.Error:
        return [process]


def _send(processes: list[int], number: int) -> None:
    for process in processes:
        with contextlib.suppress(OSError):
            os.kill(process, number)


@contextlib.contextmanager
def _passing_signals(child: subprocess.Popen[bytes]) -> Iterator[list[int]]:
    """Yields the list of signals received that ask the program to stop."""
    received: list[int] = []
    pipe = subprocess.PIPE
    command = ["/bin/sh", "-c", BYSTANDER, "reknit", str(child.pid)]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as bystander:
        assert bystander.stdout
        heard = bystander.stdout.fileno()

        def pass_on(number: int, _frame: object) -> None:
            if number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
                received.append(number)
            if not (select.select([heard], [], [], 0.05)[0] and os.read(heard, 1)):
                child.send_signal(number)

        numbers = [signal.Signals[f"SIG{name}"] for name in PASSED_ON]
        previous = {
            number: signal.signal(number, pass_on)
            for number in numbers
            if signal.getsignal(number) != signal.SIG_IGN  # as under `nohup`
        }
        try:
            yield received
        finally:
            bystander.kill()
            for number, handler in previous.items():
                signal.signal(number, handler)
