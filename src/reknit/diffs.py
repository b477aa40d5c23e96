"""Differences between two sequences of lines or tokens."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from rapidfuzz.distance import Indel

T = TypeVar("T", bound=Hashable)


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
    for block in Indel.opcodes(before, after).as_matching_blocks():
        if (block.a, block.b) != (old_at, new_at):
            found.append(Hunk(range(old_at, block.a), range(new_at, block.b)))
        old_at, new_at = block.a + block.size, block.b + block.size
    return found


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
