"""Drop the parts of a model's patch that the repair does not need."""

from collections.abc import Callable
from dataclasses import replace

from reknit import diffs
from reknit.case import Case
from reknit.records.repair import Attempt, Patch

MAX_PARTS = 8
RANK = {"rejected": 0, "unproved": 1, "advanced": 2, "passed": 3}

Part = tuple[str, diffs.Hunk]


def trimmed(case: Case, whole: Attempt, judge: Callable[[Patch], Attempt]) -> Attempt:
    parts = _parts(case, whole.patch)
    if len(parts) < 2:
        return whole

    def only(chosen: list[Part]) -> Attempt:
        texts = dict(whole.patch.texts)
        for path in case.changed(whole.patch):
            old, new = diffs.lines(case.text(path)), diffs.lines(texts[path])
            texts[path] = "".join(
                diffs.applied(old, new, [hunk for at, hunk in chosen if at == path])
            )
        return judge(replace(whole.patch, texts=texts))

    if whole.result == "unproved":  # with no trial, nothing shows which part is needed
        return whole
    best = whole
    if whole.result == "rejected":
        # One good change may have come with a bad one.
        singles = (only([part]) for part in _nearest(case, parts) if case.budget.seconds > 0)
        return next((each for each in singles if RANK[each.result] > 1), whole)
    for part in _nearest(case, parts)[::-1]:
        fewer = [each for each in parts if each != part]
        if fewer and RANK[(attempt := only(fewer)).result] >= RANK[best.result]:
            best, parts = attempt, fewer
    if len(parts) > MAX_PARTS // 2:
        return replace(best, result="rejected", note="it rewrites more than the fault calls for")
    return best


def _parts(case: Case, patch: Patch) -> list[Part]:
    parts: list[Part] = []
    for path in case.changed(patch):
        for hunk in case.workspace.hunks(path, case.patch, patch):
            if len(hunk.old) == len(hunk.new):
                pairs = zip(hunk.old, hunk.new, strict=True)
                parts += [(path, diffs.Hunk(range(a, a + 1), range(b, b + 1))) for a, b in pairs]
            else:
                parts.append((path, hunk))
    return parts


def _nearest(case: Case, parts: list[Part]) -> list[Part]:
    line = case.failure.frame.line if case.failure.frame else 0
    return sorted(parts, key=lambda part: abs(part[1].old.start + 1 - line))[: 2 * MAX_PARTS]
