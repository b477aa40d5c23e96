"""`reknit why SCRIPT [ARGS]`, `--test COMMAND` or `--last`."""

import contextlib
import functools
import os
import sys

from reknit.case import Case
from reknit.cli import commands, main, options, wording
from reknit.cli.face import Console
from reknit.debugging.tools import Actions
from reknit.journal import Journal
from reknit.records.events import Event, Explained, Finished, Notice, Searched
from reknit.records.job import Settings, UsageError
from reknit.running.unwinding import unwinding
from reknit.seams import Subject
from reknit.secrets import Masker
from reknit.why import observing

SESSION_SECONDS = 3600


class _Face(Console):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.settings = settings

    def emit(self, event: Event) -> None:
        if not isinstance(event, Searched):
            super().emit(event)

    def ask(self, question: str) -> bool | None:
        return None if self.settings.ci else super().ask(question)


def run(words: list[str]) -> int:
    own, rest = options.split(words)
    flags = options.parse(own, "why")
    is_last = flags.pop("last", False)
    if is_last and (rest or "test" in flags):
        raise UsageError("usage: reknit why SCRIPT [ARGS] | --test COMMAND | --last")
    subject = commands.last_failure(flags) if is_last else main.first_run(*main.job_of(rest, flags))
    if not subject:
        wording.write(sys.stderr, [("reknit: nothing failed", "")])
        return 0
    settings = subject.job.settings
    with unwinding(), contextlib.closing(_Face(settings)) as face, contextlib.closing(subject):
        if not subject.failure:
            face.emit(Finished("healthy", 0))
            return 0
        case = observing.case_of(subject, subject.failure, Masker())
        explained = observing.tell(subject, case, face)
        if settings.model != () and explained.causes and not explained.advice:
            _discuss(subject, case, explained, face)
    status = 0 if is_last else subject.failure.status
    return int(status != 0) if settings.ci else status


def _discuss(subject: Subject, case: Case, explained: Explained, face: _Face) -> None:
    from reknit.debugging import replay
    from reknit.llm.cascade import Cascade, installed
    from reknit.seams.model import ModelError
    from reknit.why import supposing

    settings = subject.job.settings
    if settings.model is None:  # an explanation is no reason to offer a download
        settings = settings._replace(model=tuple(filter(None, [installed(settings)])))
    with contextlib.closing(Journal(or_in_memory=True)) as journal:
        cascade = Cascade(settings, face, journal)
        adviser = supposing.Adviser(cascade, face, case, explained, settings.time_limit)
        model = adviser.diagnose(supposing.unhurried())
        if not model or settings.ci or settings.json or not _is_at_terminal():
            return
        stopped = replay.Replay(subject, case, lambda: SESSION_SECONDS)

        @functools.cache
        def actions() -> Actions:
            if not replay.is_possible(subject, case):
                return ()
            if obstacle := subject.reproduce(case.failure, face):
                face.emit(Notice(f"the model cannot look at the program: {obstacle}"))
                return ()
            return stopped.actions

        with contextlib.closing(stopped):
            while question := _next_question(face):
                try:
                    adviser.answer(model, question, actions())
                except ModelError as error:
                    cascade.drop(model, error)
                    return
                except KeyboardInterrupt:
                    stopped.close()


def _is_at_terminal() -> bool:
    # A background job that read from the terminal would be stopped.
    with contextlib.suppress(OSError):
        return os.isatty(0) and os.isatty(2) and os.tcgetpgrp(0) == os.getpgrp()
    return False


def _next_question(face: Console) -> str:
    face.close()
    print("reknit: ask about it, or press Enter to leave: ", end="", file=sys.stderr, flush=True)
    with contextlib.suppress(KeyboardInterrupt):
        if line := sys.stdin.buffer.readline().decode(errors="replace"):
            return "" if line.strip() in ("q", "quit", "exit") else line.strip()
    print(file=sys.stderr)
    return ""
