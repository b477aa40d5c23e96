"""Follow every process of a trial, and hand its traced calls to their handlers."""

import contextlib
import ctypes
import errno
import os
import signal
from collections.abc import Callable, Iterable

from . import kernel
from .thread import Thread
from .view import View

CONTINUE, UNTIL_RETURN, GET_MESSAGE, SEIZE, LISTEN = 7, 24, 0x4201, 0x4206, 0x4208
FORK, VFORK, CLONE, EXEC, SECCOMP, STOP = 1, 2, 3, 4, 7, 128
MARK_RETURNS, DIE_WITH_TRACER = 1, 1 << 20
OPTIONS = sum(1 << event for event in (FORK, VFORK, CLONE, EXEC, SECCOMP))
RETURNED = signal.SIGTRAP | 0x80
ALL_THREADS = 0x40000000
RETRY_SECONDS = 0.01

Handler = Callable[[Thread], int | None]


class Tracer:
    def __init__(self, known: set[int], view: View, roll: int) -> None:
        """`roll` is a file in which the living processes are kept listed."""
        self._known, self._view, self._roll = known, view, roll
        self._threads: dict[int, Thread] = {}
        self._handlers: dict[int, tuple[Handler, list[str]]] = {}
        self._postponed: set[int] = set()

    def use(self, rows: Iterable[tuple[int, str, list[str]]], *owners: object) -> None:
        for number, action, names in rows:
            for owner in (self, *owners):
                if action.islower() and hasattr(owner, action):
                    self._handlers[number] = getattr(owner, action), names

    def seize(self, process: int, room: int) -> None:
        kernel.call("ptrace", SEIZE, process, 0, OPTIONS | MARK_RETURNS | DIE_WITH_TRACER)
        self._enrol(process).room = room

    def wait_for(self, first: int) -> int:
        """Give the first process's status, as a shell would, once the others are gone too."""
        code = None
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])  # kept for sigtimedwait
        with contextlib.suppress(ChildProcessError):
            while True:
                number, status = self._next_event()
                if not os.WIFSTOPPED(status):
                    self._drop(number)
                    if number == first:
                        code = os.waitstatus_to_exitcode(status)
                        for thread in self._threads.values():
                            _kill(thread.process)
                elif code is not None:
                    _kill(number)
                else:
                    self._stopped(number, os.WSTOPSIG(status), status >> 16)
        assert code is not None
        return code if code >= 0 else 128 - code

    def process(self, thread: Thread) -> None:
        if (target := abs(thread.integer("process"))) and target not in self._known:
            raise kernel.refusal(errno.ESRCH)

    def signal(self, thread: Thread) -> int:
        """It is sent from here, as another thread could swap the descriptor after the check."""
        with open(f"/proc/{thread.number}/fdinfo/{thread.integer('descriptor')}") as file:
            target = file.read().partition("\nPid:")[2].split()[:1]
        if not target or thread.integer("flags"):
            raise kernel.refusal(errno.EINVAL if target else errno.EBADF)
        if int(target[0]) not in self._known:
            raise kernel.refusal(errno.ESRCH)
        os.kill(int(target[0]), thread.integer("signal"))
        return 0

    def priority(self, thread: Thread) -> None:
        if thread.integer("which") != os.PRIO_PROCESS:
            raise kernel.refusal(errno.EPERM)
        self.process(thread)

    def _next_event(self) -> tuple[int, int]:
        """Meanwhile, try each postponed call again."""
        while True:
            for number in list(self._postponed):
                self._postponed.remove(number)
                self._stopped(number, signal.SIGTRAP, SECCOMP)
            number, status = os.waitpid(-1, ALL_THREADS | os.WNOHANG * bool(self._postponed))
            if number:
                return number, status
            signal.sigtimedwait([signal.SIGCHLD], RETRY_SECONDS)

    def _stopped(self, number: int, cause: int, event: int) -> None:
        try:
            self._resume(number, cause, event)
        except kernel.WouldWait:
            self._postponed.add(number)
        except (ProcessLookupError, FileNotFoundError):
            pass  # it may be killed at any moment, and that is reported next

    def _resume(self, number: int, cause: int, event: int) -> None:
        request, passed_on = CONTINUE, 0
        thread = self._threads.get(number) or self._enrol(number)
        if event == SECCOMP:
            request = UNTIL_RETURN if self._handle(thread) else CONTINUE
        elif cause == RETURNED:
            thread.restore()
            if thread.moves_things:
                self._view.forget()
        elif event == EXEC:
            self._drop(_message(number))  # the thread that made the call
            self._drop(number)
            self._enrol(number).make_room()
        elif event in (FORK, VFORK, CLONE):
            self._known.add(_message(number))
        elif event == STOP:
            request = CONTINUE if cause == signal.SIGTRAP else LISTEN
        else:
            passed_on = cause
        kernel.call("ptrace", request, number, 0, passed_on)

    def _handle(self, thread: Thread) -> bool:
        """Says whether the call goes ahead with other arguments."""
        handler, names = self._handlers[thread.load()]
        thread.name_arguments(names)
        try:
            result = handler(thread)
            if result is None and thread.redirections:
                thread.redirect([part for each in self._threads.values() for part in each.borrowed])
                return True
        except (OSError, ValueError, OverflowError) as error:
            result = -(getattr(error, "errno", None) or errno.EINVAL)
        if result is not None:
            thread.answer(result)
        return False

    def _enrol(self, number: int) -> Thread:
        self._known.add(number)
        thread = self._threads[number] = Thread(number)
        self._call_roll()
        return thread

    def _drop(self, number: int) -> None:
        self._postponed.discard(number)
        if thread := self._threads.pop(number, None):
            thread.close()
            self._call_roll()

    def _call_roll(self) -> None:
        processes = {str(thread.process) for thread in self._threads.values()}
        os.pwrite(self._roll, " ".join(processes).encode() + b"\n", 0)


def _message(number: int) -> int:
    message = ctypes.c_ulong()
    kernel.call("ptrace", GET_MESSAGE, number, 0, ctypes.byref(message))
    return message.value


def _kill(process: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(process, signal.SIGKILL)
