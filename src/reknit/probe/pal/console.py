"""The program's streams under `reknit pal`: all goes to stdout, and a copy to the log."""

from __future__ import annotations

import builtins
import io
import os
import select
import sys
from collections.abc import Callable
from typing import Any

from .. import report
from .desk import CODE_MARK, ORDER_MARK

MARKS = (ORDER_MARK.encode(), CODE_MARK.encode())


class Interrupt(KeyboardInterrupt):
    """Ctrl-C, where a prompt cannot start until the reading of a line has been given up."""


class Tee(io.FileIO):
    def __init__(self, descriptor: int, copy: Callable[[bytes], None]) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self.copy = copy

    def write(self, data: Any) -> int:
        whole = left = bytes(data)
        self.copy(whole)
        while left:
            left = left[super().write(left) :]
        return len(whole)


class Console:
    def __init__(
        self, log: int, interrupted: Callable[[], None], answered: Callable[[str, str], None]
    ) -> None:
        self._log, self._interrupted, self._answered = report.Outlet(log), interrupted, answered
        self._marks: set[bytes] = set()
        self._input = builtins.input
        self.is_reading = False
        os.dup2(1, 2)
        # The prompt has one of its own, as the program may wrap, detach or close the others.
        self.stdout = self._stream(1, sys.stdout.encoding, "backslashreplace")
        self.stdout.reconfigure(write_through=True)
        for name, descriptor in (("stdout", 1), ("stderr", 2)):
            plain = getattr(sys, name)
            stream = self._stream(descriptor, plain.encoding, plain.errors)
            vars(stream)["mode"], vars(stream.buffer)["name"] = "w", f"<{name}>"
            vars(sys).update({name: stream, f"__{name}__": stream})
        vars(builtins)["input"] = self.input

    def _stream(self, descriptor: int, encoding: str, errors: str) -> io.TextIOWrapper:
        # With no buffer between them there is no lock, which Ctrl-C could find taken.
        return io.TextIOWrapper(Tee(descriptor, self._copy), encoding, errors, line_buffering=True)

    def _copy(self, data: bytes) -> None:
        if b"AI " in data:
            self._marks.update(mark for mark in MARKS if mark in data)
        self._log.write(data)

    def showed_code(self) -> bool:
        """Whether the output since the last time of asking was that of an order with code."""
        report.flush()
        marks, self._marks = self._marks, set()
        return len(marks) == len(MARKS)

    def input(self, prompt: object = "", /) -> str:
        while True:
            # Between two terminals, the prompt does not pass through `sys.stdout`.
            if _is_terminal(sys.stdin) and _is_terminal(sys.stdout):
                report.flush()
                self._copy(str(prompt).encode(errors="replace"))
            self.is_reading = True
            try:
                line = self._input(prompt)
                break
            except Interrupt:
                self.is_reading = False
                self._interrupted()
            finally:
                self.is_reading = False
        self._answered(str(prompt), line)
        self._log.write(line.encode(errors="replace") + b"\n")
        return line


def _is_terminal(stream: Any) -> bool:
    return hasattr(stream, "isatty") and bool(stream.isatty())


def input_starts_with(*commands: bytes) -> bool:
    """Without waiting, and without taking anything."""
    buffer = getattr(sys.stdin, "buffer", None)
    if not isinstance(buffer, io.BufferedReader) or buffer.closed:
        return False
    is_ready = bool(select.select([buffer], [], [], 0)[0])
    return is_ready and buffer.peek().partition(b"\n")[0].strip() in commands
