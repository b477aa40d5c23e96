"""Sources of patches."""

from reknit.journal import Journal
from reknit.proposers.model import ModelProposer
from reknit.proposers.rules import Rules
from reknit.proposers.search import Search
from reknit.seams import Face, Proposer, Subject


def cheapest_first(
    subject: Subject, face: Face, journal: Journal, has_trials: bool
) -> list[Proposer]:
    search = [Search(subject, face)] if has_trials else []
    model = ModelProposer(subject.job.settings, face, journal)
    proposers: list[Proposer] = [Rules(), *search, model]
    if has_trials and subject.job.settings.debugger:
        from reknit.proposers.debugger import DebuggerProposer

        proposers.append(DebuggerProposer(subject, face, model.cascade))
    return proposers
