"""A model looks around in a stopped program. Nothing reaches it unmasked."""

import time
from dataclasses import dataclass, field, replace

from reknit.debugging import tools
from reknit.llm import calling, prompting
from reknit.records.events import Working
from reknit.records.model import Call, Prompt, Step, Tool
from reknit.seams import Face
from reknit.seams.model import Model
from reknit.secrets import Masker

MAX_TOKENS = 1000
# A small model reads slowly, and loses its way in a long dialogue.
MAX_STEPS, SMALL_STEPS = 12, 3
MAX_RESULT, SMALL_RESULT = 1500, 500


@dataclass
class Inquiry:
    model: Model
    face: Face
    masker: Masker
    question: str
    seconds: float
    attempt: int = 0  # the first takes the likeliest words, and later ones are samples
    steps: list[Step] = field(default_factory=list)
    said: str = ""  # what it wrote in place of a call

    def __post_init__(self) -> None:
        self._deadline = time.monotonic() + self.seconds

    def look(self, actions: tools.Actions, last: Tool = tools.READY) -> Call | None:
        """Carry out its calls, up to the `last`. If that has parameters, it is insisted on."""
        by_name = {tool.name: action for tool, action in actions}
        limit = SMALL_STEPS if self.model.is_small else MAX_STEPS
        while len(self.steps) < limit:
            call = self._next_call(*(tool for tool, _ in actions), last)
            if not call or call.tool == last.name:
                return call
            if call.tool != tools.STEP.name and any(call == each.call for each in self.steps[-1:]):
                break
            self.face.emit(Working(f"{self.model.name}: {self.masker.mask(worded(call))}"))
            self.note(call, by_name[call.tool](**self.unmasked(call)))
        return self._next_call(last) if last.parameters else None

    def unmasked(self, call: Call) -> dict[str, str]:
        return {name: self.masker.unmask(text) for name, text in call.arguments.items()}

    def note(self, call: Call, result: str) -> None:
        # Masked before it is cut, or half of a secret would pass.
        text, limit = self.masker.mask(result), SMALL_RESULT if self.model.is_small else MAX_RESULT
        self.steps.append(Step(call, text[:limit] + "..." * (len(text) > limit)))

    def write(
        self, request: str, max_tokens: int, lead: str = "", ends: tuple[str, ...] = ()
    ) -> str:
        """Its answer in plain text, which small models write better than any argument of a call."""
        lead, ends = (lead, ends) if self.model.takes_lead else ("", ())
        text = f"{calling.transcript(self._prompt())}\n\n{request}"
        prompt = replace(self._prompt(), text=text, steps=(), max_tokens=max_tokens)
        reply = self.model.complete(
            replace(prompt, lead=lead, ends=ends), lambda text: any(end in text for end in ends)
        )
        return prompting.spoken(lead + reply.text).strip()

    def _next_call(self, *offered: Tool) -> Call | None:
        if time.monotonic() >= self._deadline:
            return None
        reply = self.model.next_call(replace(self._prompt(), tools=offered))
        self.said = "" if reply.call else prompting.spoken(reply.text).strip()
        return reply.call

    def _prompt(self) -> Prompt:
        return Prompt(
            self.masker.mask(self.question),
            MAX_TOKENS // 5 if self.model.is_small else MAX_TOKENS,
            0.7 * bool(self.attempt),
            1 + self.attempt,
            self._deadline - time.monotonic(),
            steps=tuple(self.steps),
        )


def worded(call: Call) -> str:
    return " ".join([call.tool, *call.arguments.values()])
