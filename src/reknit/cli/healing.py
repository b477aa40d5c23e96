"""The command line's call of the loop."""

import contextlib

from reknit import loop
from reknit.cli.face import Console
from reknit.journal import Journal
from reknit.records.events import Finished
from reknit.subjects.real_run import Outcome, Program
from reknit.subjects.script import Script


def after(program: Program, outcome: Outcome) -> int:
    return heal(Script.after(program, outcome))


def heal(script: Script) -> int:
    settings = script.job.settings
    with contextlib.closing(Console(settings)) as face, contextlib.closing(script):
        if not script.failure:
            face.emit(Finished("healthy", 0))
            return 0
        with contextlib.closing(Journal(or_in_memory=True)) as journal:
            status = loop.heal(script, script.failure, face, journal).status
    return int(status != 0) if settings.ci else status
