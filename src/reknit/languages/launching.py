"""What the languages' launchers share."""

import contextlib
import fcntl
import os
from collections.abc import Collection, Iterator
from typing import BinaryIO

from reknit import probe
from reknit.project import Project
from reknit.records.job import Job

PROBE = os.path.dirname(probe.__file__)
MAX_REPORT = 16 << 20
REPORT_DESCRIPTOR = 64  # or above, so that the program's own files get their usual numbers
NOT_INSTALLED = ["/bin/sh", "-c", "exit 127"]


class Run:
    """A command line, and the file in which that run will describe itself."""

    def __init__(self, command: list[str], descriptor: int) -> None:
        self.command = command
        self.descriptor = descriptor

    def report(self) -> bytes:
        """What follows the first line, which is for orders. Of a long one, both ends."""
        size, half = os.fstat(self.descriptor).st_size, MAX_REPORT // 2
        start = os.pread(self.descriptor, min(size, half), 0).partition(b"\n")[2]
        return start + os.pread(self.descriptor, min(size, half), max(half, size - half))


class Launcher:
    """Starts a script under its language's probe."""

    programs: tuple[str, ...] = ()  # the names that its runtime goes by
    reads_errors = True  # whether stderr holds evidence that the probe does not give

    def __init__(self, language: str, job: Job, project: Project, seed: int) -> None:
        self.language, self.job, self.project, self.seed = language, job, project, seed
        self.executable = first_program(on_path(*self.programs)) or ""
        self.environment = dict(os.environ)

    def command(self, is_trial: bool, stack: contextlib.ExitStack) -> list[str]:
        """It may start with variables to set. `stack` is closed once the run has ended."""
        raise NotImplementedError

    @contextlib.contextmanager
    def prepared(
        self,
        typed: bytes | None = None,
        watch: Collection[tuple[str, int]] | None = None,
        suspects: Collection[str] = (),
    ) -> Iterator[Run]:
        """`typed` is for a run at a terminal, and the rest for a trial."""
        with report_file("") as descriptor, contextlib.ExitStack() as stack:
            is_trial = watch is not None
            orders = f"REKNIT_ORDERS={descriptor} {self.seed % 32749 + 1} {'values' * is_trial}"
            words = self.command(is_trial, stack) if self.executable else NOT_INSTALLED
            yield Run(["/usr/bin/env", orders, *words], descriptor)

    @property
    def script(self) -> str:
        return os.path.realpath(os.path.join(self.job.cwd, self.job.target))

    @property
    def words(self) -> list[str]:
        """The script, in a form that is no option, and its arguments."""
        return ["./" * self.job.target.startswith("-") + self.job.target, *self.job.args]


@contextlib.contextmanager
def report_file(orders: str) -> Iterator[int]:
    with _nameless_file() as file:
        fcntl.fcntl(file, fcntl.F_SETFL, os.O_APPEND)
        descriptor = fcntl.fcntl(file, fcntl.F_DUPFD, REPORT_DESCRIPTOR)
    try:
        os.write(descriptor, orders.encode() + b"\n")
        yield descriptor
    finally:
        os.close(descriptor)


def _nameless_file() -> BinaryIO:
    if hasattr(os, "memfd_create"):  # in memory, so that a healthy run needs no room on any disk
        return open(os.memfd_create("reknit"), "r+b")
    import tempfile

    return tempfile.TemporaryFile()


def on_path(*names: str) -> list[str]:
    return [os.path.join(folder, name) for folder in os.get_exec_path() for name in names]


def first_program(paths: list[str]) -> str | None:
    found = (path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK))
    return next(map(os.path.abspath, found), None)


def upwards(folder: str, *names: str) -> list[str]:
    """Those of the names that exist in a folder or above it, nearest first."""
    parents = [folder]
    while (parent := os.path.dirname(parents[-1])) != parents[-1]:
        parents.append(parent)
    paths = (os.path.join(parent, name) for parent in parents for name in names)
    return list(filter(os.path.exists, paths))


def shebang(path: str) -> list[str]:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return []
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        line = file.readline(256)
    return line[2:].split() if line.startswith("#!") else []
