"""What is said to a model, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Prompt:
    text: str
    max_tokens: int
    temperature: float
    seed: int
    seconds: float
    lead: str = ""  # the start of the reply, already written; for a small model only
    ends: tuple[str, ...] = ()  # texts at which that reply is whole


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int
    reply_tokens: int
    odds: Mapping[str, float] = field(default_factory=dict)  # the likeliest next tokens
