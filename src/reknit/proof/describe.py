"""A one-line reason for a patch, from what it changes. A model's own account may be untrue."""

import re

from reknit import diffs
from reknit.case import Case
from reknit.records.repair import Patch

WORD = re.compile(r"\w+|\s+|.")
MAX_PARTS = 3


def reason(case: Case, patch: Patch) -> str:
    parts = []
    for path in case.changed(patch):
        old, new = diffs.lines(case.text(path)), diffs.lines(patch.texts[path])
        for hunk in diffs.hunks(old, new):
            before, after = (
                "".join(side).strip()
                for side in (
                    old[hunk.old.start : hunk.old.stop],
                    new[hunk.new.start : hunk.new.stop],
                )
            )
            parts.append(_change(before, after))
    error = case.failure.error
    cause = error.message.partition("\n")[0][:80] or error.type
    return f"{cause}: " + ", ".join(parts[:MAX_PARTS]) + " and more" * (len(parts) > MAX_PARTS)


def _change(before: str, after: str) -> str:
    if not before or not after:
        return f"{'add' if after else 'remove'} `{_short(before or after)}`"
    old, new = WORD.findall(before), WORD.findall(after)
    changes = diffs.hunks(old, new)
    if not changes:
        return f"re-indent `{_short(after)}`"
    # One word on each side gives a bare bracket or colon its place.
    margin = int(not changes[0].old or not changes[-1].new)
    was, now = (
        "".join(words[max(0, first.start - margin) : last.stop + margin])
        for words, first, last in (
            (old, changes[0].old, changes[-1].old),
            (new, changes[0].new, changes[-1].new),
        )
    )
    return f"`{_short(now)}` for `{_short(was)}`"


def _short(code: str) -> str:
    lines = code.strip().split("\n")
    first = next((line for line in lines if line and "import " not in line), lines[0])
    return first if len(first) <= 60 else first[:57] + "..."
