"""The one place where a model's calls are charged to the budget, and stopped by it."""

from collections.abc import Callable
from dataclasses import replace

from reknit.case import Budget
from reknit.llm import calling
from reknit.records.model import Prompt, Reply
from reknit.seams import Face
from reknit.seams.model import Model, ModelError

FRAMING_TOKENS = 50  # a provider's own, around the prompt
TOOL_TOKENS = 600  # and its instructions for the use of tools


class Metered:
    """A Model that charges for another."""

    def __init__(self, model: Model, budget: Budget, max_cost: float) -> None:
        self.name, self.is_small = model.name, model.is_small
        self._model, self._budget, self._max_cost = model, budget, max_cost
        self._dearest = 0.0

    def prepare(self, face: Face) -> None:
        with self._budget.paused():
            self._model.prepare(face)
        self.is_small = self._model.is_small

    def price(self, usage: Reply) -> float | None:
        return self._model.price(usage)

    def complete(self, prompt: Prompt, stop: Callable[[str], bool]) -> Reply:
        return self._charged(self._model.complete(self._affordable(prompt), stop))

    def next_call(self, prompt: Prompt) -> Reply:
        return self._charged(self._model.next_call(self._affordable(prompt)))

    def next_tokens(self, text: str, seconds: float) -> Reply:
        return self._charged(self._model.next_tokens(text, seconds))

    def _affordable(self, prompt: Prompt) -> Prompt:
        # No token is shorter than a byte, so this is the most that the call can cost.
        text = calling.described(prompt) if prompt.tools else prompt.text
        tokens = len(text.encode(errors="replace")) + FRAMING_TOKENS
        worst = self.price(Reply("", tokens + TOOL_TOKENS * bool(prompt.tools), prompt.max_tokens))
        if worst and self._budget.cost + max(worst, self._dearest) > self._max_cost:
            raise ModelError(f"its next call could pass --max-cost (${self._max_cost:g})")
        return replace(prompt, seconds=min(prompt.seconds, self._budget.seconds))

    def _charged(self, reply: Reply) -> Reply:
        if tokens := reply.prompt_tokens + reply.reply_tokens:
            cost = self.price(reply)
            self._budget.tokens += tokens
            self._budget.cost += cost or 0
            self._budget.has_unknown_cost |= cost is None
            self._dearest = max(self._dearest, cost or 0)
        return reply
