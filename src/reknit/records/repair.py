"""Patches, what became of them, and verdicts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from reknit.records.evidence import Failure

Verdict = Literal["healthy", "verified", "repaired", "suggested", "left", "unfixed"]

MAX_UNITS = 4
NOT_RERUN = 3
SURE = 0.5  # the least support on which a patch is applied


@dataclass(frozen=True)
class Change:
    """One reason for which a patch edits the source."""

    reason: str
    proposer: str


@dataclass(frozen=True)
class Patch:
    """The new text of each changed file, with `\\n` line ends.

    A patch for a later fault includes those for the earlier ones. `support` says, from 0 to 1,
    how firmly the evidence points at its last change rather than at some other edit.
    """

    texts: Mapping[str, str] = field(default_factory=dict)
    changes: tuple[Change, ...] = ()
    support: float = 1.0
    guessed: bool = False  # a model's: it may hold changes that the repair does not need
    needs_rule: bool = False  # agreement with its like is no evidence; only a rule's is
    told: str = ""  # the earlier attempt's failure that its model was told of

    def then(
        self, texts: Mapping[str, str], change: Change, support: float, guessed: bool = False
    ) -> Patch:
        return Patch({**self.texts, **texts}, (*self.changes, change), support, guessed)

    @property
    def key(self) -> tuple[tuple[str, str], ...]:
        return tuple(sorted(self.texts.items()))


@dataclass(frozen=True)
class Edit:
    """Put `text` in place of the characters from `start` to `end`."""

    path: str
    start: int
    end: int
    text: str


def applied(text: str, edits: Iterable[Edit]) -> str:
    """Of two edits at one offset, the first ends up first."""
    pieces, at = [], 0
    for edit in sorted(dict.fromkeys(edits), key=lambda each: (each.start, each.end)):
        pieces += [text[at : edit.start], edit.text]
        at = edit.end
    return "".join([*pieces, text[at:]])


@dataclass(frozen=True)
class Reading:
    """One way in which a rule reads the evidence. `support` is as for a Patch."""

    reason: str
    support: float
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class TestOutcome:
    """`passed`, `failed` or `skipped`, without and with a patch; None where it did not run."""

    name: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Trial:
    """One run in the sandbox."""

    failure: Failure | None
    behaviour: str  # a digest of all that the run produced
    output: bytes = b""
    is_silent: bool = False  # it printed nothing and wrote no file
    ran: frozenset[tuple[str, int]] | None = frozenset()  # None where tests show that it ran
    mended: frozenset[str] = frozenset()  # tests that failed before
    objection: str | None = None  # what the tests hold against it
    diverges: bool = False  # it changes what was printed before the failure
    obstacle: str | None = None  # why it could not finish, through no fault of the program
    tests: tuple[TestOutcome, ...] = ()


@dataclass(frozen=True)
class Spectrum:
    failing: Mapping[str, frozenset[tuple[str, int]]]  # the lines that each failing test runs
    passing: Mapping[tuple[str, int], int]  # how many passing tests run each line


@dataclass(frozen=True)
class Screening:
    """A cheap trial, of only the tests that run through the edit."""

    mended: frozenset[str]
    remaining: frozenset[str]
    broken: str | None
    checks: int | None = None  # how many assertions bear it out, where they were counted


@dataclass(frozen=True)
class Comparison:
    """The results, as text, of the same calls on several versions. `!` starts an exception."""

    calls: tuple[str, ...]
    settled: tuple[bool, ...]  # whether a passing test makes that call
    original: tuple[str, ...]
    results: tuple[tuple[str, ...], ...]

    def difference(self, one: int, other: int) -> str | None:
        rows = zip(self.calls, self.original, self.results[one], self.results[other], strict=True)
        # Where the original raised and one of the two still does, the call is likely not valid.
        found = [
            f"{call} gives {a.lstrip('!')[:80]} or {b.lstrip('!')[:80]}"
            for call, old, a, b in rows
            if a != b
            and "!Overrun" not in (a, b)
            and not (old[:1] == "!" and "!" in (a[:1], b[:1]))
        ]
        return min(found, key=len, default=None)


@dataclass(frozen=True)
class Attempt:
    """A patch and its fate. `advanced`: the run got further and met another fault."""

    patch: Patch
    result: Literal["passed", "advanced", "unproved", "rejected"]
    note: str
    trial: Trial | None = None


@dataclass(frozen=True)
class Choice:
    """The best patch found, and why it may not be applied, if it may not."""

    best: Attempt
    rivals: tuple[Attempt, ...] = ()
    doubt: str | None = None
    difference: str | None = None  # an input on which the best and its first rival differ


@dataclass(frozen=True)
class Resumption:
    """What happened when the repaired program was to go on."""

    result: Literal["finished", "verified", "held", "failed"]
    note: str


@dataclass(frozen=True)
class Unit:
    """Lines of a file for a model to rewrite, or where it is to add the function `missing`."""

    path: str
    first: int
    last: int
    missing: str | None = None
    context: str = ""  # other code that any model needs to see
    suspects: tuple[int, ...] = ()  # its lines that are likeliest to be at fault


def merged_units(units: Iterable[Unit]) -> list[Unit]:
    """The first few that differ, each with all its suspects."""
    suspects: dict[Unit, tuple[int, ...]] = {}
    for unit in units:
        place = replace(unit, suspects=())
        suspects[place] = tuple(dict.fromkeys((*suspects.get(place, ()), *unit.suspects)))
    return [replace(unit, suspects=lines) for unit, lines in suspects.items()][:MAX_UNITS]
