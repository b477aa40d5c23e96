"""A real run under `reknit pal`. What needs a model or the loop is asked of Reknit."""

from __future__ import annotations

import bdb
import contextlib
import json
import linecache
import os
import pdb
import re
import shlex
import signal
import sys
import threading
import time
from collections.abc import Iterable
from types import FrameType
from typing import Any

from .. import launch, report
from ..capture import Capture
from ..debugger import scopes
from ..debugger.driver import callers, is_hidden, is_library
from ..debugger.link import Link
from ..debugger.looking import Looking, is_secret, secrets
from .console import Console, Interrupt, input_starts_with
from .desk import Answer, Desk, show
from .prompt import Prompt


class Restart(BaseException):
    """Not pdb's own, which the program's `except Exception` would swallow."""


class Attended(Prompt):
    quit_status = 0

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.stdout = session, session.console.stdout

    def interaction(self, frame: FrameType | None, trace: Any) -> None:
        self.session.has_stopped = True
        self.session.console.showed_code()
        self.session.tell_secrets(each for each, _ in self.get_stack(frame, trace)[0])
        if self.session.plan["quit_on_stop"]:
            self.leave()
        self.session.seconds += time.monotonic() - self.session.resumed
        try:
            super().interaction(frame, trace)
        finally:
            self.session.resumed = time.monotonic()

    def postcmd(self, stop: bool, line: str) -> bool:
        super().postcmd(stop, line)
        self.session.tell_secrets(frame for frame, _ in self.stack)
        return stop

    def do_why(self, arg: str) -> None:
        """why

        Name the cause of the error that stopped the program, or of the one that lies ahead.
        """
        self.session.request("why", self.session.evidence())

    def do_fix(self, arg: str) -> None:
        """fix

        Repair the source, if a repair can be proved. `restart` then runs the new code.
        """
        self.session.request("fix", self.session.evidence())

    def do_run(self, arg: str) -> None:
        try:
            raise Restart(*shlex.split(arg))
        except ValueError as error:
            self.error(str(error))

    do_run.__doc__ = Prompt.do_run.__doc__
    do_restart = do_run


class Session(Desk):
    def __init__(self, plan: dict[str, Any], reporter: report.Reporter) -> None:
        self.plan, self.reporter = plan, reporter
        self.console = Console(plan["log"], lambda: self.interrupted(sys._getframe()), self.typed)
        super().__init__(Attended(self), plan["file_names"])
        self.has_stopped = self.is_asking = False
        self.told: set[str] = set()
        self.arguments: list[str] = []
        self.started = self.resumed = self.seconds = 0.0  # the last leaves out the stops
        # For a rehearsal: each answer with its count of questions, and the errors in orders' code.
        self.answers: list[tuple[str | None, int]] = []
        self.errors = self.questions = 0
        self.secrets = report.Outlet(plan["secrets"])
        pdb.set_trace = self.set_trace
        if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
            signal.signal(signal.SIGINT, self.on_interrupt)

    def main(self, program: list[str], arguments: list[str]) -> None:
        path, cwd = list(sys.path), os.getcwd()
        while True:
            self.arguments, self.answers, self.errors = arguments, [], 0
            self.started, self.resumed, self.seconds = time.time(), time.monotonic(), 0.0
            try:
                return self.run_once([*program, *arguments])
            except Restart as restart:
                arguments = list(restart.args) or arguments
            print("pal: restarting")
            sys.path[:] = path
            os.chdir(cwd)
            self.reporter.typed.clear()
            for name, module in list(sys.modules.items()):
                file = getattr(module, "__dict__", {}).get("__file__")
                if name != "__main__" and isinstance(file, str) and not is_library(file):
                    del sys.modules[name]

    def run_once(self, words: list[str]) -> None:
        self.prompt.run_to_breakpoints()
        try:
            exec(*launch.prepare(words))
        except bdb.BdbQuit:
            return
        except (SystemExit, Restart):
            raise
        except BaseException as error:
            self.reporter.reserve = b""  # for a program that has eaten its memory
            self.prompt.release()
            self.crashed(error)
            raise SystemExit(130 if isinstance(error, KeyboardInterrupt) else 1) from None
        finally:
            self.prompt.release()
            self.tell_secrets(())

    def crashed(self, error: BaseException) -> None:
        show(error)
        stack = self.prompt.get_stack(None, error.__traceback__)[0]
        self.tell_secrets(frame for frame, _ in stack)
        # Piped input that has not served as commands is data, and must not be run as Python.
        is_attended = os.isatty(0) or self.has_stopped or input_starts_with(b"why", b"fix")
        if stack and is_attended and not self.plan["quit_on_stop"]:
            print("pal: the program has failed; `why` explains, `fix` repairs and `q` leaves")
            self.prompt.failure = error
            self.prompt.post_mortem(error.__traceback__)

    def set_trace(self, *, header: str | None = None, **_: object) -> None:
        caller = sys._getframe(1)
        if header is not None:
            print(header)
        if self.console.showed_code():
            self.goes_on(True)
        elif self.prompt.attended:
            self.prompt.stop(caller)
        else:
            self.prompt.set_trace(caller)

    def on_interrupt(self, number: int, frame: FrameType | None) -> None:
        if self.is_asking or threading.get_ident() in self.prompt.attended:
            raise KeyboardInterrupt
        if self.console.is_reading and not self.prompt.attended:
            raise Interrupt
        if frame and os.getpid() == self.reporter.pid:  # a forked worker just carries on
            self.interrupted(frame)

    def interrupted(self, frame: FrameType) -> None:
        visible = [each for each in callers(frame) if not is_hidden(each)]
        own = [each for each in visible if not is_library(each.f_code.co_filename)]
        if not visible:  # the program has ended, or has not begun
            raise KeyboardInterrupt
        print("\npal: interrupted; `c` goes on", file=self.console.stdout)
        self.prompt.stop((own or visible)[0])

    def goes_on(self, has_code: bool) -> bool:
        self.console.showed_code()
        if has_code:
            self.tell_secrets(callers(sys._getframe()))
            print("pal: there is code to run, so it continues by itself")
        return has_code

    def stop(self, caller: FrameType, error: Exception | None = None) -> None:
        super().stop(caller, error)
        self.errors += bool(error)

    def answer(self, caller: FrameType, order: str) -> Answer | None:
        if not self.plan["has_model"]:
            return None
        self.tell_secrets(callers(caller))
        looking = Looking(*self.prompt.get_stack(caller, None))
        pal = {**scopes.globals_of(caller), **caller.f_locals}.get("pal")
        is_ours = pal is sys.modules[f"{__package__}.library"]
        call = {
            "text": order,
            "path": os.path.realpath(caller.f_code.co_filename),
            "line": caller.f_lineno,
            "variables": looking.variables(),
            "pal": "library" if is_ours else "unbound" if pal is None else "other",
            "python": (sys.executable, sys.version_info[:3]),
        }
        self.questions = 0
        code, is_kept = self.request("order", call, looking) or (None, False)
        self.answers.append((code, self.questions))
        if not code:
            return None
        return Answer(code, lambda: is_kept and self.request("save", {**call, "code": code}))

    def request(self, action: str, content: object, looking: Looking | None = None) -> Any:
        actions = {"say": self.say, "ask": self.ask, **(looking.actions if looking else {})}
        report.flush()
        self.is_asking = True
        try:
            with contextlib.closing(Link.to(self.plan["address"])) as link:
                link.send([action, content])
                return link.serve(actions)
        except (KeyboardInterrupt, OSError):
            self.say("\npal: given up\n")
            return None
        finally:
            self.is_asking = False

    def say(self, text: str) -> None:
        self.console.stdout.write(text)

    def ask(self, question: str) -> str | None:
        if self.plan["quit_on_stop"]:
            return None
        self.questions += 1
        try:
            with contextlib.redirect_stdout(self.console.stdout):
                return self.console.input(question)
        except EOFError:
            return None
        finally:
            self.say("" if os.isatty(0) else "\n")

    def evidence(self) -> dict[str, Any]:
        """What a failed run would report, and what it takes to get here again."""
        capture = Capture(self.reporter.orders["editable"])
        error, frame = self.prompt.failure, self.prompt.curframe
        assert frame
        findings = {
            "runtime": capture.runtime(),
            "error": capture.raised(error) if error else capture.stuck(frame),
            "footprint": {
                **self.reporter.effects.summary(False),
                "typed": bytes(self.reporter.typed),
            },
        }
        return {
            "report": "\n".join(map(ascii, findings.items())),
            "has_failed": bool(error),
            "arguments": self.arguments,
            "started": self.started,
            "seconds": self.seconds,
            "orders": {name: "".join(linecache.getlines(name)) for name in self.files.values()},
            "answers": self.answers,
            "errors": self.errors,
        }

    def tell_secrets(self, frames: Iterable[FrameType]) -> None:
        """So that the log masks them."""
        visible = (frame for frame in frames if not is_hidden(frame))
        self.tell(secrets(visible, self.plan["secret_name"]))

    def typed(self, question: str, line: str) -> None:
        """The answer to "API key: " is a secret, whatever becomes of it."""
        if is_secret(self.plan["secret_name"], "_".join(re.findall(r"\w+", question))):
            self.tell([line])

    def tell(self, texts: Iterable[str]) -> None:
        if new := set(texts) - self.told:
            self.told |= new
            self.secrets.write(json.dumps(sorted(new)).encode() + b"\n")
