"""One job, wherever it is run. It changes no source: it gives back a patch."""

import contextlib
import pickle
import subprocess
import sys
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from reknit.batch import packing
from reknit.batch.jobs import Order

if TYPE_CHECKING:
    from reknit.journal import Entry

# Without -P, a project's own json.py would be imported into Reknit.
WORKER = (sys.executable, "-P", "-m", "reknit.batch.worker")


@dataclass(frozen=True)
class Answer:
    """Its paths are relative to the project."""

    verdict: str  # or `error`
    message: str = ""
    entry: "Entry | None" = None
    is_proved: bool = False
    contents: dict[str, tuple[bytes, bytes]] = field(default_factory=dict)
    sources: tuple[str, ...] = ()
    is_repeatable: bool = False  # whether its run did nothing that a second would double
    tokens: int = 0
    cost: float | None = 0.0


def work(order: Order, archive: bytes | None) -> Answer:
    """In the project itself, or in a copy from `archive`."""
    place = packing.unpacked(archive, order) if archive else contextlib.nullcontext(order)
    pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
    # In a session of its own, a job cannot ask at the terminal, and it stops when its stdin closes.
    with (
        place as placed,
        subprocess.Popen(
            WORKER, stdin=pipe, stdout=pipe, stderr=nothing, start_new_session=True
        ) as process,
    ):
        assert process.stdin and process.stdout
        pickle.dump(placed, process.stdin)
        process.stdin.flush()
        said, status = process.stdout.read(), process.wait()
    if not said:
        return Answer("error", f"its process ended with status {status}")
    answer: Answer = pickle.loads(said)
    return answer
