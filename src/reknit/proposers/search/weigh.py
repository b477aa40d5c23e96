"""Choose among edits that all pass the tests. Half of such edits can be wrong."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from reknit import spelling
from reknit.case import Case
from reknit.proposers.rules import spliced
from reknit.records.repair import SURE, Comparison, Edit, Reading, Screening
from reknit.seams import Bench

MAX_COMPARED = 16
MAX_RIVALS = 3
# What each sign adds to, or takes from, the support that an edit has by its kind.
USES_IDLE, LEAVES_IDLE, CRASHES, UNSETTLES, FLATTENS = 0.15, 0.25, 0.3, 0.2, 0.2
# Where many edits pass, the tests say little: the support lost with each doubling beyond a few.
CROWDED, FEW = 0.08, 5
# With so few assertions, that one slip is commoner than another settles nothing. History still may.
THIN, THIN_SHARE, HISTORY = 3, 0.7, 0.85
RARE, DOUBTFUL = 0.6, SURE - 0.05


def by_checks(case: Case, reading: Reading, screening: Screening) -> Reading:
    if screening.checks is None or screening.checks > THIN or reading.support >= HISTORY:
        return reading
    # Some number fits almost any one assertion, and to return its answer always does.
    is_fitted = reading.support < RARE and any(_adds_a_number(case, each) for each in reading.edits)
    if screening.checks == 1 and (is_fitted or _returns_the_answer(case, reading)):
        return replace(reading, support=min(reading.support, DOUBTFUL))
    return replace(
        reading, support=min(reading.support, SURE + THIN_SHARE * (reading.support - SURE))
    )


def _adds_a_number(case: Case, edit: Edit) -> bool:
    texts = case.text(edit.path)[edit.start : edit.end], edit.text
    old, new = (set(re.findall(r"\b\d[\d.]*", text)) for text in texts)
    return not new <= old


def _returns_the_answer(case: Case, reading: Reading) -> bool:
    edit = reading.edits[0]
    text = case.text(edit.path)
    old, new = (each.strip("'\"") for each in (text[edit.start : edit.end], edit.text))
    is_answer = new in (each.strip("'\"") for each in case.failure.compared)
    is_respelt = not old.isdigit() and spelling.likeness(old, new) >= 0.5
    is_truth = new in ("True", "False")
    return is_answer and text.endswith("return ", 0, edit.start) and not (is_respelt or is_truth)


def weighed(case: Case, bench: Bench, survivors: Sequence[Reading]) -> list[Reading]:
    """The best edit of each behaviour, best first."""
    readings = sorted((_by_use(case, each) for each in survivors), key=lambda each: -each.support)[
        :MAX_COMPARED
    ]
    comparison = bench.compare([each.edits for each in readings])
    camps: list[list[int]] = []
    for index in range(len(readings)):
        camp = next(
            (
                camp
                for camp in camps
                if comparison.calls and not comparison.difference(camp[0], index)
            ),
            None,
        )
        if camp:
            camp.append(index)
        else:
            camps.append([index])
    # The fault itself may have shaped the original's results, so these signs only rank rivals.
    against = [_against(comparison, camp[0]) for camp in camps]
    crowding = CROWDED * max(0, math.log2(len(survivors) / FEW))
    leaders = [
        replace(
            readings[camp[0]], support=readings[camp[0]].support - penalty + min(against) - crowding
        )
        for camp, penalty in zip(camps, against, strict=True)
    ]
    leaders = [
        replace(each, support=min(each.support, DOUBTFUL))
        if _is_constant(comparison, camp[0])
        else each
        for each, camp in zip(leaders, camps, strict=True)
    ]
    return sorted(leaders, key=lambda each: -each.support)[:MAX_RIVALS]


def _is_constant(comparison: Comparison, index: int) -> bool:
    """Whether the edit gives one result for every call, where the original gave several."""
    old, new = (
        {each for each in results if each[:1] != "!"}
        for results in (comparison.original, comparison.results[index])
    )
    return len(new) == 1 < len(old)


def _by_use(case: Case, reading: Reading) -> Reading:
    """People seldom leave a variable unused, so a fault often does, and a right repair seldom."""
    mutator = case.language.mutator(case)
    change = sum(
        mutator.idle(text, reading.edits) - mutator.idle(case.text(path), reading.edits)
        for path, text in spliced(case, reading).items()
    )
    return replace(
        reading, support=reading.support - LEAVES_IDLE * (change > 0) + USES_IDLE * (change < 0)
    )


def _against(comparison: Comparison, index: int) -> float:
    rows = list(
        zip(comparison.original, comparison.results[index], comparison.settled, strict=True)
    )
    sound = [(old, new) for old, new, _ in rows if not old.startswith("!")]
    if not sound:
        return 0
    crashes = [
        sum(
            not old.startswith("!") and new.startswith("!")
            for old, new in zip(comparison.original, each, strict=True)
        )
        for each in comparison.results
    ]
    variety = [len(set(each)) for each in (*comparison.results, comparison.original)]
    return (
        CRASHES * (crashes[index] - min(crashes) > len(sound) / 30)
        + UNSETTLES * any(is_settled and old != new for old, new, is_settled in rows)
        + FLATTENS * (variety[index] * 3 <= max(variety))
    )
