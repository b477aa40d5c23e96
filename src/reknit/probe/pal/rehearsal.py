"""A `reknit pal` run again in the sandbox, for `fix`: the same dialogue, with nobody there."""

from __future__ import annotations

import contextlib
import os
import pdb
import sys
from types import FrameType
from typing import Any

from .. import launch, report
from .desk import Answer, Desk
from .prompt import Prompt

LEAVING = ("c", "cont", "continue", "q", "quit", "exit", "EOF")
# These would take tracing from the trial, or ask Reknit. The lines after them still count.
SKIPPED = (
    *("s", "step", "n", "next", "r", "return", "unt", "until", "j", "jump", "debug"),
    *("b", "break", "tbreak", "why", "fix", "run", "restart"),
)


class Replayed(Prompt):
    has_run_out = False

    def onecmd(self, line: str) -> bool:
        command = self.parseline(line)[0]
        self.has_run_out = command == "EOF"
        return command not in SKIPPED and super().onecmd("c" if command in LEAVING else line)


class Rehearsal(Desk):
    prompt: Replayed

    def __init__(self, plan: dict[str, Any], reporter: report.Reporter) -> None:
        super().__init__(Replayed(), plan["file_names"])
        self.reporter = reporter
        self.answers, self.errors = plan["answers"], plan["errors"]
        self.lacks_answer = False
        pdb.set_trace = lambda **_: self.prompt.stop(sys._getframe(1))

    def main(self, program: list[str], arguments: list[str]) -> None:
        exec(*launch.prepare([*program, *arguments]))

    def answer(self, caller: FrameType, order: str) -> Answer | None:
        code, questions = self.answers.pop(0) if self.answers else (None, 0)
        with contextlib.suppress(EOFError):
            for _ in range(questions):
                input()
        self.lacks_answer = not code
        return Answer(code, lambda: None) if code else None

    def goes_on(self, has_code: bool) -> bool:
        return has_code

    def stop(self, caller: FrameType, error: Exception | None = None) -> None:
        if error and not self.errors:  # those before it were dealt with at the prompt
            self.fail(error)
        self.errors -= bool(error)
        lacks_answer, self.lacks_answer = self.lacks_answer, False
        super().stop(caller, error)
        library = sys.modules[f"{__package__}.library"]
        is_unanswered = library.EXEC is library.RESULT is library.EXCEPTION is None
        if lacks_answer and self.prompt.has_run_out and is_unanswered:
            raise EOFError("a later order has no answer yet")

    def fail(self, error: Exception) -> None:
        self.reporter.record(lambda capture: capture.raised(error))
        report.flush()
        self.reporter.finish()
        os._exit(1)
