"""One fault under repair, and the budget that all the faults of a job share."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from reknit.records.evidence import Failure
from reknit.records.repair import Attempt, Patch
from reknit.seams import Language, Line
from reknit.secrets import Masker
from reknit.workspace import Workspace


class Budget:
    def __init__(self, seconds: float, rounds: int) -> None:
        self.rounds = rounds
        self.tokens = 0
        self.cost = 0.0  # in dollars, of the calls whose price is known
        self.has_unknown_cost = False
        self._allowed = seconds
        self._started = time.monotonic()

    @property
    def spent(self) -> float:
        return time.monotonic() - self._started

    @property
    def seconds(self) -> float:
        return self._allowed - self.spent

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """For the user's own run, their thinking time and downloads."""
        since = time.monotonic()
        try:
            yield
        finally:
            self._started += time.monotonic() - since


@dataclass(frozen=True)
class Case:
    failure: Failure
    patch: Patch  # the repairs of earlier faults, with which this one showed
    workspace: Workspace
    language: Language
    budget: Budget
    masker: Masker
    bug: str = ""  # the user's description
    attempts: list[Attempt] = field(default_factory=list)
    suspects: list[Line] = field(default_factory=list)  # once a search has ranked them

    def text(self, path: str) -> str:
        return self.workspace.text(path, self.patch)

    def changed(self, patch: Patch) -> list[str]:
        """The files in which a patch goes beyond the earlier repairs."""
        return [path for path, text in patch.texts.items() if text != self.text(path)]

    @property
    def corroboration(self) -> float:
        """The support that a patch gains where tests, and not just a clean exit, will judge it."""
        return 0.25 if self.failure.tests else 0

    def may_edit(self, path: str) -> bool:
        return self.workspace.project.may_edit(path)

    @property
    def sources(self) -> list[str]:
        """The project's files that ran, those on the failing stack first."""
        stack = [frame.path for frame in reversed(self.failure.error.own_frames)]
        suspects = [path for path, _ in self.suspects[:5]]
        return list(dict.fromkeys([*suspects, *stack, *self.failure.runtime.loaded]))
