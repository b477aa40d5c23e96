"""A Dialect, as a Language."""

import contextlib
import os
import re
import subprocess
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from reknit import diffs
from reknit.case import Case
from reknit.languages.shared import masking, triage, units
from reknit.languages.shared.dialect import Dialect, Finding
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import first_line
from reknit.languages.shared.witness import Witness
from reknit.proposers.rules import folders
from reknit.records.evidence import Failure, Footprint
from reknit.records.repair import Patch, Reading, Unit
from reknit.seams import CheckError, Line, Mutator
from reknit.seams.sandbox import SandboxError
from reknit.subjects import surroundings
from reknit.workspace import UNCHANGED, Workspace

CHECK_SECONDS = 300


class Shared:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.name, self.defining = dialect.name, dialect.defining
        self.encoding = dialect.encoding
        self._findings: dict[object, list[Finding]] = {}

    def witness(self, workspace: Workspace) -> Witness:
        return Witness(self.dialect, workspace)

    def triage(self, case: Case) -> str | None:
        return triage.advice(Scene(case, self.dialect))

    def syntax_error(self, case: Case, path: str, text: str) -> str | None:
        command = self.dialect.syntax_command(path, text)
        if not command:
            before, after = (self.dialect.tree(path, each).root for each in (case.text(path), text))
            return "it is not well formed" if after.has_error and not before.has_error else None
        # From the root, and with no variables, so that no setting of the project's loads its code.
        said = subprocess.run(
            command, input=text.encode(), cwd="/", env={"LANG": "C.UTF-8"}, capture_output=True
        )
        old = case.text(path)
        if said.returncode and text != old and self.syntax_error(case, path, old):
            return None  # Bash runs a script up to its syntax error, which is then a later fault
        errors = said.stderr.decode(errors="replace").strip()
        telling = re.search(r"(?i).*(error|expected).*", errors)
        return (telling[0].strip() if telling else errors)[:200] if said.returncode else None

    def is_executable(self, case: Case, path: str, text: str, line: int) -> bool:
        statement = self.dialect.tree(path, text).statement_at(line)
        return bool(statement and first_line(statement) == line)

    def has_output(self, case: Case) -> bool:
        frame = case.failure.frame
        return bool(frame and self.dialect.printing.search(case.text(frame.path)))

    def masking(self, case: Case, patch: Patch) -> str | None:
        return next(masking.objections(Scene(case, self.dialect), patch), None)

    def new_errors(self, case: Case, patch: Patch, ran: Collection[Line]) -> list[str]:
        if case.failure.is_unparsed:
            return []
        was, now = {}, {}
        for path, text in patch.texts.items():
            was[path], now[path] = self.dialect.to_check(path, case.workspace.text(path), text)
        after = self._checked(case, Patch(now))
        before = self._checked(case, Patch(was)) if after else []
        if any(each.is_final for each in before):
            return [each.message for each in after if _is_of_patch(each, case, patch)]
        old, new = (Counter((each.file, each.message) for each in side) for side in (before, after))
        return [message for _, message in new - old]

    def _checked(self, case: Case, patch: Patch) -> list[Finding]:
        """In the sandbox: a project's checker is its own code, and needs the files in place."""
        job, project = self.dialect.job, case.workspace.project

        def confine(command: Sequence[str]) -> str:
            runtime = case.failure.runtime
            enclosure = surroundings.enclosure(job, project, os.environ, runtime, Footprint(), ())
            session = surroundings.session(job, project, enclosure)
            with contextlib.closing(session), open(os.devnull) as stdin:
                files = case.workspace.encoded(patch)
                run = session.run(command, files, stdin.fileno(), [], CHECK_SECONDS)
            if run.ending.timed_out or run.exceeded:
                raise CheckError("the static check did not finish")
            return run.output.decode(errors="replace") + run.errors

        if (key := patch.key) not in self._findings:
            try:
                self._findings[key] = self.dialect.findings(sorted(patch.texts), confine)
            except SandboxError:  # then nothing is applied anyway
                return []
        return self._findings[key]

    def latent(self, case: Case) -> Iterator[Failure]:
        return iter(())

    def readings(self, case: Case) -> Iterator[Reading]:
        if case.failure.frame:
            for folder in ("shared", type(self.dialect).__module__.split(".")[-2]):
                yield from folders.readings(folder, Scene(case, self.dialect))

    def mutator(self, case: Case) -> Mutator:
        from reknit.proposers.search import shared  # only tests call for a search

        return shared.Mutator(Scene(case, self.dialect))

    def units(self, case: Case) -> list[Unit]:
        return units.of(Scene(case, self.dialect))

    def hints(self, case: Case) -> list[str]:
        return self.dialect.hints(Scene(case, self.dialect))

    def merge(self, case: Case, unit: Unit, code: str) -> str:
        return units.merged(Scene(case, self.dialect), unit, code)


def _is_of_patch(finding: Finding, case: Case, patch: Patch) -> bool:
    """With no earlier ones to compare, one is new if it names what the patch put on its line."""
    for path in (path for path in patch.texts if os.path.basename(path) == finding.file):
        old, new = (diffs.lines(case.workspace.text(path, each)) for each in (UNCHANGED, patch))
        for hunk in (each for each in diffs.hunks(old, new) if finding.line - 1 in each.new):
            was = "".join(old[at] for at in hunk.old)
            if _words(finding.message) & (_words(new[finding.line - 1]) - _words(was)):
                return True
    return False


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
