"""Runs of code that is not trusted: the first one and the rerun are in the sandbox too."""

import contextlib
import importlib.util
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Sequence
from typing import Any

from reknit import folders
from reknit.languages.python import launcher
from reknit.project import Project, Seal
from reknit.records.job import Digest, Ending, Job, ReknitError
from reknit.seams.sandbox import Enclosure
from reknit.subjects import surroundings
from reknit.subjects.real_run import Outcome, Program
from reknit.subjects.suite.command import Command

RUNTIMES = ("node", "tsx", "ruby", "go")
LONGEST_SECONDS = 3600


def sealed(job: Job, project: Project) -> Project:
    """The project, with nothing around it but the runtimes and their libraries."""
    python: Any = launcher.describe(job, project)
    libraries = [path for path in python["search_path"] if path.endswith("-packages")]
    coverage = importlib.util.find_spec("coverage")
    assert coverage and coverage.origin
    programs = [os.path.realpath(path) for path in map(shutil.which, RUNTIMES) if path]
    places = [python["executable"], *python["homes"], *libraries, launcher.PROBE]
    places += [os.path.dirname(coverage.origin), *programs]
    places += [os.path.dirname(os.path.dirname(program)) for program in programs]
    # A prefix such as ~/.local holds much else.
    visible = [path for path in places if not folders.inside(folders.state(), path)]
    return project._replace(seal=Seal(python["executable"], surroundings.narrow(visible)))


class SealedProgram(Program):
    def run(self, skipping: Digest | None = None) -> Outcome:
        started = time.time()
        enclosure = Enclosure(self.job.cwd, self.launcher.environment, (), ())
        with self.launcher.prepared() as run, self.stdin.for_trial() as stdin:
            ending = _run(self.job, self.project, enclosure, run.command, stdin, [run.descriptor])
            return Outcome(ending, run.report(), started)


def run_tests(job: Job, project: Project) -> Outcome:
    started = time.time()
    with tempfile.TemporaryDirectory(prefix="reknit-") as folder, open(os.devnull) as stdin:
        command = Command(job, folder)
        enclosure = Enclosure(job.cwd, os.environ, (), (), shared=folder)
        ending = _run(job, project, enclosure, command.words, stdin.fileno(), [])
        return Outcome(ending, command.report(), started)


def _run(
    job: Job,
    project: Project,
    enclosure: Enclosure,
    command: Sequence[str],
    stdin: int,
    keep: Sequence[int],
) -> Ending:
    assert project.seal
    with contextlib.closing(surroundings.session(job, project, enclosure)) as session:
        run = session.run(command, {}, stdin, keep, job.settings.timeout or LONGEST_SECONDS)
    sys.stdout.buffer.write(run.output + run.errors.encode())
    sys.stdout.flush()
    if run.exceeded:
        raise ReknitError(f"the run used {run.exceeded}")
    return run.ending
