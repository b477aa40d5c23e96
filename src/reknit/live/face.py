"""The library's call of the loop. Its events go to the logger `reknit`."""

import contextlib
import fcntl
import hashlib
import logging
import os
from collections.abc import Callable, Iterator

from reknit import folders, loop
from reknit.cli import wording
from reknit.cli.face import Console
from reknit.journal import Journal
from reknit.languages.python.language import Python
from reknit.live.repairs import TAKEN
from reknit.project import Project
from reknit.records.events import Event, Notice, Proposed, Tried, Working
from reknit.records.evidence import shown
from reknit.records.job import Settings
from reknit.records.repair import Patch, Resumption
from reknit.subjects.step import versions
from reknit.subjects.step.call import Call
from reknit.subjects.step.subject import Step, Uncaught
from reknit.workspace import Workspace

logger = logging.getLogger("reknit")


def heal(
    call: Call, project: Project, settings: Settings, retried: Callable[[], Resumption]
) -> tuple[str, bool]:
    """A note on what was found, and whether a repair is in force."""
    face = Logged(call, settings)
    with contextlib.ExitStack() as stack:
        journal = stack.enter_context(contextlib.closing(Journal(or_in_memory=True)))
        turn = stack.enter_context(contextlib.ExitStack())
        if not journal.problem:
            turn.enter_context(_alone_in(project))
        workspace = Workspace(project, Python().encoding)
        for path in versions.catch_up(call, workspace, journal):
            face.emit(Notice(f"this process has taken up the repair of {shown(path)}"))
        older = versions.outdated(call)
        if edited := versions.edited(call, workspace, Patch(older)):
            note = f"left: {shown(edited)} has changed since it was imported; restart the program"
            face.emit(Notice(note))
            return note, False

        def resumed() -> Resumption:
            turn.close()
            return retried()

        subject = (
            Step(call, project, settings, resumed)
            if call.function
            else Uncaught(call, project, settings)
        )
        stack.callback(subject.close)
        if older and not subject.still_fails():
            return TAKEN, True
        end = loop.heal(subject, subject.failure, face, journal)
    return f"{end.verdict}: {end.message}", end.verdict in ("repaired", "verified")


@contextlib.contextmanager
def _alone_in(project: Project) -> Iterator[None]:
    """Of several processes that meet a fault, one repairs it and the others take that repair."""
    name = hashlib.sha256(os.fsencode(project.root)).hexdigest()[:16]
    with open(os.path.join(folders.state(), f"live-{name}.lock"), "a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(file, fcntl.LOCK_UN)  # a fork may hold the descriptor too


class Logged:
    def __init__(self, call: Call, settings: Settings) -> None:
        self._confirm, self._settings = call.options.confirm, settings
        self._tried: list[Tried] = []
        self._proposed: Proposed | None = None

    def emit(self, event: Event) -> None:
        if isinstance(event, Tried):
            self._tried.append(event)
        elif isinstance(event, Working):
            logger.debug("reknit: %s", event.activity)
        elif lines := [wording.printable(text) for text, _ in wording.lines(event, self._tried)]:
            logger.warning("%s", "\n".join(lines))
        if isinstance(event, Proposed):
            self._proposed = self._proposed or event

    def ask(self, question: str) -> bool | None:
        if callable(self._confirm):
            return bool(self._confirm(self._proposed.diff)) if self._proposed else None
        if not self._settings.confirm:
            return None
        console = Console(Settings())
        if self._proposed and logger.hasHandlers():  # the log may not be on the screen
            console.emit(self._proposed)
        return console.ask(question)
