"""What a Subject offers if its failure can be run again under the debugger."""

from collections.abc import Mapping, Sequence
from typing import Protocol, runtime_checkable

from reknit.records.repair import Patch
from reknit.seams.sandbox import Enclosure


class Hookup(Protocol):
    """The debugger's way to run a command, in a sandbox of its own."""

    @property
    def folder(self) -> str:
        """The one that is shared with that sandbox."""

    def run(
        self,
        enclosure: Enclosure,
        command: Sequence[str],
        files: Mapping[str, bytes],
        stdin: int,
        keep: Sequence[int],
    ) -> None: ...


@runtime_checkable
class Debuggable(Protocol):
    def debug(self, patch: Patch, hookup: Hookup) -> None:
        """Hand the hookup a trial's command, with the probe in it."""
