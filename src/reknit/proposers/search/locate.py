"""Rank the statements that could hold a fault."""

import functools
import math
import re
from collections import Counter

from reknit import spelling
from reknit.case import Case
from reknit.proposers.search import history
from reknit.records.repair import Spectrum
from reknit.seams import Line

# What each other sign adds to a statement's coverage score, which runs from 0 to 1.
ON_STACK, RECENT, NAMED, QUOTED, UNTAKEN = 0.15, 0.5, 0.2, 0.1, 0.15
COMMON_WORDS = {
    "test",
    "tests",
    "py",
    "the",
    "a",
    "is",
    "of",
    "in",
    "to",
    "by",
    "at",
    "are",
    "self",
}


def ranked(case: Case, spectrum: Spectrum | None) -> list[Line]:
    mutator = case.language.mutator(case)
    may_edit = functools.cache(case.may_edit)
    scores: dict[Line, float] = {}
    for (path, line), score in _by_coverage(case, spectrum).items():
        if may_edit(path) and (start := mutator.statement_of(path, line)):
            scores[path, start] = max(score, scores.get((path, start), 0))
    # A wrong condition runs in every test, but only the failing ones get past it.
    for (path, line), score in sorted(scores.items(), key=lambda pair: -pair[1])[:200]:
        for other, share in mutator.influences(path, line):
            scores[other] = max(scores.get(other, 0), score * share)

    # In tested code, a branch that no test enters is a sign against its condition.
    ran = {*spectrum.passing, *scores} if spectrum else scores
    for path, line in scores:
        inner = mutator.guarded(path, line)
        scores[path, line] += UNTAKEN * bool(inner and (path, inner) not in ran)

    failure = case.failure
    stack = {
        (frame.path, mutator.statement_of(frame.path, frame.line))
        for frame in failure.error.own_frames
        if case.may_edit(frame.path)
    }
    recent = history.changed_lines(case, {path for path, _ in scores})
    told = spelling.senses(case.bug) - COMMON_WORDS
    tested = (
        spelling.senses(" ".join(re.sub(r"\[.*", "", test) for test in failure.tests[:5]))
        - COMMON_WORDS
    )
    values = set(re.findall(r"[\w.]{2,}", " ".join(failure.compared)))
    for place in scores:
        source, function = mutator.describe(*place)
        words = spelling.senses(function)
        scores[place] += ON_STACK * (place in stack) + RECENT * recent.get(place, 0)
        scores[place] += (
            2 * NAMED * len(told & (words | spelling.senses(source))) / max(1, min(3, len(told)))
        )
        scores[place] += NAMED / 2 * len(tested & words) / max(1, len(words))
        scores[place] += QUOTED * bool(
            values & set(re.findall(r"""(?<=['"])[\w.]+|\b\d[\d.]+""", source))
        )
    return sorted(scores, key=lambda place: (-round(scores[place], 6), place))


def _by_coverage(case: Case, spectrum: Spectrum | None) -> dict[Line, float]:
    """Ochiai's measure, high for a line that failing tests run and passing ones do not.

    It is scaled by the share of failing tests that run the line, as one fault is in them all.
    """
    if not spectrum:
        sources = filter(case.may_edit, case.sources)
        return {
            (path, line): 0.5
            for path in sources
            for line in range(1, case.text(path).count("\n") + 2)
        }
    failing = Counter(line for lines in spectrum.failing.values() for line in lines)
    total = len(spectrum.failing)
    return {
        line: count / total * count / math.sqrt(total * (count + spectrum.passing.get(line, 0)))
        for line, count in failing.items()
    }
