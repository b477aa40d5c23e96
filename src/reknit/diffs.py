"""Differences between two sequences of lines or tokens."""

import os
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from rapidfuzz.distance import Indel, Levenshtein

T = TypeVar("T", bound=Hashable)

CONTEXT = 3
MAX_PAIRS = 10**8
UNENDED = "\\ No newline at end of file\n"


class Hunk(NamedTuple):
    old: range
    new: range


def lines(text: str) -> list[str]:
    """Split at `\\n` only: `splitlines` also splits at a form feed, which no compiler does."""
    *whole, last = text.split("\n")
    return [line + "\n" for line in whole] + [last] * bool(last)


def hunks(old: Sequence[T], new: Sequence[T]) -> list[Hunk]:
    numbers: dict[T, int] = {}
    before, after = (
        [numbers.setdefault(item, len(numbers)) for item in side] for side in (old, new)
    )
    found = []
    old_at = new_at = 0
    # The first keeps the most lines, but takes a bit of memory for each pair of them.
    if len(before) * len(after) <= MAX_PAIRS:
        steps = Indel.opcodes(before, after)
    else:
        steps = Levenshtein.opcodes(before, after, score_hint=1)
    for block in steps.as_matching_blocks():
        if (block.a, block.b) != (old_at, new_at):
            found.append(Hunk(range(old_at, block.a), range(new_at, block.b)))
        old_at, new_at = block.a + block.size, block.b + block.size
    return found


def unified(before: str, after: str) -> str:
    """The hunks of a unified diff, with no heading."""
    old, new = lines(before), lines(after)
    groups: list[list[Hunk]] = []
    for hunk in hunks(old, new):
        if groups and hunk.old.start - groups[-1][-1].old.stop <= 2 * CONTEXT:
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    result = []
    for group in groups:
        first, last = group[0], group[-1]
        lead, tail = min(CONTEXT, first.old.start), min(CONTEXT, len(old) - last.old.stop)
        was = _extent(first.old.start - lead, last.old.stop + tail)
        now = _extent(first.new.start - lead, last.new.stop + tail)
        result.append(f"@@ -{was} +{now} @@\n")
        at = first.old.start - lead
        for hunk in group:
            result += (" " + line for line in old[at : hunk.old.start])
            result += ("-" + old[index] for index in hunk.old)
            result += ("+" + new[index] for index in hunk.new)
            at = hunk.old.stop
        result += (" " + line for line in old[at : at + tail])
    return "".join(line if line[-1] == "\n" else f"{line}\n{UNENDED}" for line in result)


def _extent(start: int, stop: int) -> str:
    count = stop - start
    return f"{start + 1}" if count == 1 else f"{start + bool(count)},{count}"


def for_git(contents: Mapping[str, tuple[bytes, bytes]], top: str) -> bytes:
    """A patch that `git apply` takes in `top`, from each file's bytes before and after."""
    parts = []
    for path, sides in sorted(contents.items()):
        old, new = (_quoted(f"{side}/{os.path.relpath(path, top)}") for side in "ab")
        # Latin-1 gives each byte back as it was, whatever the file's encoding.
        before, after = (side.decode("latin-1") for side in sides)
        parts.append(f"diff --git {old} {new}\n--- {old}\n+++ {new}\n{unified(before, after)}")
    return "".join(parts).encode("latin-1")


def _quoted(name: str) -> str:
    raw = os.fsencode(name).decode("latin-1")
    escaped = re.sub(r'[^!-~]|["\\]', lambda found: f"\\{ord(found[0]):03o}", raw)
    return raw if escaped == raw else f'"{escaped}"'


def applied(old: Sequence[T], new: Sequence[T], chosen: Iterable[Hunk]) -> list[T]:
    """`old` with only some of the hunks that lead to `new`."""
    result = list(old)
    for hunk in sorted(chosen, key=lambda hunk: (hunk.old.start, hunk.new.start), reverse=True):
        result[hunk.old.start : hunk.old.stop] = new[hunk.new.start : hunk.new.stop]
    return result


def counterpart(changes: Sequence[Hunk], index: int) -> range:
    """Where the item at `index` is after the changes."""
    shift = 0
    for hunk in changes:
        if index in hunk.old:
            return hunk.new
        if hunk.old.stop <= index:
            shift = hunk.new.stop - hunk.old.stop
    return range(index + shift, index + shift + 1)


def merged(base: bytes, wanted: bytes, current: bytes) -> bytes | None:
    """Make the change from `base` to `wanted` in `current`; None if its lines were edited there."""
    old, new, now = (data.splitlines(keepends=True) for data in (base, wanted, current))
    theirs = hunks(old, now)
    moved = []
    for hunk in hunks(old, new):
        start, stop = hunk.old.start, hunk.old.stop
        for other in theirs:
            overlaps = other.old.start < stop and start < other.old.stop
            touches = other.old.start <= stop and start <= other.old.stop
            # Beside an edit, an insertion has no sure place.
            if overlaps or (touches and not hunk.old):
                return None
        at = counterpart(theirs, start).start
        moved.append(Hunk(range(at, at + len(hunk.old)), hunk.new))
    return b"".join(applied(now, new, moved))
