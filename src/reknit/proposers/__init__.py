"""Sources of patches."""

from reknit.journal import Journal
from reknit.proposers.model import ModelProposer
from reknit.proposers.rules import Rules
from reknit.records.job import Settings
from reknit.seams import Face, Proposer


def cheapest_first(settings: Settings, face: Face, journal: Journal) -> list[Proposer]:
    return [Rules(), ModelProposer(settings, face, journal)]
