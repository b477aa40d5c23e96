"""The process of one job. Its order comes on stdin, and its answer goes to stdout."""

import contextlib
import os
import pickle
import sys
from typing import TYPE_CHECKING

from reknit.batch.jobs import Order
from reknit.batch.work import Answer, Saved
from reknit.cli.main import job_of
from reknit.records.job import ReknitError
from reknit.running import lifeline
from reknit.subjects import first_run

if TYPE_CHECKING:
    from reknit.subjects.script import Script
    from reknit.subjects.suite.subject import Suite


def main() -> None:
    order = pickle.load(sys.stdin.buffer)
    with open(os.dup(1), "wb") as channel:
        os.dup2(2, 1)  # the program's output is dropped
        lifeline.hold()
        try:
            answer = _answer(order)
        except Exception as error:
            from reknit.secrets import Masker

            is_plain = isinstance(error, ReknitError | OSError)
            said = str(error) if is_plain else f"Reknit itself failed: {error!r}"
            answer = Answer("error", Masker().mask(said))
        pickle.dump(answer, channel)


def _answer(order: Order) -> Answer:
    os.chdir(order.cwd)
    flags = {**order.flags, "dry_run": True} | ({"test": order.test} if order.test else {})
    ran = first_run.run(*job_of(list(order.words), flags), os.fsencode(order.stdin))
    if ran.is_clean:
        return Answer("healthy")
    with contextlib.closing(ran.subject()) as subject:
        return _healed(subject, order.root)


def _healed(subject: "Script | Suite", root: str) -> Answer:
    """Its imports are here, as a healthy job needs none of them."""
    from reknit import loop
    from reknit.cli.face import Unattended
    from reknit.journal import Journal
    from reknit.subjects.script import Script

    if not (failure := subject.failure):
        return Answer("healthy")
    face, journal = Unattended(), Journal(is_kept=False)
    end = loop.heal(subject, failure, face, journal)
    assert end.id
    said = [face.failure, end.message, *face.notices] if end.verdict == "unfixed" else []
    saved = [
        Saved(
            entry,
            {
                os.path.relpath(path, root): pair
                for path, pair in journal.contents(entry.id).items()
            },
        )
        for entry in journal.run_of(end.id)
    ]
    loaded = [os.path.relpath(path, root) for path in failure.runtime.loaded]
    return Answer(
        end.verdict,
        "; ".join(said) or end.reason or end.message,
        tuple(saved),
        end.proved,
        (*loaded, *(path for each in saved for path in each.contents)),
        not (isinstance(subject, Script) and subject.effects()),
        end.tokens,
        end.cost,
    )


if __name__ == "__main__":
    main()
