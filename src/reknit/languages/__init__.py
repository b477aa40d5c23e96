"""The languages, a folder each. Its `launcher` is all that a healthy run imports."""

import importlib
import os
import re

from reknit.languages.launching import Launcher, shebang
from reknit.project import Project
from reknit.records.job import Job, UsageError

SUFFIXES = {
    ".py": "python",
    **dict.fromkeys((".js", ".mjs", ".cjs", ".jsx"), "javascript"),
    **dict.fromkeys((".ts", ".mts", ".cts", ".tsx"), "typescript"),
    **dict.fromkeys((".sh", ".bash"), "bash"),
    ".rb": "ruby",
    ".go": "go",
}
INTERPRETERS = {
    "python": r"python[\d.]*t?|pypy3?|uv",
    "javascript": r"node(js)?",
    "typescript": r"tsx|ts-node(-\w+)?",
    "bash": r"(ba|da)?sh",
    "ruby": r"ruby[\d.]*",
}


def of_file(path: str) -> str | None:
    """By its suffix, else by its `#!` line."""
    if name := SUFFIXES.get(os.path.splitext(path)[1].lower()):
        return name
    programs = [os.path.basename(word) for word in shebang(path)]
    for name, pattern in INTERPRETERS.items():
        if any(re.fullmatch(pattern, program) for program in programs):
            return name
    return None


def of_script(job: Job) -> str:
    path = os.path.join(job.cwd, job.target)
    if job.kind != "script":
        return "python"
    if os.path.isdir(path):
        names = os.listdir(path)
        is_go = "__main__.py" not in names and any(name.endswith(".go") for name in names)
        return "go" if is_go else "python"
    name = of_file(path)
    if not name and (words := shebang(path)):
        known = "Python, JavaScript, TypeScript, Bash, Ruby and Go"
        raise UsageError(f"{job.target} is a script for {' '.join(words)}; Reknit runs {known}")
    return name or "python"


def folder(name: str) -> str:
    return "javascript" if name == "typescript" else name


def launcher(job: Job, project: Project, seed: int) -> Launcher:
    name = of_script(job)
    module = importlib.import_module(f"reknit.languages.{folder(name)}.launcher")
    made: Launcher = module.Launcher(name, job, project, seed)
    return made
