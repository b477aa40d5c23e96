"""Count the assertions that a test makes. One that passes by making none shows nothing."""

from __future__ import annotations

import contextlib
import dis
import functools
import linecache
import os
import re
import sys
import types
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

ASSERTION = re.compile(
    r"\s*(assert |(with )?[\w.]*(assert\w*|raises)\()"
    r"(?!(False|True|0|\d == \d) *([,)#]|$))"  # a test gets to those only when it has failed
)
OF_ALL = re.compile(r"assert(True\(| )all\(")


@contextlib.contextmanager
def counted(files: Collection[str]) -> Iterator[Counter[object]]:
    """How often each assertion runs, of those in the functions of the files that are called."""
    counts: Counter[object] = Counter()

    def enter(frame: types.FrameType, event: str, _: object) -> Any:
        if _real(frame.f_code.co_filename) not in files:
            return None
        counts.update(dict.fromkeys(_assertions(frame.f_code), 0))
        return step

    def step(frame: types.FrameType, event: str, result: object) -> Any:
        place = frame.f_code.co_filename, frame.f_lineno or 0
        if event == "line" and place in counts:
            counts[place] += 1
        elif event == "return" and frame.f_code.co_name == "<genexpr>" and result is not None:
            # `all` of nothing is true, so its items count apart.
            counts.update([(place, "item")] if OF_ALL.search(linecache.getline(*place)) else [])
        return step

    sys.settrace(enter)
    try:
        yield counts
    finally:
        sys.settrace(None)


@functools.cache
def _assertions(code: types.CodeType) -> list[tuple[str, int]]:
    places = [(code.co_filename, line or 0) for _, line in dis.findlinestarts(code)]
    return [place for place in places if ASSERTION.match(linecache.getline(*place))]


_real = functools.cache(os.path.realpath)
