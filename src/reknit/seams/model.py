"""What a language model must offer."""

from collections.abc import Callable
from typing import Protocol

from reknit.records.model import Prompt, Reply
from reknit.seams import Face


class ModelError(Exception):
    """A model cannot answer. The message says why, and what to do."""


class Model(Protocol):
    name: str
    is_small: bool  # once prepared: it needs short prompts, and can be given a reply's first words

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
