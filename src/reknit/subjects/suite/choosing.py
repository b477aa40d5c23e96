"""Which language a test command tests."""

import os
import re
from collections.abc import Sequence

from reknit.project import Project
from reknit.records.job import Job
from reknit.subjects import surroundings
from reknit.subjects.suite.results import Results
from reknit.subjects.suite.runs import Runs

PROGRAMS = {
    "python": r"python[\d.]*|pytest|mypy|ruff|ty|pyright|flake8|pylint|tox|nox",
    "javascript": r"node|np[mx]|pnpm|yarn|jest|vitest|mocha|tsx|tsc|ts-node|eslint",
    "ruby": r"ruby|rake|rspec|bundle|rails|rubocop",
    "go": r"go|gotestsum",
    "bash": r"bats|shellcheck",
}


def runs_for(job: Job, project: Project, first: Results, junit: Sequence[str]) -> Runs:
    if not (first.runners or first.errors) or first.language != "python":
        words = re.findall(r"[^\s;&|()'\"]+", job.test_line)
        named = {os.path.realpath(os.path.join(job.cwd, word)) for word in words[:2]}
        sources = surroundings.sources_in(project.root)
        first.language = _language(words, sources, project, named)
        if first.language != "python":
            from reknit.subjects.suite.dialect_runs import DialectRuns

            return DialectRuns(job, project, first, junit, sources, named)
    from reknit.subjects.suite.python_runs import PythonRuns

    return PythonRuns(job, project, first, junit)


def _language(
    words: list[str], sources: dict[str, list[str]], project: Project, named: set[str]
) -> str:
    """That of the first program which has one, else that of most of the project's source."""
    counts = {"python": 0} | {
        name: sum(project.may_edit(path) and path not in named for path in paths)
        for name, paths in sources.items()
    }
    for word in map(os.path.basename, words):
        for name, pattern in PROGRAMS.items():
            if re.fullmatch(pattern, word):
                is_typed = name == "javascript" and counts.get("typescript", 0) > counts.get(
                    name, 0
                )
                return "typescript" if is_typed else name
    return max(counts, key=counts.__getitem__)
