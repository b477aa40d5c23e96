"""One job, wherever it is run. It changes no source: it gives back a patch."""

import pickle
import select
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from reknit.batch.jobs import Order

if TYPE_CHECKING:
    from reknit.journal import Entry

# Without -P, a project's own json.py would be imported into Reknit.
WORKER = (sys.executable, "-P", "-m", "reknit.batch.worker")
POLL_MILLISECONDS = 200


class Saved(NamedTuple):
    entry: "Entry"
    contents: dict[str, tuple[bytes, bytes]]


@dataclass(frozen=True)
class Answer:
    """Its paths are relative to the project."""

    verdict: str  # or `error`
    message: str = ""
    saved: tuple[Saved, ...] = ()  # its entry for the journal, and then any rivals
    is_proved: bool = False
    sources: tuple[str, ...] = ()  # those that it ran, or has a patch for
    is_repeatable: bool = False  # whether its run did nothing that a second would double
    tokens: int = 0
    cost: float | None = 0.0


def work(order: Order, is_abandoned: Callable[[], bool] = lambda: False) -> Answer:
    pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
    # In a session of its own, a job cannot ask at the terminal, and it stops when its stdin closes.
    with subprocess.Popen(
        WORKER, stdin=pipe, stdout=pipe, stderr=nothing, start_new_session=True
    ) as process:
        assert process.stdin and process.stdout
        pickle.dump(order, process.stdin)
        process.stdin.flush()
        answered = select.poll()
        answered.register(process.stdout)
        while not answered.poll(POLL_MILLISECONDS):
            if is_abandoned():
                process.stdin.close()
        said, status = process.stdout.read(), process.wait()
    if not said:
        return Answer("error", f"its process ended with status {status}")
    answer: Answer = pickle.loads(said)
    return answer
