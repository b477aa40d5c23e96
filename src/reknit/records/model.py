"""What is said to a model, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, str] = field(default_factory=dict)  # each a text, with its meaning


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Mapping[str, str]  # one for each of the tool's parameters


@dataclass(frozen=True)
class Step:
    call: Call
    result: str


@dataclass(frozen=True)
class Prompt:
    text: str
    max_tokens: int
    temperature: float
    seed: int
    seconds: float
    lead: str = ""  # the start of the reply, already written; only where `takes_lead`
    ends: tuple[str, ...] = ()  # texts at which that reply is whole
    tools: tuple[Tool, ...] = ()  # for `next_call`
    steps: tuple[Step, ...] = ()  # the calls so far


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int
    reply_tokens: int
    odds: Mapping[str, float] = field(default_factory=dict)  # the likeliest next tokens
    call: Call | None = None
    cached_tokens: int = 0  # those of the prompt that the provider had kept, which cost less
    is_cut: bool = False  # by the prompt's `max_tokens`
    has_overflowed: bool = False  # by the model's context
    has_thought: bool = False
    refusal: str = ""
