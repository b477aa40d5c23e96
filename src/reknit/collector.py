"""Python's cycle collector."""

import contextlib
import gc
from collections.abc import Iterator

THRESHOLD = 100_000


@contextlib.contextmanager
def calmed() -> Iterator[None]:
    """Imports, syntax trees and copied state are many objects and little garbage."""
    before = gc.get_threshold()[0]
    gc.set_threshold(before and max(before, THRESHOLD))
    try:
        yield
    finally:
        if gc.get_threshold()[0] == THRESHOLD:  # else the program has chosen its own
            gc.set_threshold(before)
