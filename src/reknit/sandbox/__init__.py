"""Choose a sandbox that holds. Each back end is one file."""

import functools
from typing import NamedTuple

from reknit.records.job import Settings
from reknit.sandbox import check
from reknit.sandbox.bubblewrap import Bubblewrap
from reknit.sandbox.network import Network
from reknit.seams.sandbox import Sandbox, SandboxError


class Standing(NamedTuple):
    name: str
    problem: str | None = None
    fix: str | None = None

    @property
    def holds(self) -> bool:
        return self.problem is None


def best(settings: Settings) -> Sandbox:
    """The first back end that passes its check."""
    standings = []
    for name in _candidates(settings):
        standings.append(_standing(name))
        if standings[-1].holds:
            return _back_end(name, Network.allowed(settings))
    problems = "; ".join(f"{each.name}: {each.problem}" for each in standings)
    raise SandboxError(f"there is no sandbox ({problems}); {standings[0].fix}")


def survey(settings: Settings) -> list[Standing]:
    """Each back end that these settings could use. Trials run in the first that holds."""
    return [_standing(name) for name in _candidates(settings)]


def _candidates(settings: Settings) -> list[str]:
    return ["bubblewrap"]


def _back_end(name: str, network: Network) -> Sandbox:
    return Bubblewrap(network)


def _standing(name: str) -> Standing:
    try:
        _require_sound(name)
    except SandboxError as error:
        return Standing(name, str(error), _back_end(name, Network()).fix)
    return Standing(name)


@functools.cache  # a failure is not kept, so a running server sees it mended
def _require_sound(name: str) -> None:
    check.require_sound(_back_end(name, Network()))
