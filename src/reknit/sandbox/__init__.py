"""One Sandbox back end a file."""

from reknit.records.job import Settings
from reknit.sandbox.bubblewrap import Bubblewrap
from reknit.seams.sandbox import Sandbox


def best(settings: Settings) -> Sandbox:
    return Bubblewrap()
