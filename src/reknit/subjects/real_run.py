"""Run a script for real. This is the whole of a healthy run, so it imports little."""

import contextlib
import os
import time
from typing import NamedTuple

from reknit import languages
from reknit.project import Project
from reknit.records.job import Digest, Ending, Job
from reknit.running import process
from reknit.running.stdin import Input
from reknit.running.stdout import Output


class Outcome(NamedTuple):
    ending: Ending
    report: bytes
    started: float

    @property
    def is_clean(self) -> bool:
        return not (self.ending.status or self.ending.timed_out or self.report)


class Program:
    """A script with its interpreter and standard streams."""

    def __init__(
        self, job: Job, project: Project, seed: int | None = None, recorded: bytes | None = None
    ) -> None:
        self.job = job
        self.project = project
        seed = int.from_bytes(os.urandom(32)) if seed is None else seed
        self.launcher = languages.launcher(job, project, seed)
        self.stdin = Input(recorded)
        self.stdout = Output(self.launcher.reads_errors)

    def run(self, skipping: Digest | None = None) -> Outcome:
        """A rerun names the output that it is to skip."""
        started = time.time()
        typed = bytes(self.stdin.recorded) if self.stdin.is_terminal else None
        output = (
            self.stdout.for_first_run() if skipping is None else self.stdout.for_rerun(skipping)
        )
        with contextlib.ExitStack() as stack:
            run = stack.enter_context(self.launcher.prepared(typed))
            streams = stack.enter_context(self.stdin.for_real_run()), *stack.enter_context(output)
            environment, timeout = self.launcher.environment, self.job.settings.timeout
            ending = process.run(run.command, self.job.cwd, environment, streams, timeout)
            return Outcome(ending, run.report(), started)
