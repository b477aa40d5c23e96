"""Ask the user's models, cheapest first, to rewrite the code that could hold the fault."""

import itertools
from collections.abc import Iterator, Sequence

from reknit.case import Case
from reknit.journal import Journal
from reknit.llm import cascade, prompting
from reknit.records.events import Notice, Working
from reknit.records.job import Settings
from reknit.records.repair import Attempt, Change, Patch, Prompt, Unit
from reknit.seams import Face, Model, ModelError
from reknit.secrets import MASK

SUPPORT = 0.3  # one sample alone is not enough
STALL = 3  # rounds in a row with nothing that survives
SECOND_OPINIONS = 2
TEMPERATURE = 0.7


class ModelProposer:
    def __init__(self, settings: Settings, face: Face, journal: Journal) -> None:
        self._face = face
        self._settings = settings
        self._journal = journal
        self._models: list[Model] | None = None
        self._seeds = itertools.count(1)

    def propose(self, case: Case) -> Iterator[Sequence[Patch]]:
        if self._settings.model == () or not case.budget.rounds:
            return
        if not (units := case.language.units(case)):
            return
        if self._models is None:
            with case.budget.paused():
                self._models = cascade.models(self._settings, self._face, self._journal)
        for model in list(self._models):
            try:
                with case.budget.paused():
                    model.prepare(self._face)
                yield from self._rounds(case, model, units, is_last=model is self._models[-1])
            except ModelError as error:
                self._face.emit(Notice(f"{model.name}: {error}"))
                self._models.remove(model)

    def _rounds(
        self, case: Case, model: Model, units: list[Unit], is_last: bool
    ) -> Iterator[Sequence[Patch]]:
        """A survivor gets a second opinion on the same question; anything else, another question."""
        asked: dict[Unit, Attempt | None] = {}
        queue = itertools.cycle(units)
        unit, stalled, opinions = next(queue), 0, 0
        patience = STALL + is_last * (len(units) - 1)
        while case.budget.rounds > 0 and case.budget.seconds > 0 and stalled < patience:
            case.budget.rounds -= 1
            temperature = TEMPERATURE if unit in asked else 0.0
            patch = self._ask(case, model, unit, asked.setdefault(unit, None), temperature)
            if patch:
                yield [patch]
            attempt = case.attempts[-1] if patch else None
            survived = attempt is not None and attempt.result != "rejected"
            stalled += not survived
            if opinions or survived:
                opinions += 1
                if opinions > SECOND_OPINIONS:
                    return
            else:
                asked[unit] = attempt or asked[unit]
                unit = next(queue)

    def _ask(
        self, case: Case, model: Model, unit: Unit, last: Attempt | None, temperature: float
    ) -> Patch | None:
        self._face.emit(Working(f"asking {model.name}"))
        code = case.masker.mask(prompting.code_of(case, unit))
        text = case.masker.mask(prompting.question(case, unit, last))
        prompt = Prompt(
            text, 200 + len(code) // 2, temperature, next(self._seeds), case.budget.seconds
        )
        reply = model.complete(prompt, lambda text: bool(prompting.code_in(text)))
        case.budget.tokens += reply.prompt_tokens + reply.reply_tokens
        rewritten = prompting.code_in(reply.text)
        # A secret must come back exactly where it was: neither lost nor copied.
        if not rewritten or sorted(MASK.findall(rewritten)) != sorted(MASK.findall(code)):
            return None
        merged = case.language.merge(case, unit, case.masker.unmask(rewritten))
        if merged == case.text(unit.path):
            return None
        return case.patch.then({unit.path: merged}, Change("", model.name), SUPPORT, guessed=True)
