"""What the back ends' sessions have in common: each run has its own scratch folder."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from reknit.sandbox import scratch
from reknit.sandbox.network import Network
from reknit.seams.sandbox import Confined, Enclosure, SandboxError


@dataclass(frozen=True)
class Run:
    enclosure: Enclosure
    command: Sequence[str]
    patched: Mapping[str, str]  # the file that stands for each real path
    stdin: int
    keep: Sequence[int]
    seconds: float
    folder: str
    is_unwanted: Callable[[], bool]


class Session:
    def __init__(
        self, enclosure: Enclosure, network: Network, confine: Callable[[Run], Confined]
    ) -> None:
        self._enclosure, self._network, self._confine = enclosure, network, confine
        self._closed = threading.Event()
        self._changed = threading.Condition()
        self._running = 0

    def run(
        self,
        command: Sequence[str],
        files: Mapping[str, bytes],
        stdin: int,
        keep: Sequence[int],
        seconds: float,
    ) -> Confined:
        self._count(+1)
        try:
            with scratch.folder() as folder:
                patched = scratch.patched({**self._network.files, **files}, folder)
                request = command, patched, stdin, keep, seconds, folder, self._closed.is_set
                return self._confine(Run(self._enclosure, *request))
        except OSError as error:
            raise SandboxError(f"the sandbox could not start ({error})") from error
        finally:
            self._count(-1)

    def close(self) -> None:
        """End what other threads are still running, and wait until their files are gone."""
        self._closed.set()
        with self._changed:
            self._changed.wait_for(lambda: not self._running)

    def _count(self, change: int) -> None:
        with self._changed:
            self._running += change
            self._changed.notify_all()
