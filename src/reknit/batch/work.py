"""One job, wherever it is run. It changes no source: it gives back a patch."""

import contextlib
import io
import os
import pickle
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass, field, replace

from reknit import loop
from reknit.batch.jobs import Order
from reknit.cli.main import job_of
from reknit.journal import Entry, Journal
from reknit.records.events import Event
from reknit.records.job import ReknitError
from reknit.secrets import Masker
from reknit.subjects.real_run import Program
from reknit.subjects.script import Script
from reknit.subjects.suite import command
from reknit.subjects.suite.subject import Suite


@dataclass(frozen=True)
class Answer:
    """Its paths are relative to the project."""

    verdict: str  # or `error`
    message: str = ""
    entry: Entry | None = None
    is_proved: bool = False
    contents: dict[str, tuple[bytes, bytes]] = field(default_factory=dict)
    sources: tuple[str, ...] = ()
    is_repeatable: bool = False  # whether its run did nothing that a second would double
    tokens: int = 0
    cost: float | None = 0.0


def work(order: Order, flags: dict[str, object], archive: bytes | None) -> Answer:
    """In the project itself, or in a copy from `archive`. A job has a process to itself."""
    with tempfile.TemporaryDirectory(prefix="reknit-batch-") as folder:
        if archive:
            root = os.path.join(os.path.realpath(folder), "project")
            with tarfile.open(fileobj=io.BytesIO(archive)) as packed:
                packed.extractall(root, filter="data")
            order = _moved(order, root)
        exchange = os.path.join(folder, "exchange")
        with open(exchange, "wb") as file:
            pickle.dump((order, flags), file)
        nothing = subprocess.DEVNULL
        words = [sys.executable, "-P", "-m", "reknit.batch.worker", exchange]
        status = subprocess.call(words, stdin=nothing, stdout=nothing, stderr=nothing)
        with open(exchange, "rb") as file:
            answer = pickle.load(file)
    return (
        answer
        if isinstance(answer, Answer)
        else Answer("error", f"its process ended with status {status}")
    )


def _moved(order: Order, root: str) -> Order:
    def moved(path: str) -> str:
        return root + path[len(order.root) :] if f"{path}/".startswith(f"{order.root}/") else path

    words = order.words
    if words and moved(order.cwd) == order.cwd:  # it starts from outside its project
        words = (os.path.realpath(os.path.join(order.cwd, words[0])), *words[1:])
    cwd = moved(order.cwd) if moved(order.cwd) != order.cwd else root
    return replace(order, words=tuple(map(moved, words)), cwd=cwd, root=root)


class _Unattended:
    def emit(self, event: Event) -> None:
        pass

    def ask(self, question: str) -> None:
        return None


class _InMemory(Journal):
    def _open(self) -> None:
        raise ReknitError("only the caller of a batch writes")


def answer(order: Order, flags: dict[str, object]) -> Answer:
    try:
        os.chdir(order.cwd)
        return _healed(order, flags | {"bug": order.bug} if order.bug else dict(flags))
    except (ReknitError, OSError) as error:
        return Answer("error", Masker().mask(str(error)))


def _healed(order: Order, flags: dict[str, object]) -> Answer:
    flags |= {"dry_run": True} | ({"test": order.test} if order.test else {})
    job, project = job_of(list(order.words), flags)
    subject: Script | Suite
    if order.test:
        outcome = command.run(job)
        if outcome.ending.status == 0 and not outcome.ending.timed_out:
            return Answer("healthy")
        subject = Suite.after(job, project, outcome)
    else:
        program = Program(job, project, recorded=order.stdin.encode())
        subject = Script.after(program, program.run())
    with contextlib.closing(subject), contextlib.closing(_InMemory(or_in_memory=True)) as journal:
        if not subject.failure:
            return Answer("healthy")
        end = loop.heal(subject, subject.failure, _Unattended(), journal)
        assert end.id
        contents = journal.contents(end.id)
        return Answer(
            end.verdict,
            end.message.partition(loop.TO_TAKE)[0],
            journal.entry(end.id),
            end.message.startswith(loop.DRY_RUN),
            {os.path.relpath(path, order.root): pair for path, pair in contents.items()},
            tuple(os.path.relpath(path, order.root) for path in subject.failure.runtime.loaded),
            isinstance(subject, Suite) or not subject.effects(),
            end.tokens,
            end.cost,
        )
