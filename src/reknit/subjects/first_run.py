"""A job's first run, for every face. What only a failure needs is imported only after one."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from reknit.project import Project
from reknit.records.job import Job
from reknit.subjects.real_run import Program

if TYPE_CHECKING:
    from reknit.subjects.script import Script
    from reknit.subjects.suite.subject import Suite


class FirstRun(NamedTuple):
    is_clean: bool  # if not, its subject may still find no failure
    subject: Callable[[], "Script | Suite"]


def run(job: Job, project: Project, stdin: bytes | None = None) -> FirstRun:
    """With no `stdin`, a script has Reknit's own. A sealed project runs in the sandbox."""
    if project.seal:
        from reknit.subjects import sealed

    if job.kind == "test":
        from reknit.subjects.suite import command

        tested = sealed.run_tests(job, project) if project.seal else command.run(job)

        def suite() -> "Suite":
            from reknit.subjects.suite.subject import Suite

            return Suite.after(job, project, tested)

        return FirstRun(not (tested.ending.status or tested.ending.timed_out), suite)

    program = (sealed.SealedProgram if project.seal else Program)(job, project, recorded=stdin)
    outcome = program.run()

    def script() -> "Script":
        from reknit.subjects.script import Script

        return Script.after(program, outcome)

    return FirstRun(outcome.is_clean, script)
