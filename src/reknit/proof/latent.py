"""After a repair: suggestions for faults that have not crashed yet."""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import replace

from reknit.case import Case
from reknit.proof.choose import MARGIN
from reknit.proof.prove import Prover
from reknit.proposers.rules import Rules
from reknit.records.evidence import Failure
from reknit.records.repair import SURE, Attempt
from reknit.seams import CheckError, Subject

MAX_FAULTS = 3


def suggestions(subject: Subject, repaired: Case) -> Iterator[tuple[Failure, Attempt | None]]:
    prover = Prover(subject, "it is on a path that this run did not take")
    with contextlib.suppress(CheckError):
        for failure in itertools.islice(repaired.language.latent(repaired), MAX_FAULTS):
            case = replace(repaired, failure=failure, attempts=[])
            best, *others = [*next(Rules().propose(case)), None]
            is_clear = (
                best
                and best.support >= SURE
                and not any(each and best.support - each.support < MARGIN for each in others)
            )
            attempt = prover.prove(case, best) if best and is_clear else None
            yield failure, attempt if attempt and attempt.result != "rejected" else None
