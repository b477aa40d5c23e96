"""The program's streams under `reknit pal`: all goes to stdout, and a copy to the log."""

from __future__ import annotations

import builtins
import io
import os
import select
import sys
from collections.abc import Callable
from typing import Any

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
    def __init__(self, log: int, interrupted: Callable[[], None]) -> None:
        self._log, self._interrupted = log, interrupted
        self._marks: set[bytes] = set()
        self._input = builtins.input
        self.is_reading = False
        os.set_inheritable(log, False)
        os.dup2(1, 2)
        for name, descriptor in (("stdout", 1), ("stderr", 2)):
            plain, tee = getattr(sys, name), Tee(descriptor, self._copy)
            tee.name = f"<{name}>"
            # With no buffer between them there is no lock, which Ctrl-C could find taken.
            stream = io.TextIOWrapper(tee, plain.encoding, plain.errors, line_buffering=True)
            vars(stream)["mode"] = "w"
            vars(sys).update({name: stream, f"__{name}__": stream})
        self.stdout = sys.stdout
        vars(builtins)["input"] = self.input

    def _copy(self, data: bytes) -> None:
        if b"AI " in data:
            self._marks.update(mark for mark in MARKS if mark in data)
        os.write(self._log, data)

    def showed_code(self) -> bool:
        """Whether the output since the last time of asking was that of an order with code."""
        self.stdout.flush()
        marks, self._marks = self._marks, set()
        return len(marks) == len(MARKS)

    def input(self, prompt: object = "", /) -> str:
        while True:
            # Between two terminals, the prompt does not pass through `sys.stdout`.
            if sys.stdout is self.stdout and self.stdout.isatty() and sys.stdin.isatty():
                self.stdout.flush()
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
        os.write(self._log, line.encode(errors="replace") + b"\n")
        return line


def input_starts_with(*commands: bytes) -> bool:
    """Without waiting, and without taking anything."""
    buffer = getattr(sys.stdin, "buffer", None)
    if not isinstance(buffer, io.BufferedReader) or buffer.closed:
        return False
    is_ready = bool(select.select([buffer], [], [], 0)[0])
    return is_ready and buffer.peek().partition(b"\n")[0].strip() in commands
