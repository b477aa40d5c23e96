"""Run a test command with the probe listening in each of its Python processes."""

import os
import re
import shlex
import shutil
import tempfile
import time

from reknit.languages.launching import MAX_REPORT, PROBE
from reknit.records.job import Job
from reknit.running import process
from reknit.subjects.real_run import Outcome

SITE = os.path.join(PROBE, "site")


class Command:
    """One run of the command. The probe takes its orders from `folder`, and reports there."""

    def __init__(self, job: Job, folder: str, **orders: object) -> None:
        self.folder = tempfile.mkdtemp(dir=folder)
        alarm = int(process.ALARM) if job.settings.timeout else 0
        with open(os.path.join(self.folder, "orders"), "w") as file:
            file.write(ascii({"alarm": alarm, "editable": list(job.settings.editable), **orders}))
        open(os.path.join(self.folder, "report"), "w").close()
        path = os.pathsep.join(filter(None, (SITE, os.environ.get("PYTHONPATH"))))
        # A command such as `PYTHONPATH=$PYTHONPATH:src pytest` must get the user's own value,
        # and must not shut the probe out.
        line = re.sub(r"(\$\{?)PYTHONPATH\b", r"\1REKNIT_PLAIN_PATH", job.target)
        line = re.sub(r"\bPYTHONPATH=", lambda start: f"{start[0]}{shlex.quote(SITE)}:", line)
        # Signals must reach the runner, and the alarm must not end a shell that waits for it.
        simple = re.fullmatch(r"([\w./-]+)( [^;&|()<>\n]*)?", line)
        is_program = simple and ("/" in simple[1] or shutil.which(simple[1]))  # and no builtin
        line = f"exec {line}" if is_program else f"trap : XCPU; {line}"
        variables = [f"REKNIT_PROBE={self.folder}", f"PYTHONPATH={path}"]
        variables.append(f"REKNIT_PLAIN_PATH={os.environ.get('PYTHONPATH', '')}")
        self.words = ["/usr/bin/env", *variables, "/bin/sh", "-c", line]

    def report(self) -> bytes:
        with open(os.path.join(self.folder, "report"), "rb") as file:
            return file.read(16 * MAX_REPORT)


def run(job: Job) -> Outcome:
    started = time.time()
    with tempfile.TemporaryDirectory(prefix="reknit-") as folder:
        command = Command(job, folder)
        streams = (None, None, None)
        ending = process.run(command.words, job.cwd, os.environ, streams, job.settings.timeout)
        return Outcome(ending, command.report(), started)
