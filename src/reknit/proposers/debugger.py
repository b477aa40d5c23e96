"""The last step: a model with a debugger, in the sandbox's replay of the failure."""

import contextlib
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from reknit.case import Case
from reknit.debugging import replay, tools
from reknit.debugging.inquiry import Inquiry
from reknit.llm import prompting
from reknit.llm.cascade import Cascade
from reknit.proposers.model import SUPPORT
from reknit.records.events import Working
from reknit.records.evidence import shown
from reknit.records.model import Call
from reknit.records.repair import Change, Patch
from reknit.seams import Face, Subject
from reknit.seams.model import Model, ModelError
from reknit.secrets import MASK

PATCHES = 3  # in one session, each after hearing what was wrong with the last

Session = Generator[Sequence[Patch], None, bool]


class DebuggerProposer:
    def __init__(self, subject: Subject, face: Face, cascade: Cascade) -> None:
        self._subject, self._face, self._cascade = subject, face, cascade

    def propose(self, case: Case) -> Iterator[Sequence[Patch]]:
        if not replay.is_possible(self._subject, case) or not _has_budget(case):
            return
        for model in self._cascade.ready(case.budget):
            try:
                # With no tests, a survivor needs a second session that comes to the same.
                if (yield from self._session(case, model, 0)):
                    yield from self._session(case, model, 1)
            except ModelError as error:
                self._cascade.drop(model, error)

    def _session(self, case: Case, model: Model, attempt: int) -> Session:
        """Returns whether a patch survived."""
        if not _has_budget(case):
            return False
        self._face.emit(Working("replaying the failure under the debugger"))
        stopped = replay.Replay(self._subject, case, lambda: case.budget.seconds)
        with contextlib.closing(stopped):
            if not (where := stopped.start()):
                return False
            question = _question(case, where, model.is_small)
            inquiry = Inquiry(
                model, self._face, case.masker, question, case.budget.seconds, attempt
            )
            for _ in range(PATCHES):
                if not _has_budget(case):
                    break
                case.budget.rounds -= 1
                if not (call := inquiry.look(stopped.actions, tools.PATCH)):
                    break
                if any(call == step.call for step in inquiry.steps):
                    break
                fate = _patch(case, model, call, inquiry.unmasked(call))
                if isinstance(fate, Patch):
                    stopped.close()  # the trial needs the program's input to itself
                    yield [fate]
                    if case.attempts[-1].result != "rejected":
                        return True
                    fate = case.attempts[-1].note
                inquiry.note(call, f"That did not work: {fate}")
        return False


def _has_budget(case: Case) -> bool:
    return case.budget.rounds > 0 and case.budget.seconds > 0


def _question(case: Case, where: str, is_brief: bool) -> str:
    parts = [
        f"{shown(unit.path)}, from line {unit.first}:\n{prompting.opening(case)}"
        + "\n".join(case.text(unit.path).split("\n")[unit.first - 1 : unit.last])
        + "\n```"
        for unit in case.language.units(case)[: 1 if is_brief else 3]
        if not unit.missing
    ]
    facts = [where, *case.language.hints(case)]
    facts += [f"The bug, in the user's words: {case.bug[:1000]}"] * bool(case.bug)
    return prompting.filled("debug.txt", code="\n".join(parts), facts="\n".join(facts))


def _patch(case: Case, model: Model, call: Call, given: dict[str, str]) -> Patch | str:
    """Or what is wrong with the call."""
    path, old, new = tools.source_named(case, given["file"]), given["old"], given["new"]
    if not path or not case.may_edit(path):
        return f"{given['file']} is not a file that may change"
    if (count := case.text(path).count(old)) != 1:
        return f"`old` is in the file {count} times, and must be there once"
    if sorted(MASK.findall(call.arguments["old"])) != sorted(MASK.findall(call.arguments["new"])):
        return "a secret may be neither dropped nor copied"
    texts, change = {path: case.text(path).replace(old, new)}, Change("", f"{model.name}, debugger")
    patch = case.patch.then(texts, change, SUPPORT + case.corroboration, guessed=True)
    return replace(patch, needs_rule=model.is_small)
