"""The part of a Python file around a place, which parses by itself in a fraction of the time."""

from __future__ import annotations

import bisect
import functools
import re

STRING = (
    r"""\"\"\"(?:\\.|[^\\])*?\"\"\"|'''(?:\\.|[^\\])*?'''"""
    r"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
)
# Comments and strings are matched too, so that what they hold is passed over.
HEAD = re.compile(rf"\#[^\n]*|{STRING}|\n(@|def |async def |class )", re.DOTALL)


def around(text: str, start: int, end: int) -> tuple[int, int]:
    """From the top-level definition before `start` to the end of the first one after `end`."""
    cuts = _cuts(text)
    first, last = bisect.bisect_left(cuts, start) - 1, bisect.bisect_right(cuts, end) + 1
    return cuts[max(first, 0)], cuts[min(last, len(cuts) - 1)]


def in_place(text: str, start: int, excerpt: str) -> str:
    """An excerpt that starts at `start`, with blank lines above it so as to keep its numbers."""
    return "\n" * text.count("\n", 0, start) + excerpt


@functools.lru_cache(maxsize=16)
def _cuts(text: str) -> list[int]:
    cuts, is_decorated = [0], text.startswith("@")
    for found in HEAD.finditer(text):
        if found[1]:
            if not is_decorated:
                cuts.append(found.start(1))
            is_decorated = found[1] == "@"
    return [*cuts, len(text)]
