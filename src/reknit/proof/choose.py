"""Weigh the patches that survived, and say what doubt is left."""

from collections.abc import Sequence

from reknit.records.repair import SURE, Attempt, Choice
from reknit.seams import Subject

MARGIN = 0.15  # the lead in support that settles a tie
AGREEMENT = 0.25  # what a model's independent sample adds when it agrees


def worth_trying(support: float, attempts: Sequence[Attempt]) -> bool:
    """Whether a reading could still rival the survivors."""
    best = max((each.patch.support for each in attempts if each.result != "rejected"), default=0)
    return best < SURE or best - support < MARGIN - 1e-9


def choose(attempts: Sequence[Attempt], subject: Subject) -> Choice | None:
    survivors = [attempt for attempt in attempts if attempt.result != "rejected"]
    camps: list[list[Attempt]] = []
    for attempt in sorted(survivors, key=lambda each: -each.patch.support):
        camp = next((camp for camp in camps if _alike(camp[0], attempt, subject)), None)
        if camp:
            camp.append(attempt)
        else:
            camps.append([attempt])
    if not camps:
        return None

    top = max(map(_weight, camps))
    leading = [camp for camp in camps if top - _weight(camp) < MARGIN - 1e-9]
    # Between equals, one that lets the run finish is likelier than one that needs a second fault.
    leading = [camp for camp in leading if camp[0].result == "passed"] or leading
    best, *others = sorted(leading, key=_weight, reverse=True)
    rivals = tuple(camp[0] for camp in others)
    if rivals:
        example = best[0].result == "passed" and subject.tell_apart(best[0].patch, rivals[0].patch)
        doubt = f"{len(leading)} repairs fit the evidence and behave differently"
        return Choice(best[0], rivals, doubt + f": {example}" * bool(example), example or None)
    # Where other edits survive too, the trial filters little, and two samples may agree by chance.
    is_crowded = len(camps) > 1 and best[0].patch.support < SURE
    if _weight(best) < SURE + AGREEMENT * is_crowded:
        doubt = "the failure goes away, but nothing shows that this is what was meant"
        return Choice(best[0], doubt=doubt)
    return Choice(best[0])


def _weight(camp: list[Attempt]) -> float:
    # The rules speak with one voice, however many of their readings agree.
    samples = sum(attempt.patch.guessed for attempt in camp)
    has_rule = samples < len(camp)
    if not has_rule:
        samples = max(1, sum(not attempt.patch.needs_rule for attempt in camp))
    voices = samples + has_rule
    return camp[0].patch.support + AGREEMENT * (voices - 1)


def _alike(one: Attempt, other: Attempt, subject: Subject) -> bool:
    if one.patch.key == other.patch.key:
        return True
    if not one.trial or not other.trial or one.trial.behaviour != other.trial.behaviour:
        return False
    if one.trial.failure and one.trial.failure.is_compile_error:
        return False  # neither ran, so to stop at the same later error shows nothing
    return subject.tell_apart(one.patch, other.patch) is None
