"""The command line's call of the loop."""

import contextlib
import shlex

from reknit import loop
from reknit.cli import exports
from reknit.cli.face import Console
from reknit.journal import Journal
from reknit.records.events import Finished
from reknit.records.job import ReknitError
from reknit.running.unwinding import unwinding
from reknit.seams import Subject
from reknit.secrets import Masker


def heal(subject: Subject) -> int:
    settings = subject.job.settings
    with unwinding(), contextlib.closing(Console(settings)) as face, contextlib.closing(subject):
        if not subject.failure:
            face.emit(end := Finished("healthy", 0))
        else:
            with contextlib.closing(Journal(or_in_memory=True)) as journal:
                end = loop.heal(subject, subject.failure, face, journal)
                if settings.patch and end.id:
                    root = subject.workspace.project.root
                    _write(settings.patch, exports.patch(journal.contents(end.id), root))
    if settings.report:
        command = Masker().mask(shlex.join(subject.job.words))
        _write(settings.report, exports.report(command, face.events).encode())
    return int(end.status != 0) if settings.ci else end.status


def _write(path: str, content: bytes) -> None:
    try:
        with open(path, "wb") as file:
            file.write(content)
    except OSError as error:
        raise ReknitError(f"cannot write to {path}: {error.strerror}") from error
