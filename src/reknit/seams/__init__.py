"""The Protocols that everything plugs into. A new one of any kind is one new file."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from reknit.records.events import Event
from reknit.records.evidence import Failure
from reknit.records.job import Ending, Job
from reknit.records.repair import (
    Comparison,
    Edit,
    Patch,
    Reading,
    Resumption,
    Screening,
    Spectrum,
    Trial,
    Unit,
)

if TYPE_CHECKING:
    from reknit.case import Case
    from reknit.secrets import Masker
    from reknit.workspace import Workspace

Line = tuple[str, int]


class Face(Protocol):
    """Whoever started the job: shows events and answers questions."""

    def emit(self, event: Event) -> None: ...

    def ask(self, question: str) -> bool | None:
        """None where there is nobody to ask."""


class BenchError(Exception):
    """Cheap trials cannot go on."""


class Bench(Protocol):
    @property
    def spectrum(self) -> Spectrum: ...

    def screen(self, candidates: Sequence[Sequence[Edit]]) -> list[Screening]: ...

    def compare(self, candidates: Sequence[Sequence[Edit]]) -> Comparison:
        """Run each on the calls that the tests make, and on others derived from those."""


class Mutator(Protocol):
    """A language's small edits. A statement goes by its first line."""

    def statement_of(self, path: str, line: int) -> int | None: ...

    def describe(self, path: str, line: int) -> tuple[str, str]:
        """Its source, and the name of its function."""

    def influences(self, path: str, line: int) -> Iterator[tuple[Line, float]]:
        """The statements that decide whether it runs and with what, each with a share of blame."""

    def guarded(self, path: str, line: int) -> int | None:
        """For a condition or a loop, the first statement inside it."""

    def edits(self, path: str, line: int, tier: int) -> Iterator[Reading]:
        """Tier 0 holds the few slips of one token, 1 other common ones, and 3 the rarest."""

    def idle(self, text: str, edits: Sequence[Edit]) -> int:
        """How many variables are never read, in the function where the edits are."""


class Subject(Protocol):
    """What is being healed."""

    @property
    def job(self) -> Job: ...

    @property
    def language(self) -> Language: ...

    @property
    def workspace(self) -> Workspace: ...

    @property
    def failure(self) -> Failure | None: ...

    def close(self) -> None: ...

    def reproduce(self, failure: Failure, face: Face) -> str | None:
        """Fail again in the sandbox, or say why that cannot be done."""

    def attempt(self, base: Patch, patch: Patch, watch: Collection[Line], seconds: float) -> Trial:
        """Run in the sandbox with a patch that goes on from `base`, watching some lines."""

    def bench(self, base: Patch) -> Bench | None:
        """Cheap trials of edits to `base`, if there are tests to judge them."""

    def tell_apart(self, one: Patch, other: Patch) -> str | None:
        """Look for an input on which two patches behave differently, and describe it."""

    def resume(self, trial: Trial, face: Face) -> Resumption:
        """Go on for real, now that the patch of this trial is written."""

    def recording(self, masker: Masker) -> tuple[object, bytes]:
        """What `reknit fix --last` needs: a description for JSON (or why none), and the input."""


class CheckError(Exception):
    """A static check could not be made."""


class Witness(Protocol):
    """Reads what the runs of a script show."""

    is_terse: bool  # whether the real run tells less than a replay
    nonsense: re.Pattern[str] | None  # in output, the sign of a bad value

    def files(self, patch: Patch, watch: Collection[Line]) -> dict[str, bytes]:
        """What the next trial needs in place, to run the patch and to see the lines."""

    def findings(self, report: bytes, errors: str, ending: Ending, patch: Patch) -> dict[str, Any]:
        """From the probe's report and the end of stderr, in the form that `report.py` reads."""


class Language(Protocol):
    """How source is read, judged and mended. Launching is apart: a healthy run needs no more."""

    name: str
    defining: str  # the word that starts a function

    def encoding(self, source: bytes) -> str: ...

    def witness(self, workspace: Workspace) -> Witness: ...

    def triage(self, case: Case) -> str | None:
        """The user's next step, if the failure is no fault of the code."""

    def syntax_error(self, case: Case, path: str, text: str) -> str | None: ...

    def is_executable(self, case: Case, path: str, text: str, line: int) -> bool:
        """Whether a trial would report the line as run, if it ran."""

    def has_output(self, case: Case) -> bool:
        """Whether the code at the failure is plainly meant to print."""

    def masking(self, case: Case, patch: Patch) -> str | None:
        """How the patch hides the failure instead of mending it, if it does."""

    def new_errors(self, case: Case, patch: Patch, ran: Collection[Line]) -> list[str]:
        """What a static check finds only with the patch."""

    def latent(self, case: Case) -> Iterator[Failure]:
        """What would fail on other paths through the files that ran."""

    def readings(self, case: Case) -> Iterator[Reading]:
        """Every repair that the language's rules can see."""

    def mutator(self, case: Case) -> Mutator: ...

    def units(self, case: Case) -> list[Unit]:
        """The pieces of code that could hold the fault, likeliest first."""

    def hints(self, case: Case) -> list[str]:
        """Facts for a model that the source does not show, such as what a library has now."""

    def merge(self, case: Case, unit: Unit, code: str) -> str:
        """The file's text with a model's version of the unit, in the file's own layout."""


class Proposer(Protocol):
    def propose(self, case: Case) -> Iterator[Sequence[Patch]]:
        """Yield rounds of rival patches. `case.attempts` holds the fate of earlier rounds."""
