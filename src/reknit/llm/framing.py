"""A chat template, opened up so that a prompt or a reply can be left unfinished."""

from typing import NamedTuple

SENTINEL = "REKNIT-PROMPT"
PROBE = [{"role": "user", "content": SENTINEL}]
TOP_TOKENS = 20


class Framing(NamedTuple):
    head: str
    tail: str

    @classmethod
    def of(cls, rendered: str) -> "Framing | None":
        """From what a model's template makes of `PROBE`."""
        head, found, tail = rendered.partition(SENTINEL)
        return cls(head, tail) if found else None
