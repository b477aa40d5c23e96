"""What one language adds to the logic that they share."""

from __future__ import annotations

import functools
import os
import re
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from reknit.languages import launching
from reknit.languages.shared.code import Code
from reknit.languages.shared.tree import Grammar, Tree, tree_of
from reknit.project import Project
from reknit.records.job import Ending, Job
from reknit.records.repair import Edit

if TYPE_CHECKING:
    from reknit.languages.shared.scene import Scene

# An error as the probes describe one: see `Error` for the fields.
Described = dict[str, Any]
Entries = list[tuple[str, Any]]
# Runs a command in the sandbox, with the patch in place, and gives what it printed.
Confine = Callable[[Sequence[str]], str]

ASKING_SECONDS = 30


class Finding(NamedTuple):
    """What a static check says."""

    file: str  # its name alone
    line: int
    message: str
    is_final: bool  # the check could not go on from it, so other findings are unknown


def findings_in(said: str, form: re.Pattern[str], final: str) -> list[Finding]:
    """`form` has a `path`, a `line` and a `message`. `final` is a pattern too."""
    found = []
    for each in form.finditer(said):
        file, is_final = os.path.basename(each["path"]), bool(re.search(final, each[0]))
        found.append(Finding(file, int(each["line"]), each["message"], is_final))
    return found


def frame_at(path: str, line: int | str, function: str = "") -> Described:
    return {"path": path, "line": int(line), "function": function}


class Dialect:
    title: str
    programs: tuple[str, ...]
    install: str  # how to get the runtime
    defining: str  # the word that starts a function
    place: re.Pattern[str]  # a line of a stack trace, with `path`, `line` and `function`
    printing: re.Pattern[str]
    causes: Mapping[str, str] = {}  # what usually lies behind a message, by its pattern
    nonsense: re.Pattern[str] | None = None  # what a bad value prints as, where it raises nothing

    def __init__(self, name: str, job: Job, project: Project) -> None:
        self.name, self.job, self.project = name, job, project
        self.executable = launching.first_program(launching.on_path(*self.programs)) or ""

    # Source

    def grammar(self, path: str) -> Grammar:
        raise NotImplementedError

    def tree(self, path: str, text: str) -> Tree:
        return tree_of(self.grammar(path), path, text)

    def encoding(self, source: bytes) -> str:
        return "utf-8-sig"

    def entry_files(self) -> list[str]:
        return [os.path.realpath(os.path.join(self.job.cwd, self.job.target))]

    def imported(self, path: str, name: str) -> list[str]:
        """The files that an import may mean. Those that do not exist are passed over."""
        raise NotImplementedError

    def effects(self, tree: Tree, libraries: list[str]) -> Iterator[str]:
        """All in a file that is not known to be harmless to do twice, as in "may have ..."."""
        raise NotImplementedError

    # Runs

    @functools.cached_property
    def runtime(self) -> dict[str, Any]:
        """The fields of a Runtime."""
        return self.describe() if self.executable else {}

    def describe(self) -> dict[str, Any]:
        raise NotImplementedError

    def ask(self, *arguments: str) -> list[str]:
        """The runtime's answer, by lines. A version manager picks by the folder that asks."""
        return subprocess.run(
            [self.executable, *arguments],
            cwd="/" if self.project.seal else self.job.cwd,
            env=os.environ | {"GOPROXY": "off"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=ASKING_SECONDS,
        ).stdout.splitlines()

    def error(self, report: bytes, errors: str, ending: Ending) -> Described | None:
        """Why a script failed, from its probe's report and the end of its stderr."""
        raise NotImplementedError

    def frames(self, stack: str) -> list[Described]:
        """Outermost first."""
        return [
            frame_at(at["path"], at["line"], at["function"] or "")
            for at in self.place.finditer(stack)
        ][::-1]

    def origin(self, error: Described, roots: Iterator[Code]) -> list[Described]:
        """The frames of an error that came with no stack, as far as the source shows them."""
        return []

    def marker(self, path: str, number: int) -> str | None:
        """A statement that reports its number; None where the probe sees lines by itself."""
        raise NotImplementedError

    def marking(self, tree: Tree) -> list[Edit]:
        """What else a file with markers needs. It must not move a line."""
        return []

    def lines_run(self, report: bytes) -> set[tuple[str, int]]:
        """Where there are no markers."""
        return set()

    # Tests

    def test_variables(self) -> list[str]:
        """Settings by which a test command in the sandbox reports each test."""
        raise NotImplementedError

    def selection(self, tests: Sequence[str]) -> str:
        """The value of `REKNIT_ONLY`, by which the probe has a runner pass over other tests."""
        return "\n".join(tests)

    def test_entries(self, entries: Entries, folder: str, output: str) -> Entries:
        """The report's entries, with what the runner left in the folder or printed."""
        return entries

    # Judgement

    def advice(self, scene: Scene) -> str | None:
        """The user's next step, if the failure is no fault of the code."""
        return None

    def syntax_command(self, path: str, text: str) -> list[str] | None:
        """One that reads source on stdin, runs none of it, and fails if it does not parse."""
        return None

    def to_check(self, path: str, before: str, after: str) -> tuple[str, str]:
        """As much of a file, before and after a patch, as the static check needs to compare."""
        return before, after

    def findings(self, paths: list[str], confine: Confine) -> list[Finding]:
        """Of the project's static check."""
        return []

    def hints(self, scene: Scene) -> list[str]:
        """For a model."""
        return [hint for pattern, hint in self.causes.items() if scene.matching(pattern)][:1]
