"""Bash, as a Dialect."""

import os
import re
import shutil
from collections.abc import Iterator
from typing import Any

import tree_sitter_bash

from reknit.languages.bash import effects, excerpt, failures, hints, launcher, triage
from reknit.languages.bash.steps import Steps
from reknit.languages.shared import dialect
from reknit.languages.shared.dialect import Confine, Described, Entries, Finding, findings_in
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Grammar, Tree
from reknit.records.job import Ending

BASH = Grammar(tree_sitter_bash.language, os.path.join(os.path.dirname(__file__), "syntax.scm"))
FINDING = re.compile(r"(?m)^(?P<path>.*?):(?P<line>\d+):\d+: (?P<message>.*)")


class Dialect(dialect.Dialect):
    title = "Bash"
    programs = ("bash",)
    install = "install it, as with `sudo apt install bash`"
    defining = "function"
    causes = hints.CAUSES
    place = failures.COMPLAINT
    printing = re.compile(r"\b(echo|printf)\b(?!.*>)")

    def grammar(self, path: str) -> Grammar:
        return BASH

    def imported(self, path: str, name: str) -> list[str]:
        # What stands before the last expansion is nearly always the script's own folder.
        rest = re.sub(r'.*(?:\$\w+|[)}])"?/', "", name).strip("\"'")
        return [os.path.join(folder, rest) for folder in (os.path.dirname(path), self.job.cwd)]

    def effects(self, tree: Tree, libraries: list[str]) -> Iterator[str]:
        return effects.of(tree, libraries)

    def describe(self) -> dict[str, Any]:
        prefix = os.path.dirname(os.path.dirname(os.path.realpath(self.executable)))
        return {"executable": self.executable, "homes": [prefix]}

    def error(self, report: bytes, errors: str, ending: Ending) -> Described | None:
        return failures.of_script(Steps(report, self.job), errors, ending)

    def marker(self, path: str, number: int) -> None:
        return None

    def lines_run(self, report: bytes) -> set[tuple[str, int]]:
        return Steps(report, self.job).lines

    def test_variables(self) -> list[str]:
        return launcher.hooked()

    def test_entries(self, entries: Entries, folder: str, output: str) -> Entries:
        return failures.of_tests(output)

    def advice(self, scene: Scene) -> str | None:
        return triage.advice(scene)

    def syntax_command(self, path: str, text: str) -> list[str]:
        return [self.executable, "-n", "-O", "extglob"]

    def to_check(self, path: str, before: str, after: str) -> tuple[str, str]:
        return excerpt.of(self.tree(path, before), self.tree(path, after))

    def findings(self, paths: list[str], confine: Confine) -> list[Finding]:
        if not (shellcheck := shutil.which("shellcheck")):
            return []
        options = ["--format=gcc", "--severity=warning", "--shell=bash"]
        said = confine([os.path.realpath(shellcheck), *options, *paths])
        return findings_in(said, FINDING, "SC1072")
