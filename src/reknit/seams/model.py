"""What a language model must offer."""

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import Protocol

from reknit.records.model import Prompt, Reply
from reknit.seams import Face

SMALL = 4_000_000_000  # parameters
# How servers say that a prompt does not fit: few of them have a code for it.
TOO_LONG = re.compile(r"(?i)context.?(length|window|size|limit)|prompt (is too long|length)")


class ModelError(Exception):
    """A model cannot answer. The message says why, and what to do."""


class Overflow(ModelError):
    """A shorter prompt may fit."""

    def __init__(self, detail: str) -> None:
        super().__init__(f"the prompt is too long for its context ({detail})")


class TimedOut(ModelError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"it timed out after {max(seconds, 0):.0f} s; --time-limit allows more")


def failure(message: str) -> ModelError:
    """For an engine's own words."""
    return Overflow(message) if TOO_LONG.search(message) else ModelError(message)


@contextlib.contextmanager
def reading_answer() -> Iterator[None]:
    """What answers at an address may be another program altogether."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ModelError(f"its server gave no usable answer ({error!r:.200})") from error


@contextlib.contextmanager
def making_client() -> Iterator[None]:
    """The HTTP libraries read the environment, and have errors of many kinds for what they find."""
    try:
        yield
    except Exception as error:
        advice = "check its address, SSL_CERT_FILE and the proxy variables"
        raise ModelError(f"no connection can be set up; {advice} ({error})") from error


class Model(Protocol):
    name: str
    # These hold once it is prepared.
    is_small: bool  # it needs short prompts, and repeats its mistakes
    takes_lead: bool  # it is small, and can be given a reply's first words
    is_remote: bool
    thinks: bool  # it is known to spend tokens on reasoning before it replies

    def prepare(self, face: Face) -> None:
        """Download or check what is needed. This does not count against the time limit."""

    def complete(self, prompt: Prompt, stop: Callable[[str], bool]) -> Reply:
        """Generate until `stop`, given the text so far, says that it is enough."""

    def next_call(self, prompt: Prompt) -> Reply:
        """Its next call of one of the prompt's tools; None in the reply if it made no valid one."""

    def price(self, usage: Reply) -> float | None:
        """What a reply's tokens cost in dollars, if that is known."""

    def next_tokens(self, text: str, seconds: float) -> Reply:
        """The odds of what follows the start of a prompt; none if the model does not give them."""
