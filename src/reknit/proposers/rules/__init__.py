"""Rules: patches read straight off the evidence. Each language's are in a folder here."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reknit.case import Case
from reknit.records.repair import Change, Patch, Reading, applied

MAX_READINGS = 12


class Rules:
    def propose(self, case: Case) -> Iterator[Sequence[Patch]]:
        for failure in (case.failure, *case.failure.others):
            yield _patches(replace(case, failure=failure))


def _patches(case: Case) -> list[Patch]:
    patches: dict[object, Patch] = {}
    for reading in sorted(case.language.readings(case), key=lambda each: -each.support):
        if all(case.may_edit(edit.path) for edit in reading.edits) and len(patches) < MAX_READINGS:
            change, support = Change(reading.reason, "rule"), reading.support + case.corroboration
            patch = case.patch.then(spliced(case, reading), change, support)
            patches.setdefault(patch.key, patch)
    return list(patches.values())


def spliced(case: Case, reading: Reading) -> dict[str, str]:
    return {
        path: applied(case.text(path), [edit for edit in reading.edits if edit.path == path])
        for path in dict.fromkeys(edit.path for edit in reading.edits)
    }
