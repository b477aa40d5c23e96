"""The command line's call of the loop."""

import contextlib

from reknit import loop
from reknit.cli.face import Console
from reknit.journal import Journal
from reknit.records.events import Finished
from reknit.seams import Subject


def heal(subject: Subject) -> int:
    settings = subject.job.settings
    with contextlib.closing(Console(settings)) as face, contextlib.closing(subject):
        if not subject.failure:
            face.emit(Finished("healthy", 0))
            return 0
        with contextlib.closing(Journal(or_in_memory=True)) as journal:
            status = loop.heal(subject, subject.failure, face, journal).status
    return int(status != 0) if settings.ci else status
