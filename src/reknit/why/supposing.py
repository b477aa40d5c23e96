"""What a model makes of an explained failure, and its answers to further questions."""

import math

from reknit.case import Budget, Case
from reknit.cli import wording
from reknit.debugging.inquiry import Inquiry, worded
from reknit.debugging.tools import Actions
from reknit.llm import prompting
from reknit.llm.cascade import Cascade
from reknit.records.events import Explained, Notice, Supposed
from reknit.seams import Face
from reknit.seams.model import Model, ModelError

DIAGNOSE = "In at most two sentences, and with no code block: what is the cause?"
ANSWER = "Answer the question in at most three sentences, from what you saw."
MAX_TOKENS, SMALL_TOKENS = 300, 80
REMEMBERED = 4  # earlier questions


class Adviser:
    def __init__(
        self, cascade: Cascade, face: Face, case: Case, explained: Explained, seconds: float
    ) -> None:
        self._cascade, self._face, self._case = cascade, face, case
        self._explained, self._seconds = explained, seconds
        self._dialogue: list[str] = []

    def diagnose(self, budget: Budget) -> Model | None:
        """Returns the model that did."""
        for model in self._cascade.ready(budget):
            try:
                self._say(model, self._inquiry(model, ""), DIAGNOSE)
            except ModelError as error:
                self._cascade.drop(model, error)
            else:
                return model
        return None

    def answer(self, model: Model, question: str, actions: Actions) -> None:
        inquiry = self._inquiry(model, f"The user asks: {question}")
        if actions:
            inquiry.look(actions)
        for step in inquiry.steps:
            self._face.emit(
                Notice(f"observed, by `{worded(step.call)}`: {' '.join(step.result.split())}")
            )
        self._dialogue.append(f"Earlier question: {question}")
        self._say(model, inquiry, ANSWER)

    def _say(self, model: Model, inquiry: Inquiry, request: str) -> None:
        limit = SMALL_TOKENS if model.is_small else MAX_TOKENS
        # A small model's words in place of a call are a broken call.
        text = (
            inquiry.said if inquiry.said and not model.is_small else inquiry.write(request, limit)
        )
        self._dialogue.append(f"You said: {text}")
        self._face.emit(Supposed(model.name, self._case.masker.mask(text) or "(it gave no answer)"))

    def _inquiry(self, model: Model, question: str) -> Inquiry:
        case = self._case
        units = [unit for unit in case.language.units(case) if not unit.missing]
        code = [
            f"{prompting.opening(case)}{prompting.code_of(case, unit)}\n```"
            for unit in units[: 1 if model.is_small else 3]
        ]
        facts = [case.failure.summary, *(text for text, _ in wording.lines(self._explained, ()))]
        text = prompting.filled(
            "diagnose.txt",
            code="\n".join(code),
            facts="\n".join(facts),
            dialogue="\n".join([*self._dialogue[-2 * REMEMBERED :], question]),
        )
        return Inquiry(model, self._face, case.masker, text, self._seconds)


def unhurried() -> Budget:
    """It counts cost over a whole dialogue, in which each question has its own time limit."""
    return Budget(math.inf, 0)
