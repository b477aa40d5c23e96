"""Let a model choose among the rules' readings, by how likely it finds each."""

import os
import re

from reknit import diffs
from reknit.case import Case
from reknit.llm import prompting
from reknit.records.repair import Patch, Unit
from reknit.seams.model import Model

LIKELY = 0.4  # the odds that the model, unprompted, would have written this reading
LEAD = 3  # and how many times likelier it must be than any other


def favourite(case: Case, model: Model, units: list[Unit]) -> Patch | None:
    """The model sees the code up to where the readings part, and never the fault itself."""
    patches = [
        each.patch for each in case.attempts if each.result != "rejected" and not each.patch.guessed
    ]
    paths = {path for patch in patches for path in case.changed(patch)}
    if len(paths) != 1:
        return None
    (path,) = paths
    texts = [patch.texts[path] for patch in patches]
    shared = os.path.commonprefix(texts if texts[1:] else [*texts, case.text(path)])
    # A token starts with the space before its word.
    start = len(re.sub(r" ?\w*\Z", "", shared[-200:])) + max(0, len(shared) - 200)
    before = diffs.lines(texts[0][:start])
    unit = next(
        (each for each in units if each.path == path and each.first <= len(before) <= each.last),
        None,
    )
    if not unit or not before[-1].strip() or before[-1].endswith("\n"):
        return None
    code = case.masker.mask(prompting.compact("".join(before[unit.first - 1 :])))
    reply = model.next_tokens(prompting.opening(case) + code, case.budget.seconds)
    odds = [
        sum(odd for token, odd in reply.odds.items() if _begins(text[start:], token))
        for text in texts
    ]
    best, *others = sorted(odds, reverse=True)
    if best < LIKELY or best < LEAD * max(others, default=0):
        return None
    return patches[odds.index(best)]


def _begins(text: str, token: str) -> bool:
    return bool(token.strip()) and text[:100].lstrip().startswith(token.lstrip())
