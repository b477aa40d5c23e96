"""Inputs like the run's own, on which to compare patches that agree on that one."""

import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

COUNT = 6
MAX_BYTES = 1 << 16
NUMBER = re.compile(r"(?<![\w.:/-])\d{1,9}(?![\w:/-])")


@dataclass(frozen=True)
class Variant:
    description: str
    stdin: bytes
    files: Mapping[str, bytes]


def of(stdin: bytes, inputs: Mapping[str, str]) -> Iterator[Variant]:
    """The same for the same input. Only numbers change, so the layout stays valid."""
    texts = {name: text for name, text in inputs.items() if len(text) < MAX_BYTES}
    texts = {name: text for name, text in texts.items() if NUMBER.search(text)}
    for seed in range(COUNT if texts else 0):
        varied = {name: _varied(text, random.Random(seed)) for name, text in texts.items()}
        name, text = next(iter(varied.items()))
        description = f"try {name.rpartition('/')[2]} as {text[:60]!r}{'...' * (len(text) > 60)}"
        files = {name: text.encode() for name, text in varied.items()}
        yield Variant(description, files.pop("stdin", stdin), files)


def _varied(text: str, chance: random.Random) -> str:
    first, newline, rest = text.partition("\n")
    # The first of several lines often counts the others.
    kept, free = (first + newline, rest) if rest.strip() and chance.random() < 0.7 else ("", text)
    numbers = [int(number) for number in NUMBER.findall(free)]

    def other(match: re.Match[str]) -> str:
        value = int(match[0])
        nearby = [value, value + 1, max(1, value - 1), chance.randint(1, 2 * value + 3)]
        return str(chance.choice([*nearby, chance.choice(numbers)]))

    return kept + NUMBER.sub(other, free)
