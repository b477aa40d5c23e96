"""Count the assertions that a test makes. One that passes by making none shows nothing."""

from __future__ import annotations

import contextlib
import functools
import linecache
import os
import re
import sys
import types
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

# Not `assert False`, which a test reaches only when it has failed already.
ASSERTION = re.compile(r"\s*(assert\b(?! +(False|0)\b *(,|$))|(with )?[\w.]*(assert\w*|raises)\()")
OF_ALL = re.compile(r"assert(True\(| )all\(")


@contextlib.contextmanager
def counted(files: Collection[str]) -> Iterator[Counter[object]]:
    """How often each assertion in the files runs."""
    counts: Counter[object] = Counter()

    def enter(frame: types.FrameType, event: str, _: object) -> Any:
        return step if _real(frame.f_code.co_filename) in files else None

    def step(frame: types.FrameType, event: str, result: object) -> Any:
        place = frame.f_code.co_filename, frame.f_lineno or 0
        if event == "line" and ASSERTION.match(linecache.getline(*place)):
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


_real = functools.cache(os.path.realpath)
