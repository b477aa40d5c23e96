"""Rules: patches read straight off the evidence. Each language's are in a folder here."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reknit.case import Case
from reknit.records.repair import Change, Patch, Reading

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
    texts: dict[str, str] = {}
    # From the end, so that earlier offsets hold; of two at one offset, the first ends up first.
    edits = list(dict.fromkeys(reading.edits))
    for edit in sorted(edits, key=lambda each: (each.start, each.end))[::-1]:
        text = texts.get(edit.path) or case.text(edit.path)
        texts[edit.path] = text[: edit.start] + edit.text + text[edit.end :]
    return texts
