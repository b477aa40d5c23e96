"""What the loop tells a face. `--json` prints these field for field: see docs/events.md."""

from __future__ import annotations

from dataclasses import dataclass, field

from reknit.records.evidence import Failure
from reknit.records.repair import Change, TestOutcome, Verdict

MAX_PLACES = 8


@dataclass(frozen=True)
class Failed:
    summary: str
    code: str
    values: dict[str, str]
    stack: tuple[str, ...] = ()  # places in the project's code, innermost last

    @classmethod
    def of(cls, failure: Failure) -> Failed:
        frame = failure.frame
        code, values = (frame.code, frame.telling_values) if frame else ("", {})
        stack = tuple(each.place for each in failure.error.own_frames[-MAX_PLACES:])
        return cls(failure.summary, code, values, stack)


@dataclass(frozen=True)
class Working:
    activity: str


@dataclass(frozen=True)
class Downloading:
    name: str
    done: int
    total: int


@dataclass(frozen=True)
class Notice:
    message: str


@dataclass(frozen=True)
class Searched:
    candidates: int
    seconds: float
    ranked: list[str]
    suspects: list[str]


@dataclass(frozen=True)
class Tried:
    change: Change
    result: str
    note: str
    diff: str = field(default="", compare=False)
    tests: tuple[TestOutcome, ...] = field(default=(), compare=False)
    failure: Failed | None = field(default=None, compare=False)  # of the trial
    told: str = field(default="", compare=False)


@dataclass(frozen=True)
class Proposed:
    id: int
    diff: str
    changes: tuple[Change, ...]
    proof: str


@dataclass(frozen=True)
class Tied:
    ids: tuple[int, ...]
    difference: str | None


@dataclass(frozen=True)
class Spot:
    place: str
    code: str
    note: str = ""


@dataclass(frozen=True)
class Explained:
    bad: dict[str, str]
    causes: tuple[Spot, ...]
    way: tuple[Spot, ...]
    advice: str


@dataclass(frozen=True)
class Supposed:
    model: str
    text: str


@dataclass(frozen=True)
class Rerunning:
    pass


@dataclass(frozen=True)
class Finished:
    verdict: Verdict
    status: int
    message: str = ""
    id: int | None = None
    seconds: float = 0.0
    tokens: int = 0
    cost: float | None = 0.0
    reason: str = ""  # why a suggestion was not applied
    proved: bool = False  # of a suggestion: it would have been applied, had the user let it


Event = (
    Failed
    | Working
    | Downloading
    | Notice
    | Searched
    | Tried
    | Proposed
    | Tied
    | Rerunning
    | Explained
    | Supposed
    | Finished
)
