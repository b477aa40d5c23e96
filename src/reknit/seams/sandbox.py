"""What a sandbox must offer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from reknit.records.job import Ending


class SandboxError(Exception):
    """The sandbox cannot run the program. The message says why, and what to do."""


@dataclass(frozen=True)
class Enclosure:
    """What a sandbox shows of the machine. Nothing written in it lasts."""

    cwd: str
    environment: Mapping[str, str]
    readable: tuple[str, ...]
    writable: tuple[str, ...]  # copies of files and folders
    empty: tuple[str, ...] = ()  # folders that exist, with nothing of the host's in them
    shared: str | None = None  # a folder of Reknit's own, in which what is written does last
    hidden: tuple[str, ...] = ()  # folders that, like home, stay unseen even inside a system one


@dataclass(frozen=True)
class Confined:
    """How a run in the sandbox went."""

    ending: Ending
    output: bytes  # the start of stdout
    digest: str  # of all of it
    errors: str  # the end of stderr
    exceeded: str | None = None  # a cap other than time


class Session(Protocol):
    def run(
        self,
        command: Sequence[str],
        files: Mapping[str, bytes],
        stdin: int,
        keep: Sequence[int],
        seconds: float,
    ) -> Confined:
        """Run with `files` in place of the real ones, and the descriptors in `keep` open."""

    def close(self) -> None: ...


class Sandbox(Protocol):
    @property
    def fix(self) -> str:
        """What to do where it does not hold."""

    def open(self, enclosure: Enclosure) -> Session: ...
