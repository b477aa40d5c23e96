"""The debugger in a sandbox replay, where Reknit gives the commands and anything may be run."""

from __future__ import annotations

import contextlib
import faulthandler
import io
import json
import os
import threading
import traceback
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import Any

from .. import views
from . import scopes
from .driver import Debugger
from .link import Link
from .looking import Looking, secrets

EVALUATION_SECONDS = 10
MAX_TEXT = 20_000


class Trying(Looking):
    def evaluate(self, expression: str) -> str:
        printed = io.StringIO()
        # Only this watchdog can end a computation that holds the interpreter's lock.
        faulthandler.dump_traceback_later(EVALUATION_SECONDS, exit=True, file=2)
        try:
            try:
                code = compile(expression.strip(), "<debugger>", "eval")
            except SyntaxError:
                code = compile(expression.strip(), "<debugger>", "exec")
            with contextlib.redirect_stdout(printed):
                value = scopes.run(code, self.current)
                if value is not None or not printed.tell():
                    print(repr(value))
        except BaseException as error:
            printed.write(_said(error))
        finally:
            faulthandler.cancel_dump_traceback_later()
        return printed.getvalue().rstrip()[:MAX_TEXT]


class Served(Debugger):
    """It takes the place of the probe's Capture, and stops where that would describe."""

    def __init__(self, test: Callable[[], str]) -> None:
        super().__init__(readrc=False)
        self.plan = json.loads(os.environ["REKNIT_REPLAY_PLAN"])
        self.test = test
        self.link: Link | None = None
        self.news = ""
        self.has_ended = False
        self.alarm = self.new_alarm()
        if self.plan["breakpoint"]:
            path, line, condition = self.plan["breakpoint"]
            self.set_break(path, line, cond=condition or None)
            self.run_to_breakpoints()

    def new_alarm(self) -> threading.Timer:
        """For a run that hangs. The sandbox's own alarm leaves time for the whole session."""
        alarm = threading.Timer(self.plan["timeout"], os.kill, (os.getpid(), self.plan["alarm"]))
        alarm.daemon = True
        if self.plan["timeout"]:
            alarm.start()
        return alarm

    def is_wanted(self, test: str) -> bool:
        return not self.plan["test"] or test in ("", self.plan["test"])

    def raised(self, error: BaseException) -> None:
        self.news, self.has_ended = f"The program has failed: {_said(error)}", True
        caught = error.__context__ if isinstance(error, SystemExit) else None
        self.post_mortem((caught or error).__traceback__)
        os._exit(1)

    def stuck(self, frame: FrameType) -> None:
        self.news, self.has_ended = "The program has run for too long, and is now here.", True
        self.stop(frame)
        os._exit(1)

    def user_return(self, frame: FrameType, return_value: Any) -> None:
        self.news = f"It returns {views.show(return_value)}"
        self.interaction(frame, None)

    def user_exception(self, frame: FrameType, exc_info: Any) -> None:
        self.news = f"It raises {_said(exc_info[1])}"
        self.interaction(frame, None)

    def interaction(self, frame: FrameType | None, trace: TracebackType | None) -> None:
        if frame and not self.is_wanted(self.test()):
            return
        self.alarm.cancel()
        self.link = self.link or Link.to(self.plan["address"])
        looking = Trying(*self.get_stack(frame, trace))
        text, self.news = f"{self.news}\n{looking.where()}".strip("\n"), ""
        hidden = secrets((each for each, _ in looking.stack), self.plan["secret_name"])
        try:
            self.link.send({"text": text, "secrets": hidden, "has_ended": self.has_ended})
            how = self.link.serve(looking.actions)
        except OSError:
            os._exit(0)
        self.alarm = self.new_alarm()
        if how == "step":
            self.set_step()
        elif how == "continue":
            self.set_continue()
        else:
            (self.set_next if how == "next" else self.set_return)(looking.current)


def _said(error: BaseException) -> str:
    return traceback.format_exception_only(type(error), error)[-1].strip()
