"""What Reknit does for a stopped program: answer an order, save the answer, `why` and `fix`."""

import contextlib
from typing import Any

from reknit import loop
from reknit.journal import Journal
from reknit.llm.cascade import Cascade
from reknit.pal import orders
from reknit.pal.face import AtPrompt
from reknit.pal.saving import Site
from reknit.pal.stopped import Stopped
from reknit.probe.debugger.link import GO_ON, Link
from reknit.records.events import Notice
from reknit.records.job import ReknitError
from reknit.seams.model import ModelError
from reknit.secrets import MASK, Masker
from reknit.subjects.real_run import Program
from reknit.why import observing, supposing

CONFIRM = "Run this code in the program? (s runs it and saves it in the call)"


class Services:
    def __init__(
        self, program: Program, file_names: str, masker: Masker, trusts: bool, saves: bool
    ) -> None:
        self._program, self._file_names, self._masker = program, file_names, masker
        self._trusts, self._saves = trusts, saves
        self._settings = program.job.settings
        self._face = AtPrompt(masker)
        self._journal = Journal(or_in_memory=True)
        self._cascade = Cascade(self._settings, self._face, self._journal)
        self._budget = supposing.unhurried()
        self._saved: dict[tuple[str, int, str], str] = {}  # the running program lacks these

    def carry_out(self, link: Link, action: str, content: Any) -> None:
        self._face.attend(link)
        services = {"order": self._order, "save": self._save, "why": self._why, "fix": self._fix}
        result = None
        try:
            result = services[action](content)
        except ReknitError as error:
            self._face.emit(Notice(str(error)))
        link.send([GO_ON, result])

    def _order(self, described: dict[str, Any]) -> tuple[str, bool] | None:
        """The code to run, and whether to save it if it works."""
        order = orders.Order(**described)
        if saved := self._saved.get((order.path, order.line, order.text)):
            return saved, False
        if not (code := self._code_for(order)):
            return None
        if self._trusts:
            return self._masker.unmask(code), self._saves
        answer = self._face.answer_to(CONFIRM)
        if answer not in ("y", "yes", "s", "save"):
            raise ReknitError("the code was not run")
        return self._masker.unmask(code), self._saves or answer in ("s", "save")

    def _code_for(self, order: orders.Order) -> str | None:
        wants_result = Site(self._program.project, order).wants_result
        face, seconds = self._face, self._settings.time_limit
        for model in self._cascade.ready(self._budget):
            try:
                code = orders.answer(model, face, self._masker, order, wants_result, seconds)
            except ModelError as error:
                self._cascade.drop(model, error)
                continue
            if code:
                face.say([f"reknit: {model.name} answers:"])
                face.show_code(code)
                return code
            face.emit(Notice(f"{model.name} gave no code that could run"))
        return None

    def _save(self, described: dict[str, Any]) -> None:
        code = described.pop("code")
        order = orders.Order(**described)
        if MASK.search(self._masker.mask(code)):
            raise ReknitError("not saved: the code holds a secret")
        Site(self._program.project, order).save(code, self._program.job, self._journal, self._face)
        self._saved[order.path, order.line, order.text] = code

    def _why(self, evidence: dict[str, Any]) -> None:
        with contextlib.closing(Stopped.at(self._program, self._file_names, evidence)) as subject:
            case = observing.case_of(subject, subject.failure_in_view(self._face), self._masker)
            explained = observing.tell(subject, case, self._face)
            if self._settings.model and explained.causes and not explained.advice:
                seconds = self._settings.time_limit
                adviser = supposing.Adviser(self._cascade, self._face, case, explained, seconds)
                adviser.diagnose(self._budget)

    def _fix(self, evidence: dict[str, Any]) -> None:
        with contextlib.closing(Stopped.at(self._program, self._file_names, evidence)) as subject:
            failure = subject.failure_in_view(self._face)
            subject.require_source(failure)
            loop.heal(subject, failure, self._face, self._journal)
