"""What one run of a test command showed: from the probe, else from JUnit XML or the output."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any
from xml.etree import ElementTree

from reknit import files
from reknit.languages import report
from reknit.project import Project
from reknit.records.evidence import WHOLE_COMMAND, Error, Failure
from reknit.records.job import Ending
from reknit.records.repair import TestOutcome

MAX_COMPARED = 200
MAX_FINDINGS = 1000
WORST_FIRST = ("failed", "skipped", "passed")
TEST_TOOLS = re.compile(rb"(?m)^(?:import|from) (?:pytest|unittest|factory|django\.test)\b")
TEST_SUPPORT = re.compile(
    r"(^|/)((\w+_)?(fixture|snapshot|mock|fake)s|test_?(data|utils?|helpers?|support))(/|\.py$)"
    r"|(^|/)(\w+_tests?|tests?_\w+|testsuite|e2e)/"
)
LOCATED = re.compile(
    r"^[^\w\n]*+(?:(?P<before>\w.*)\n *--> )?"
    r"(?P<path>[^\s:\"']+\.(?:py|[cm]?[jt]sx?|rb|go|sh))"
    r":(?P<line>\d{1,9})(?::\d+)?:? *(?P<after>.*)$",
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
    supporting: list[str] = field(default_factory=list)
    runners: int = 0
    finished: int = 0
    is_checker: bool = False
    is_judged: bool = False  # its status alone says that the code gives a wrong answer
    is_intruded: bool = False  # the probe had to be brought in past a wrapper
    last_words: str = ""
    language: str = "python"

    @classmethod
    def of(cls, entries: Iterable[tuple[str, Any]], ending: Ending) -> "Results":
        results = cls(ending)
        for kind, content in entries:
            if kind == "test":
                results.note(*content)
            elif kind == "uncollected":
                results.uncollected.append(content)
            elif kind == "supporting":
                results.supporting += content
            elif kind == "error":
                results.errors.append(content)
                if content[1]["type"] == "EndlessLoop":  # its time says nothing of a mended run's
                    results.seconds[content[0]] = 0
            elif kind == "runtime":
                loaded = dict.fromkeys(
                    [*results.runtime.get("loaded", ()), *content.get("loaded", ())]
                )
                # A module from an archive has a path that is no file.
                results.runtime = content | {"loaded": list(filter(os.path.isfile, loaded))}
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
        except (ElementTree.ParseError, LookupError, ValueError):  # the last two: its encoding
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
        if (self.runners and self.failing) or self.errors or not self.ending.status:
            return
        is_tested = bool(self.having("failed"))
        seen: Counter[str] = Counter()
        for found in LOCATED.finditer(output):
            path, message = os.path.join(cwd, found["path"]), found["before"] or found["after"]
            if len(self.errors) == MAX_FINDINGS:
                break
            if os.path.isfile(path) and not message.startswith("note:"):
                # Named without its line, which an edit above would move.
                name = f"{found['path']}: {message}"
                seen[name] += 1
                frame = {"path": path, "line": int(found["line"]), "function": ""}
                kind = "AssertionError" if is_tested else "Finding"
                self.errors.append(
                    (name, {"type": kind, "message": message, "frames": [frame]}, [])
                )
                self.uncollected += [name + " " * (seen[name] - 1)] * (not is_tested)
        self.is_checker = bool(self.uncollected)

    def having(self, outcome: str) -> list[str]:
        return [test for test, each in self.outcomes.items() if each == outcome]

    @property
    def failing(self) -> list[str]:
        return list(dict.fromkeys([*self.uncollected, *self.having("failed")]))

    def compared(self, after: "Results | None") -> tuple[TestOutcome, ...]:
        """Each test here and in a later run. Those that only pass are last, and may be cut."""
        later = after.outcomes if after else {}
        tests = [
            TestOutcome(name, self.outcomes.get(name), later.get(name))
            for name in self.outcomes | later
        ]
        tests.sort(key=lambda test: {test.before, test.after} <= {"passed", None})
        return tuple(tests[:MAX_COMPARED])

    def shortfall(self, before: "Results") -> str | None:
        """Why this run is no progress from an earlier one, though it breaks no test."""
        if self.is_checker and (new := set(self.uncollected) - set(before.uncollected)):
            return f"the check newly finds {min(new).strip()}"
        if self.ending.timed_out:
            return "the tests do not finish"
        if (skipped := self.newly_skipped(before)) or self.ending.status:
            return skipped
        if self.finished < self.runners or self.runners < before.runners:
            return "the test runner stops early"
        # By function, since a parameter's name may differ from run to run.
        ran = [Counter(test.partition("[")[0] for test in each.outcomes) for each in (before, self)]
        if gone := ran[0] - ran[1]:
            return f"{min(gone)} no longer runs as it did"
        if self.failing:
            return f"{self.failing[0]} fails, though the command exits with 0"
        return (
            "no test runs"
            if (self.runners or before.outcomes) and not self.having("passed")
            else None
        )

    def broken_since(self, before: "Results") -> list[str]:
        passed = before.having("passed")
        return [test for test in passed if self.outcomes.get(test, "passed") != "passed"]

    def newly_skipped(self, before: "Results") -> str | None:
        ran = {*before.having("passed"), *before.failing}
        return next(
            (f"{test} is now skipped" for test in self.having("skipped") if test in ran), None
        )

    def test_files(self, project: Project) -> frozenset[str]:
        """Those that the runner names, that use its tools or are named so, or whose check fails."""
        helpers = [
            path
            for path in self.runtime.get("loaded", ())
            if TEST_SUPPORT.search(os.path.relpath(path, project.root))
            or TEST_TOOLS.search(files.read(path) or b"")
        ]
        paths = set(map(os.path.realpath, (*self.supporting, *helpers)))
        for test, error, _ in self.errors:
            stack = [
                os.path.realpath(frame["path"])
                for frame in error.get("frames", ())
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
            best, *rest = sorted(failures, key=_difficulty)
            return replace(best, others=tuple(each for each in rest if not _difficulty(each)))
        plain = report.failure({"runtime": self.runtime}, ending, project, cwd)
        assert plain
        if plain.kind == "exit" and self.outcomes and tests != (WHOLE_COMMAND,):
            return replace(plain, kind="crash", error=Error("Failed", tests[0]), tests=tests)
        words = filter(None, (f"status {ending.status}", self.last_words.strip("= ")))
        said = Error("Exit", ", ".join(words), ("Failed",))
        # A script of tests in the shell has nothing but its status to show a wrong answer by.
        is_judged = self.is_judged or (self.language == "bash" and ending.status < 126)
        if plain.kind == "exit" and is_judged:
            return replace(plain, kind="crash", error=said, tests=tests)
        return replace(plain, error=said if plain.kind == "exit" else plain.error, tests=tests)


def _difficulty(failure: Failure) -> int:
    if failure.error.is_a("OSError", "ModuleNotFoundError") or (
        failure.error.frames[-1:] and failure.error.frames[-1].module == "os"
    ):
        return 2
    return failure.error.is_a("AssertionError", "Failed")
