"""One job, in a process of its own. Its orders are a line on stdin, and its events go to stdout.

When stdin closes, the job has been cancelled or the server has gone, and the job stops.
"""

import contextlib
import dataclasses
import json
import os
import shutil
import sys
import tempfile
import time
import traceback
from collections.abc import Mapping

from reknit import loop
from reknit.journal import Entry, Journal
from reknit.records.events import Finished, Working
from reknit.records.job import ReknitError
from reknit.running import lifeline
from reknit.seams import Subject
from reknit.seams.sandbox import SandboxError
from reknit.secrets import Masker
from reknit.server.events import Changed
from reknit.server.plan import Plan, plan
from reknit.server.relay import Relay
from reknit.server.schemas import NewJob
from reknit.server.site import Site, submissions
from reknit.subjects import first_run, sealed
from reknit.subjects.suite.subject import QUICK_SECONDS, Suite


class JobJournal(Journal):
    """Saves the first repair under the job's own number."""

    def __init__(self, number: int, is_trusted: bool, refusal: str | None) -> None:
        """`refusal`: why the journal did not take the job. Its number is then not set aside."""
        super().__init__(or_in_memory=True, is_kept=not refusal)
        self.problem = self.problem or refusal
        self._number, self._is_trusted = number, is_trusted

    def add(
        self,
        entry: Entry,
        contents: Mapping[str, tuple[bytes, bytes]],
        recording: tuple[object, bytes],
    ) -> int:
        entry = entry if entry.beside else dataclasses.replace(entry, id=self._number)
        # With a recording, `reknit fix --last` could rerun the code outside the sandbox.
        return super().add(entry, contents, recording if self._is_trusted else (None, b""))


def main() -> None:
    if not (orders := sys.stdin.buffer.readline()).endswith(b"\n"):
        return
    number, site, request, refusal = json.loads(orders)
    face = Relay(os.fdopen(os.dup(1), "w"))
    try:
        lifeline.hold()
        with _folder(number, refusal) as folder:
            job = NewJob.model_validate_json(request)
            _work(number, job, Site(*site), face, os.path.realpath(folder), refusal)
    except KeyboardInterrupt:
        face.send(Changed("cancelled"))
    except (ReknitError, SandboxError, OSError) as error:
        face.send(Changed("failed", Masker().mask(str(error))))
    except Exception:
        traceback.print_exc()
        face.send(Changed("failed", "Reknit itself failed; the output has the traceback"))


def _folder(number: int, refusal: str | None) -> contextlib.AbstractContextManager[str]:
    """For submitted files. Those of a job that is not in the journal are not kept either."""
    if refusal:
        return tempfile.TemporaryDirectory(prefix="reknit-")
    return contextlib.nullcontext(os.path.join(submissions(), str(number)))


def _work(
    number: int, request: NewJob, site: Site, face: Relay, folder: str, refusal: str | None
) -> None:
    planned = plan(request, site, folder)
    what = "the tests" if planned.job.kind == "test" else planned.job.target
    face.emit(Working(f"running {what}" + " in the sandbox" * (not planned.is_trusted)))
    with contextlib.closing(_first_run(planned, site.root, request.stdin.encode())) as subject:
        if not subject.failure:
            return face.emit(Finished("healthy", 0))
        face.workspace = subject.workspace
        with contextlib.closing(JobJournal(number, planned.is_trusted, refusal)) as journal:
            loop.heal(subject, subject.failure, face, journal)
    return None


def _first_run(planned: Plan, own_root: str, stdin: bytes) -> Subject:
    job, project, is_trusted, contents = planned
    if contents:
        _lay_out(project.root, contents)
    if not is_trusted:
        project = sealed.sealed(job, project, own_root)
        assert project.seal
        tools = os.path.dirname(project.seal.python)
        os.environ["PATH"] = os.pathsep.join([tools, *os.get_exec_path()])
    started = time.monotonic()
    ran = first_run.run(job, project, stdin)
    is_slow = time.monotonic() - started > QUICK_SECONDS
    subject = ran.subject()
    if isinstance(subject, Suite):  # the page shows each test's outcome, where that is cheap
        subject.screens = is_slow and not contents
    return subject


def _lay_out(folder: str, contents: Mapping[str, bytes]) -> None:
    shutil.rmtree(folder, ignore_errors=True)  # from a journal that was since deleted
    for path, content in contents.items():
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "xb") as file:
            file.write(content)
    os.chdir(folder)
    # The search asks git for recent changes, and git would obey files that pose as a repository.
    os.environ["GIT_DIR"] = os.devnull


if __name__ == "__main__":
    main()
