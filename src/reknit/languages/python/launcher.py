"""Find the user's Python, and start a run under the probe."""

import contextlib
import fcntl
import os
from collections.abc import Collection, Iterator

from reknit import probe
from reknit.project import Project
from reknit.records.job import Job, Origin, UsageError
from reknit.running.process import ALARM

PROBE = os.path.dirname(probe.__file__)
MAX_REPORT = 16 << 20
REPORT_DESCRIPTOR = 64  # or above, so that the program's own files get their usual numbers


def interpreter(job: Job, project: Project) -> str:
    """`--python`, else the active or the project's environment, else the one on PATH."""
    if named := job.settings.python:
        found = _first([f"{named}/bin/python", named] if os.sep in named else _on_path(named))
        if not found:
            origin = job.settings.origins.get("python", Origin("the recorded run")).name
            raise UsageError(f"{origin}: python must be a program that exists, not {named!r}")
        return found
    # conda activates its base environment in every shell, which is no choice of the user's.
    conda = (
        os.environ.get("CONDA_PREFIX") if os.environ.get("CONDA_DEFAULT_ENV") != "base" else None
    )
    local = [f"{folder}/{name}" for folder in (project.root, job.cwd) for name in (".venv", "venv")]
    homes = [os.environ.get("VIRTUAL_ENV"), conda, *local]
    found = _first([f"{home}/bin/python" for home in homes if home] + _on_path("python3", "python"))
    if not found:
        raise UsageError("there is no python on PATH; name one with --python")
    return found


def describe(job: Job, project: Project) -> dict[str, object]:
    """What the probe would say of the user's Python, for a failure in which none took part."""
    import ast
    import subprocess

    facts = "sys.executable, sys.version_info[:3], sys.path[1:], [sys.prefix, sys.base_prefix]"
    code = f"import sys; print(ascii([{facts}]))"
    answer = subprocess.run(
        [interpreter(job, project), "-c", code], capture_output=True, text=True, check=True
    )
    executable, version, path, homes = ast.literal_eval(answer.stdout.splitlines()[-1])
    return {
        "executable": executable,
        "version": version,
        "search_path": [job.cwd, *path],
        "homes": homes,
        "loaded": [],
    }


def _on_path(*names: str) -> list[str]:
    return [os.path.join(folder, name) for folder in os.get_exec_path() for name in names]


def _first(paths: list[str]) -> str | None:
    found = (path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK))
    return next(map(os.path.abspath, found), None)


class Run:
    """A command line, and the file in which that run will describe itself."""

    def __init__(self, command: list[str], descriptor: int) -> None:
        self.command = command
        self.descriptor = descriptor

    def report(self) -> bytes:
        size = min(os.fstat(self.descriptor).st_size, MAX_REPORT)
        return os.pread(self.descriptor, size, 0).partition(b"\n")[2]


class Launcher:
    def __init__(self, job: Job, executable: str, seed: int) -> None:
        self.job = job
        self.executable = executable
        self.seed = seed
        # With these fixed, a replay sees sets in the same order. The probe unsets them again.
        wanted = {"PYTHONHASHSEED": str(seed % (2**32 - 1) + 1)}
        self._added = {name: value for name, value in wanted.items() if name not in os.environ}
        self.environment = {**os.environ, **self._added}

    @contextlib.contextmanager
    def prepared(
        self,
        typed: bytes | None = None,
        watch: Collection[tuple[str, int]] | None = None,
        suspects: Collection[str] = (),
    ) -> Iterator[Run]:
        """`typed` is for a run at a terminal, and the rest for a trial."""
        orders = {
            "unset": list(self._added),
            "seed": self.seed,
            "typed": typed,
            "trial": watch is not None,
            "watch": list(watch or ()),
            "suspects": list(suspects),
            "alarm": int(ALARM) if watch is not None or self.job.settings.timeout else 0,
            "editable": list(self.job.settings.editable),
        }
        descriptor = _unnamed_file()
        try:
            os.write(descriptor, ascii(orders).encode() + b"\n")
            boot = os.path.join(PROBE, "boot.py")
            yield Run([self.executable, boot, str(descriptor), *self.job.words], descriptor)
        finally:
            os.close(descriptor)


def _unnamed_file() -> int:
    import tempfile

    with tempfile.TemporaryFile() as file:
        fcntl.fcntl(file, fcntl.F_SETFL, os.O_APPEND)
        return fcntl.fcntl(file, fcntl.F_DUPFD, REPORT_DESCRIPTOR)
