"""The one place where a model's calls are charged to the budget, and stopped by it."""

import time
from collections.abc import Callable
from dataclasses import replace

from reknit.case import Budget
from reknit.llm import calling, prompting
from reknit.records.events import Notice
from reknit.records.model import Prompt, Reply
from reknit.seams import Face
from reknit.seams.model import Model, ModelError, Overflow, TimedOut

FRAMING_TOKENS = 50  # a provider's own, around the prompt
TOOL_TOKENS = 600  # and its instructions for the use of tools
# Tokens to add, in turn, for a model whose reply was cut off.
ROOM_TO_TALK = (1024,)
ROOM_TO_THINK = (4096, 16384)


class Metered:
    """A Model that charges for another."""

    def __init__(self, model: Model, budget: Budget, max_cost: float, share: float = 1) -> None:
        """`share`: how much of the time that is left one call may take."""
        self.name = model.name
        self.is_small = self.takes_lead = self.is_remote = self.thinks = False
        self._model, self._budget, self._max_cost, self._share = model, budget, max_cost, share
        self._is_prepared = False
        self._dearest = 0.0
        self._room = 0

    def prepare(self, face: Face) -> None:
        if self._is_prepared:
            return
        model = self._model
        with self._budget.paused():
            model.prepare(face)
        self.is_small, self.takes_lead = model.is_small, model.takes_lead
        self.is_remote, self.thinks = model.is_remote, model.thinks
        self._room = ROOM_TO_THINK[0] * self.thinks
        if self.is_remote and self.price(Reply("", 1, 1)) is None:
            if not self._max_cost:
                raise ModelError("its price is unknown, and --max-cost is 0")
            face.emit(Notice(f"{self.name}: its price is unknown, so --max-cost cannot limit it"))
        self._is_prepared = True

    def price(self, usage: Reply) -> float | None:
        return self._model.price(usage)

    def complete(self, prompt: Prompt, stop: Callable[[str], bool]) -> Reply:
        return self._whole(prompt, lambda asked: self._model.complete(asked, stop), stop)

    def next_call(self, prompt: Prompt) -> Reply:
        return self._whole(prompt, self._model.next_call, lambda _: False)

    def next_tokens(self, text: str, seconds: float) -> Reply:
        return self._charged(self._model.next_tokens(text, seconds * self._share))

    def _whole(
        self, prompt: Prompt, ask: Callable[[Prompt], Reply], is_enough: Callable[[str], bool]
    ) -> Reply:
        """Ask again with more room while the reply is cut off. A small model only rambles on."""
        while True:
            seconds = min(prompt.seconds, self._budget.seconds * self._share)
            deadline, limit = time.monotonic() + seconds, prompt.max_tokens + self._room
            reply = self._call(replace(prompt, max_tokens=limit, seconds=seconds), ask)
            if reply.refusal:
                raise ModelError(f"it refused to answer ({reply.refusal[:300]})")
            if reply.call or is_enough(reply.text):
                return reply
            # The last model, if small, is sampled until time is up, and its samples still count.
            if time.monotonic() > deadline and (self._share < 1 or not self.is_small):
                raise TimedOut(seconds)
            if prompt.lead:
                return reply
            if reply.has_overflowed:
                raise Overflow("it filled up during the reply")
            has_thought = reply.has_thought or not prompting.spoken(reply.text).strip()
            if not reply.is_cut or (self.is_small and not has_thought):
                return reply
            rooms = ROOM_TO_THINK if has_thought else ROOM_TO_TALK
            if self._room >= rooms[-1]:
                raise ModelError(f"its reply was cut off, even with room for {limit} tokens")
            self._room = next(room for room in rooms if room > self._room)

    def _call(self, prompt: Prompt, ask: Callable[[Prompt], Reply]) -> Reply:
        # No token is shorter than a byte, so this is the most that the call can cost.
        text = calling.described(prompt) if prompt.tools else prompt.text
        tokens = len(text.encode(errors="replace")) + FRAMING_TOKENS
        worst = self.price(Reply("", tokens + TOOL_TOKENS * bool(prompt.tools), prompt.max_tokens))
        if worst and self._budget.cost + max(worst, self._dearest) > self._max_cost:
            raise ModelError(f"stopped, as its next call could pass --max-cost {self._max_cost:g}")
        try:
            return self._charged(ask(prompt))
        except TimedOut:
            if self.is_remote:  # it may be billed all the same
                self._budget.cost += worst or 0
                self._budget.has_unknown_cost = True
            raise

    def _charged(self, reply: Reply) -> Reply:
        if tokens := reply.prompt_tokens + reply.reply_tokens:
            cost = self.price(reply)
            self._budget.tokens += tokens
            self._budget.cost += cost or 0
            self._budget.has_unknown_cost |= cost is None
            self._dearest = max(self._dearest, cost or 0)
        return reply
