"""A failure run again in the sandbox, stopped, and driven from here."""

import contextlib
import json
import os
import re
import socket
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from reknit.case import Case
from reknit.debugging import tools
from reknit.probe.debugger.link import GO_ON, Link
from reknit.records.evidence import WHOLE_COMMAND, shown
from reknit.running.process import ALARM, GRACE_SECONDS
from reknit.seams import Subject
from reknit.seams.debugger import Debuggable
from reknit.seams.sandbox import Enclosure, SandboxError
from reknit.secrets import SECRET_NAME
from reknit.subjects import surroundings

STEPS = ("step", "next", "return", "continue")
ENDED = "The program has ended. A breakpoint runs it again."


def is_possible(subject: Subject, case: Case) -> bool:
    failure = case.failure
    has_frame = failure.frame and failure.kind != "syntax" and not failure.error.is_a("Finding")
    return bool(has_frame) and case.language.name == "python" and isinstance(subject, Debuggable)


@dataclass(frozen=True)
class _Hookup:
    folder: str
    plan: Mapping[str, object]
    subject: Subject
    seconds: float

    def run(
        self,
        enclosure: Enclosure,
        command: Sequence[str],
        files: Mapping[str, bytes],
        stdin: int,
        keep: Sequence[int],
    ) -> None:
        environment = {**enclosure.environment, "REKNIT_REPLAY_PLAN": json.dumps(self.plan)}
        enclosure = replace(enclosure, environment=environment, shared=self.folder)
        # The user may have opened the network to their own program, but not to a model's code.
        job, project = self.subject.job, self.subject.workspace.project
        job = job._replace(settings=job.settings._replace(allow_network=False, allow_connect=()))
        with contextlib.closing(surroundings.session(job, project, enclosure)) as session:
            session.run(command, files, stdin, keep, self.seconds)


class Replay:
    """It starts at the first question, and stops at the failure. It answers in text."""

    def __init__(self, subject: Subject, case: Case, seconds: Callable[[], float]) -> None:
        """`seconds` gives the time that a run may take, its stops included."""
        self._subject, self._case, self._seconds = subject, case, seconds
        self._run = contextlib.ExitStack()
        self._link: Link | None = None
        self._has_ended = True
        self._problem = ENDED

    @property
    def actions(self) -> tools.Actions:
        return [
            (tools.EVALUATE, lambda expression: self._ask("evaluate", expression)),
            (tools.FRAME, lambda number: self._ask("frame", number)),
            (tools.SOURCE, lambda place: self._ask("source", place)),
            (tools.BREAKPOINT, self.run_to),
            (tools.STEP, self.step),
        ]

    def close(self) -> None:
        self._link, self._has_ended = None, True
        self._run.close()

    def start(self, breakpoint: tuple[str, int, str] | None = None) -> str | None:
        """Where it stops, if it does."""
        self.close()
        folder = self._run.enter_context(tempfile.TemporaryDirectory(prefix="reknit-"))
        address, settings = os.path.join(folder, "debugger"), self._subject.job.settings
        test = next((each for each in self._case.failure.tests if each != WHOLE_COMMAND), "")
        plan: dict[str, object] = {"address": address, "breakpoint": breakpoint, "test": test}
        plan |= {"timeout": settings.timeout, "alarm": ALARM, "secret_name": SECRET_NAME.pattern}
        hookup = _Hookup(folder, plan, self._subject, self._seconds())
        thread = threading.Thread(target=self._launch, args=(hookup,), daemon=True)
        with socket.create_server(address, family=socket.AF_UNIX) as server:
            server.settimeout(0.02)
            thread.start()
            self._run.callback(thread.join, GRACE_SECONDS)
            while thread.is_alive() and not self._link:
                with contextlib.suppress(TimeoutError):
                    self._link = Link(server.accept()[0])
                    self._run.callback(self._link.close)
        return self._stopped()

    def run_to(self, place: str) -> str:
        match = re.fullmatch(r"(.+?):(\d{1,9})(?:[ ,]+(?:if )?(.+))?", place.strip())
        path = match and tools.source_named(self._case, match[1])
        if not match or not path:
            names = ", ".join(map(shown, self._case.sources[:10]))
            return f"error: give FILE:LINE, where the files are {names}"
        return self.start((path, int(match[2]), match[3] or "")) or self._problem

    def step(self, how: str) -> str:
        if how not in STEPS:
            return f"error: the ways are {', '.join(STEPS)}"
        if not self._link or self._has_ended:
            return ENDED
        with contextlib.suppress(OSError):
            self._link.send([GO_ON, how])
        return self._stopped() or ENDED

    def _launch(self, hookup: _Hookup) -> None:
        assert isinstance(self._subject, Debuggable)
        try:
            self._subject.debug(self._case.patch, hookup)
        except SandboxError as error:
            self._problem = f"error: {error}"

    def _stopped(self) -> str | None:
        with contextlib.suppress(OSError):
            if self._link:
                stop = self._link.receive()
                self._case.masker.learn_values(stop["secrets"])
                self._has_ended = stop["has_ended"]
                return str(stop["text"])
        self.close()
        return None

    def _ask(self, action: str, argument: str) -> str:
        if not self._link:
            self.start()
        if not self._link:
            return self._problem
        try:
            return str(self._link.ask(action, argument))
        except OSError:
            self.close()
            return "error: that took too long, or ended the program; it is back at the failure"
