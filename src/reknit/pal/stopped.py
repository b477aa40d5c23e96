"""A program at pal's prompt, as a Subject. Its trials run it again with the same dialogue."""

from collections.abc import Collection
from typing import Any

from reknit import files
from reknit.case import Case
from reknit.languages import report
from reknit.languages.python import static
from reknit.languages.python.language import Python
from reknit.pal.saving import rewritten
from reknit.project import Project
from reknit.records.events import Notice
from reknit.records.evidence import Failure, Runtime, shown
from reknit.records.job import Ending, ReknitError
from reknit.records.repair import Patch, Resumption, Trial
from reknit.seams import Face, Line
from reknit.seams.debugger import Hookup
from reknit.secrets import Masker
from reknit.subjects.real_run import Program
from reknit.subjects.script import Script
from reknit.workspace import UNCHANGED, Workspace

LOOK_AHEAD_SECONDS = 10


class WithOrders(Workspace):
    """Each order's code is a file, for rules and models. An edit to it goes into its string."""

    def __init__(self, project: Project, orders: Collection[str], runtime: Runtime) -> None:
        super().__init__(project, Python().encoding)
        self.orders, self._runtime = orders, runtime
        self.hosts = [path for path in runtime.loaded if path not in orders]

    def host_of(self, order: str) -> str | None:
        code = self.text(order)
        for path in filter(self.project.may_edit, self.hosts):
            if rewritten(self.text(path), code, code, self._runtime):
                return path
        return None

    def in_source(self, patch: Patch) -> Patch:
        texts = {path: text for path, text in patch.texts.items() if path not in self.orders}
        for order in patch.texts.keys() - texts.keys():
            if host := self.host_of(order):
                text, old = texts.get(host) or self.text(host), self.text(order)
                texts[host] = rewritten(text, old, patch.texts[order], self._runtime) or text
        return Patch(texts)

    def encoded(self, patch: Patch) -> dict[str, bytes]:
        return super().encoded(self.in_source(patch))

    def contents(self, patch: Patch, base: Patch) -> dict[str, tuple[bytes, bytes]]:
        return super().contents(self.in_source(patch), self.in_source(base))

    def diff(self, patch: Patch, base: Patch = UNCHANGED) -> str:
        return super().diff(self.in_source(patch), self.in_source(base))


def _new_errors(case: Case, patch: Patch, ran: Collection[Line]) -> list[str]:
    """A checker cannot know the names that an order's code has from its caller."""
    assert isinstance(case.workspace, WithOrders)
    return static.new_errors(case, case.workspace.in_source(patch), ran)


class _Python(Python):
    new_errors = staticmethod(_new_errors)


class Stopped(Script):
    workspace: WithOrders
    has_failed: bool

    @classmethod
    def at(cls, running: Program, file_names: str, evidence: dict[str, Any]) -> "Stopped":
        for path, code in evidence["orders"].items():
            with open(path, "w", encoding="utf-8") as file:
                file.write(code)
        findings = report.parse(evidence["report"].encode())
        findings["runtime"]["loaded"] += evidence["orders"]
        running.stdin.complete(findings["footprint"].pop("typed"))
        job = running.job._replace(args=tuple(evidence["arguments"]))
        project = running.project._replace(
            editable=(*running.project.editable, *evidence["orders"])
        )
        program = Program(job, project, running.launcher.seed, bytes(running.stdin.recorded))
        plan = {
            "file_names": file_names,
            "answers": evidence["answers"],
            "errors": evidence["errors"],
        }
        program.launcher.environment = running.launcher.environment | {"REKNIT_PAL": ascii(plan)}
        subject = cls(program, findings, Ending(1, evidence["seconds"]))
        assert subject.failure
        subject.workspace = WithOrders(project, evidence["orders"], subject.failure.runtime)
        for path in subject.workspace.hosts:
            if files.changed_since(path, evidence["started"]):
                raise ReknitError(f"{shown(path)} has changed since it was loaded; `restart` first")
        subject.language, subject.has_failed = _Python(), evidence["has_failed"]
        return subject

    def failure_in_view(self, face: Face) -> Failure:
        """The one that stopped the program, else the one that it would meet if it went on."""
        if not self.has_failed:
            face.emit(Notice("nothing has failed yet, so a copy runs on in the sandbox"))
            trial = self.attempt(UNCHANGED, UNCHANGED, (), LOOK_AHEAD_SECONDS)
            if trial.obstacle or not trial.failure:
                raise ReknitError(trial.obstacle or "the copy ran to its end with no error")
            self.failure = trial.failure
        assert self.failure
        return self.failure

    def require_source(self, failure: Failure) -> None:
        path = failure.frame.path if failure.frame else ""
        if path in self.workspace.orders and not self.workspace.host_of(path):
            raise ReknitError(
                "the code that failed is in no source file; set pal.EXEC to other code"
            )

    def debug(self, patch: Patch, hookup: Hookup) -> None:
        """The prompt of the replayed dialogue has the debugger already."""

    def resume(self, trial: Trial, face: Face) -> Resumption:
        return Resumption(
            "held", "the stopped program has the old code, and `restart` runs the new"
        )

    def recording(self, masker: Masker) -> tuple[object, bytes]:
        return "it was in a dialogue at pal's prompt", b""
