"""Start the real program and wait for it, so that signals reach it as in a plain run."""

import contextlib
import os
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
# Reknit alone must be passed on. This bystander in the group tells the two apart: it answers each
# line with its count of signals. The last line names the program, which it ends if Reknit is
# killed outright.
BYSTANDER = f"""
count=0 program=; trap 'count=$((count + 1))' {" ".join(PASSED_ON)}
while before=$count; do
    if read -r line; then program=$line; echo $count; elif [ $count = $before ]; then break; fi
done
kill -KILL "$program"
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
    expired = threading.Event()
    # The relay stands ready first: a program may be signalled the moment that it shows life.
    with _passing_signals() as relay:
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
        relay.lead_to(child)
        with _alarm(child, timeout, expired):
            status = child.wait()
    return Ending(status, time.perf_counter() - started, expired.is_set(), relay.has_had_stop)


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


class _Relay:
    def __init__(self, bystander: subprocess.Popen[bytes]) -> None:
        self.has_had_stop = False
        self._bystander = bystander
        self._child: subprocess.Popen[bytes] | None = None
        self._waiting: list[int] = []
        self._is_busy = True
        self._settled = self._count()  # by its answer, its trap is set

    def lead_to(self, child: subprocess.Popen[bytes]) -> None:
        self._child = child
        self._count()
        self._pass_on()

    def hear(self, number: int, _frame: object) -> None:
        if number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
            self.has_had_stop = True
        self._waiting.append(number)
        if not self._is_busy:  # one handler can interrupt another
            self._pass_on()

    def _pass_on(self) -> None:
        assert self._child
        self._is_busy = True
        while self._waiting:
            time.sleep(0.05)  # a service manager signals one process after another
            number = self._waiting.pop(0)
            if self._count() > self._settled:
                self._settled += 1
            else:
                self._child.send_signal(number)
        self._is_busy = False

    def _count(self) -> int:
        asking, answers = self._bystander.stdin, self._bystander.stdout
        assert asking and answers
        with contextlib.suppress(BrokenPipeError):
            asking.write(b"%d\n" % self._child.pid if self._child else b"\n")
        return int(answers.readline() or 0)


@contextlib.contextmanager
def _passing_signals() -> Iterator[_Relay]:
    pipe = subprocess.PIPE
    command = ["/bin/sh", "-c", BYSTANDER, "reknit"]
    with subprocess.Popen(
        command, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
    ) as bystander:
        relay = _Relay(bystander)
        numbers = [signal.Signals[f"SIG{name}"] for name in PASSED_ON]
        previous = {
            number: signal.signal(number, relay.hear)
            for number in numbers
            if signal.getsignal(number) != signal.SIG_IGN  # as under `nohup`
        }
        try:
            yield relay
        finally:
            bystander.kill()
            for number, handler in previous.items():
                signal.signal(number, handler)
