"""One Sandbox back end a file."""

from reknit.sandbox.bubblewrap import Bubblewrap
from reknit.seams import Sandbox


def best() -> Sandbox:
    return Bubblewrap()
