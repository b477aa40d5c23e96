"""Find the user's Python, and start a run under the probe."""

import contextlib
import os
from collections.abc import Collection, Iterator

from reknit.languages import launching
from reknit.languages.launching import PROBE, Run, first_program, on_path
from reknit.project import Project
from reknit.records.job import Job, Origin, UsageError
from reknit.running.process import ALARM

__all__ = ["PROBE", "Launcher", "describe", "interpreter"]


def interpreter(job: Job, project: Project) -> str:
    """`--python`, else the active or the project's environment, else the one on PATH."""
    if named := job.settings.python:
        found = first_program([f"{named}/bin/python", named] if os.sep in named else on_path(named))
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
    found = first_program(
        [f"{home}/bin/python" for home in homes if home] + on_path("python3", "python")
    )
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


class Launcher(launching.Launcher):
    reads_errors = False

    def __init__(self, language: str, job: Job, project: Project, seed: int) -> None:
        super().__init__(language, job, project, seed)
        self.executable = interpreter(job, project)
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
        with launching.report_file(ascii(orders)) as descriptor:
            boot = os.path.join(PROBE, "boot.py")
            yield Run([self.executable, boot, str(descriptor), *self.job.words], descriptor)
