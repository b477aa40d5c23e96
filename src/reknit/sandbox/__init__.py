"""Choose a sandbox that holds. Each back end is one file."""

import functools
import sys
from collections.abc import Sequence
from typing import NamedTuple

from reknit.records.job import Settings
from reknit.sandbox import check
from reknit.sandbox.bubblewrap import Bubblewrap
from reknit.sandbox.landlock import Landlock
from reknit.sandbox.network import Network
from reknit.seams.sandbox import Enclosure, Sandbox, SandboxError

ENGINES = ("podman", "docker")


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
        standings.append(_standing(name, settings.image))
        if standings[-1].holds:
            return _back_end(name, settings.image, Network.allowed(settings))
    problems = "; ".join(f"{each.name}: {each.problem}" for each in standings)
    raise SandboxError(f"there is no sandbox ({problems}); {standings[0].fix}")


def survey(settings: Settings) -> list[Standing]:
    """Each back end that these settings could use. Trials run in the first that holds."""
    return [_standing(name, settings.image) for name in _candidates(settings)]


def _candidates(settings: Settings) -> Sequence[str]:
    if settings.sandbox:
        return [settings.sandbox]
    if settings.image:
        return ENGINES
    return ["seatbelt"] if sys.platform == "darwin" else ["bubblewrap", "landlock"]


def _back_end(name: str, image: str | None, network: Network) -> Sandbox:
    if name in ENGINES:
        from reknit.sandbox.container import Container

        return Container(name, image, network)
    if name == "seatbelt":
        from reknit.sandbox.seatbelt import Seatbelt

        return Seatbelt(network)
    return Landlock(network) if name == "landlock" else Bubblewrap(network)


def _standing(name: str, image: str | None) -> Standing:
    if image and name not in ENGINES:
        return Standing(name, "it takes no image", "leave out --image, or use --sandbox podman")
    try:
        _require_sound(name, image)
    except (SandboxError, OSError) as error:
        return Standing(name, str(error), _back_end(name, image, Network()).fix)
    return Standing(name)


@functools.cache  # a failure is not kept, so a running server sees it mended
def _require_sound(name: str, image: str | None) -> None:
    if image and sys.platform == "linux":
        # The check is in Python, which the image need not have: it is only seen to be there.
        _back_end(name, image, Network()).open(Enclosure("/", {}, (), ())).close()
        image = None
    check.require_sound(_back_end(name, image, Network()))
