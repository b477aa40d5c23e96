"""Runs of code that is not trusted: the first one and the rerun are in the sandbox too."""

import contextlib
import importlib.util
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from reknit import folders
from reknit.languages import launching, loading
from reknit.languages.go import launcher as go
from reknit.languages.python import launcher as python
from reknit.project import Project, Seal
from reknit.records.job import Digest, Job, ReknitError
from reknit.seams.sandbox import Confined, Enclosure
from reknit.subjects import surroundings
from reknit.subjects.real_run import Outcome, Program
from reknit.subjects.suite.command import Command

LONGEST_SECONDS = 3600


def sealed(job: Job, project: Project, own_root: str) -> Project:
    """The project, with nothing around it but the runtimes of its languages.

    If it is the user's own, it also has their packages. If not, their own is hidden.
    """
    runtime: Any = python.describe(job, project)
    project = project._replace(seal=Seal(runtime["executable"], ()))
    coverage = importlib.util.find_spec("coverage")
    assert coverage and coverage.origin
    places = [launching.PROBE, os.path.dirname(coverage.origin), runtime["executable"]]
    places += runtime["homes"] + [each for each in runtime["search_path"] if "-packages" in each]
    places += _other_runtimes(job, project, with_packages=project.root == own_root)
    # A prefix such as ~/.local holds much else.
    visible = [path for path in places if not folders.inside(folders.state(), path)]
    hidden = (os.path.realpath(folders.state()), *[own_root] * (project.root != own_root))
    return project._replace(seal=Seal(runtime["executable"], surroundings.narrow(visible), hidden))


def _other_runtimes(job: Job, project: Project, with_packages: bool) -> Iterator[str]:
    for name in surroundings.sources_in(project.root).keys() - {"python"}:
        dialect = loading.shared(name, job, project).dialect
        if runtime := dialect.runtime:
            yield from (dialect.executable, runtime["executable"], *runtime["homes"])
            yield from runtime.get("search_path", ()) if with_packages else ()
    yield from filter(None, [shutil.which("tsx")])


class SealedProgram(Program):
    def run(self, skipping: Digest | None = None) -> Outcome:
        started = time.time()
        enclosure = _enclosure(self.job, self.project, self.launcher.environment)
        with self.launcher.prepared() as run, self.stdin.for_trial() as stdin:
            result = _run(self.job, self.project, enclosure, run.command, stdin, [run.descriptor])
            self.stdout.errors = result.errors.encode()
            return Outcome(result.ending, run.report(), started)


def run_tests(job: Job, project: Project) -> Outcome:
    started = time.time()
    enclosure = _enclosure(job, project, os.environ)
    scratch = tempfile.TemporaryDirectory(prefix="reknit-", dir=enclosure.shared)
    with scratch as folder, open(os.devnull) as stdin:
        command = Command(job, folder)
        enclosure = replace(enclosure, shared=enclosure.shared or folder)
        result = _run(job, project, enclosure, command.words, stdin.fileno(), [])
        return Outcome(result.ending, command.report(), started)


def _enclosure(job: Job, project: Project, environment: Mapping[str, str]) -> Enclosure:
    """The seal decides what it shows. Go also needs its build cache, or each run is a cold one."""
    if "go" not in surroundings.sources_in(project.root) or not shutil.which("go"):
        return Enclosure(job.cwd, environment, (), ())
    variables = dict(each.split("=", 1) for each in go.confined(project))
    cache = folders.build_cache(is_sealed=True)
    return Enclosure(job.cwd, {**environment, **variables}, (), (), shared=cache)


def _run(
    job: Job,
    project: Project,
    enclosure: Enclosure,
    command: Sequence[str],
    stdin: int,
    keep: Sequence[int],
) -> Confined:
    assert project.seal
    with contextlib.closing(surroundings.session(job, project, enclosure)) as session:
        run = session.run(command, {}, stdin, keep, job.settings.timeout or LONGEST_SECONDS)
    sys.stdout.buffer.write(run.output + run.errors.encode())
    sys.stdout.flush()
    if run.exceeded:
        raise ReknitError(f"the run used {run.exceeded}")
    return run
