"""Ask the user's models, cheapest first, to rewrite the code that could hold the fault."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from reknit.case import Case
from reknit.journal import Journal
from reknit.llm import prompting
from reknit.llm.cascade import Cascade
from reknit.proposers import ranking
from reknit.records.events import Working
from reknit.records.job import Settings
from reknit.records.model import Prompt
from reknit.records.repair import SURE, Attempt, Change, Patch, Unit
from reknit.seams import Face
from reknit.seams.model import Model, ModelError, Overflow
from reknit.secrets import MASK

SUPPORT = 0.3  # one sample alone is not enough
STALL = 3  # rounds in a row with nothing that survives
SECOND_OPINIONS = 2
TEMPERATURE = 0.7
# A small model asked for a whole function mostly hands it back. Asked for one line many times
# over, it is right now and then, and each answer costs little once the question has been read.
LINE_SAMPLES = ((4, 4), (4,))  # in batches, for the likeliest line and for the next
TESTED_LINE_SAMPLES = ((2, 2),) * 3
LINE_TEMPERATURE = 1.0

Rounds = Iterator[Sequence[Patch]]


class ModelProposer:
    def __init__(self, settings: Settings, face: Face, journal: Journal) -> None:
        self._settings = settings
        self._face = face
        self.cascade = Cascade(settings, face, journal)
        self._unusable: Counter[str] = Counter()  # each model's replies in a row with no code
        self._overflowed: set[str] = set()
        self._seeds = itertools.count(1)

    def propose(self, case: Case) -> Rounds:
        if self._settings.model == () or not _has_budget(case):
            return
        if not (units := case.language.units(case)):
            return
        for model in self.cascade.ready(case.budget):
            try:
                if favourite := ranking.favourite(case, model, units):
                    yield [replace(favourite, support=max(favourite.support, SURE), guessed=True)]
                if model.takes_lead and not units[0].missing:
                    yield from self._line_rounds(case, model, units)
                yield from self._unit_rounds(case, model, units, self.cascade.is_last(model))
            except ModelError as error:
                self.cascade.drop(model, error)
            if not _has_budget(case):
                return

    def _line_rounds(self, case: Case, model: Model, units: list[Unit]) -> Rounds:
        suspects = [(unit, line) for unit in units for line in unit.suspects]
        # Tests judge a sample by themselves, and the ranked lines are less sure than a crash's.
        plan = TESTED_LINE_SAMPLES if case.suspects else LINE_SAMPLES
        for (unit, line), batches in zip(suspects, plan, strict=False):
            if not _has_budget(case):
                return
            case.budget.rounds -= 1
            target = Unit(unit.path, line, line)
            question = prompting.question(case, unit, None, is_brief=True)
            lead = prompting.line_lead(prompting.code_of(case, target))
            for size in batches:
                texts = [
                    self._ask(
                        case, model, target, question, lead, LINE_TEMPERATURE, prompting.line_in
                    )
                    for _ in range(size)
                    if case.budget.seconds > 0
                ]
                yield [patch for text in texts for patch in _patches(case, model, target, text)]

    def _unit_rounds(self, case: Case, model: Model, units: list[Unit], is_last: bool) -> Rounds:
        """A survivor gets second opinions on the same question; anything else, another question."""
        asked: dict[Unit, Attempt | None] = {}
        # Where a function is plainly missing, a small model only loses its way in other code.
        queue = itertools.cycle(units[:1] if units[0].missing and model.is_small else units)
        unit, stalled, opinions = next(queue), 0, 0
        patience = (
            min(2, len(units)) + bool(case.suspects)
            if model.is_small
            else STALL + is_last * (len(units) - 1)
        )
        # Without its second opinions, the last round's patch could never be applied.
        while stalled < max(patience, STALL * bool(unit.missing)) and _has_budget(
            case, overdraft=SECOND_OPINIONS * bool(opinions)
        ):
            case.budget.rounds -= 1
            temperature = TEMPERATURE if unit in asked else 0.0
            text = self._rewrite(case, model, unit, asked.setdefault(unit, None), temperature)
            if self._unusable[model.name] and not model.takes_lead:
                if (count := self._unusable[model.name]) >= self._settings.reply_tries:
                    raise ModelError(f"its reply was empty or held no code ({count} in a row)")
                continue
            told = last.note if (last := asked[unit]) else ""
            patches = [replace(each, told=told) for each in _patches(case, model, unit, text)]
            yield patches
            attempt = case.attempts[-1] if patches else None
            survived = attempt is not None and attempt.result != "rejected"
            stalled += not survived
            if opinions or survived:
                opinions += 1
                if opinions > SECOND_OPINIONS:
                    return
            else:
                asked[unit] = attempt or asked[unit]
                unit = next(queue)

    def _rewrite(
        self, case: Case, model: Model, unit: Unit, last: Attempt | None, temperature: float
    ) -> str | None:
        is_brief = model.is_small or model.name in self._overflowed
        question = prompting.question(case, unit, last, is_brief)
        lead = prompting.block_lead(case, unit) if model.takes_lead else ""
        try:
            return self._ask(case, model, unit, question, lead, temperature, prompting.code_in)
        except Overflow:
            if is_brief:
                raise
            self._overflowed.add(model.name)
            return self._rewrite(case, model, unit, last, temperature)

    def _ask(
        self,
        case: Case,
        model: Model,
        unit: Unit,
        question: str,
        lead: str,
        temperature: float,
        extract: Callable[[str], str | None],
    ) -> str | None:
        self._face.emit(Working(f"asking {model.name}"))
        code, question, lead = case.masker.mask_all((prompting.code_of(case, unit), question, lead))
        limit = (20 if unit.first == unit.last and lead else 300) + len(code) // 2
        ends = () if not lead else ("`", "\n") if extract is prompting.line_in else ("```",)
        prompt = Prompt(
            question, limit, temperature, next(self._seeds), case.budget.seconds, lead, ends
        )
        reply = model.complete(prompt, lambda text: extract(lead + text) is not None)
        rewritten = extract(lead + reply.text)
        has_code = rewritten and not rewritten.isspace()
        self._unusable[model.name] = 0 if has_code else self._unusable[model.name] + 1
        # A secret must come back exactly as often as it went: neither lost nor copied.
        if not rewritten or sorted(MASK.findall(rewritten)) != sorted(MASK.findall(code)):
            return None
        return case.masker.unmask(rewritten)


def _has_budget(case: Case, overdraft: int = 0) -> bool:
    return case.budget.rounds + overdraft > 0 and case.budget.seconds > 0


def _patches(case: Case, model: Model, unit: Unit, code: str | None) -> list[Patch]:
    merged = case.language.merge(case, unit, code) if code else case.text(unit.path)
    if merged == case.text(unit.path):
        return []
    support = SUPPORT + case.corroboration
    patch = case.patch.then({unit.path: merged}, Change("", model.name), support, guessed=True)
    # A small model repeats its mistakes: on real crashes, edits on which only its own samples
    # agreed were more often wrong than right. A name or a syntax error leaves it less room.
    is_free = not unit.missing and case.failure.kind != "syntax"
    return [replace(patch, needs_rule=model.is_small and is_free)]
