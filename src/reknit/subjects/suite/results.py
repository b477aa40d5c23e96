"""What one run of a test command showed: from the probe, else from JUnit XML or the output."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any
from xml.etree import ElementTree

from reknit.languages.python import report
from reknit.project import Project
from reknit.records.evidence import WHOLE_COMMAND, Error, Failure
from reknit.records.job import Ending

WORST_FIRST = ("failed", "skipped", "passed")
TEST_IN_FILE = r"::\w+(::|\[|$)"  # not a doctest's `file.py::module.function`: that file is source
LOCATED = re.compile(
    r"^\W*(?:(?P<before>\w.*)\n *--> )?"
    r"(?P<path>[^\s:\"']+\.py):(?P<line>\d+)(?::\d+)?:? *(?P<after>.*)$",
    re.MULTILINE,
)


@dataclass
class Results:
    ending: Ending
    outcomes: dict[str, str] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    uncollected: list[str] = field(default_factory=list)  # files, and a checker's findings
    errors: list[tuple[str, dict[str, Any], list[str]]] = field(default_factory=list)
    runtime: dict[str, Any] = field(default_factory=dict)
    runners: int = 0
    finished: int = 0
    is_checker: bool = False
    last_words: str = ""

    @classmethod
    def of(cls, probed: bytes, ending: Ending) -> "Results":
        results = cls(ending)
        for kind, content in report.entries(probed):
            if kind == "test":
                results.note(*content)
            elif kind == "uncollected":
                results.uncollected.append(content)
            elif kind == "error":
                results.errors.append(content)
            elif kind == "runtime":
                loaded = dict.fromkeys([*results.runtime.get("loaded", ()), *content["loaded"]])
                results.runtime = content | {"loaded": list(loaded)}
            results.runners += kind == "started"
            results.finished += kind == "ended"
        return results

    def note(self, test: str, outcome: str, seconds: float) -> None:
        """A test is reported in parts, such as its set-up and its subtests. The worst counts."""
        if outcome in WORST_FIRST:
            self.outcomes[test] = min(
                outcome, self.outcomes.get(test, "passed"), key=WORST_FIRST.index
            )
            self.seconds[test] = self.seconds.get(test, 0) + seconds

    def read_junit(self, document: bytes) -> None:
        try:
            cases = list(ElementTree.fromstring(document).iter("testcase"))
        except ElementTree.ParseError:
            return
        for case in cases:
            tags = {child.tag for child in case}
            outcome = (
                "failed"
                if tags & {"failure", "error"}
                else "skipped"
                if "skipped" in tags
                else "passed"
            )
            self.note(f"{case.get('classname', '')}.{case.get('name', '')}".lstrip("."), outcome, 0)

    def read_output(self, output: str, cwd: str) -> None:
        """For a command that the probe does not know: the places that its output names."""
        output = re.sub(r"\x1b\[[\d;]*m", "", output)
        self.last_words = (output.strip().splitlines() or [""])[-1][:300]
        if self.runners or self.errors or not self.ending.status:
            return
        seen: Counter[str] = Counter()
        for found in LOCATED.finditer(output):
            path, message = os.path.join(cwd, found["path"]), found["before"] or found["after"]
            if os.path.isfile(path) and not message.startswith("note:"):
                # Named without its line, which an edit above would move.
                name = f"{found['path']}: {message}"
                seen[name] += 1
                frame = {"path": path, "line": int(found["line"]), "function": ""}
                self.errors.append(
                    (name, {"type": "Finding", "message": message, "frames": [frame]}, [])
                )
                self.uncollected += [name + " " * (seen[name] - 1)] * (not self.outcomes)
        self.is_checker = bool(self.uncollected)

    def having(self, outcome: str) -> list[str]:
        return [test for test, each in self.outcomes.items() if each == outcome]

    @property
    def failing(self) -> list[str]:
        return list(dict.fromkeys([*self.uncollected, *self.having("failed")]))

    def test_files(self, project: Project, cwd: str) -> frozenset[str]:
        """Those that a test's name gives, and those from which a failing assertion was called."""
        named = {test.partition("::")[0] for test in self.outcomes if re.search(TEST_IN_FILE, test)}
        paths = {
            os.path.realpath(os.path.join(folder, name))
            for name in named
            for folder in (cwd, project.root)
        }
        for test, error, _ in self.errors:
            stack = [
                os.path.realpath(frame["path"])
                for frame in error["frames"]
                if os.path.isfile(frame["path"])
            ]
            if test in self.outcomes or (not test and error["type"] == "AssertionError"):
                paths.update([path for path in stack if project.owns(path)][:1])
        return frozenset(paths)

    def failure(self, project: Project, cwd: str, ignoring: list[str]) -> Failure | None:
        """Of several causes, the one to mend first: a crash, then a wrong answer, then the rest."""
        ending = self.ending
        if not ending.status and not ending.timed_out:
            return None
        tests = tuple(test for test in self.failing if test not in ignoring) or (WHOLE_COMMAND,)
        failures = []
        for test, error, compared in self.errors:
            if test not in ignoring:
                found = report.failure(
                    {"error": error, "runtime": self.runtime}, ending, project, cwd
                )
                first = tuple(dict.fromkeys((test, *tests))) if test in tests else tests
                failures += [replace(found, tests=first, compared=tuple(compared))] if found else []
        if failures:
            return min(failures, key=_difficulty)
        plain = report.failure({"runtime": self.runtime}, ending, project, cwd)
        assert plain
        if plain.kind == "exit" and self.outcomes and tests != (WHOLE_COMMAND,):
            return replace(plain, kind="crash", error=Error("Failed", tests[0]), tests=tests)
        said = Error("Failed", self.last_words or f"exit status {ending.status}")
        return replace(plain, error=said if plain.kind == "exit" else plain.error, tests=tests)


def _difficulty(failure: Failure) -> int:
    if failure.error.is_a("OSError", "ModuleNotFoundError") or (
        failure.error.frames[-1:] and failure.error.frames[-1].module == "os"
    ):
        return 2
    return failure.error.is_a("AssertionError", "Failed")
