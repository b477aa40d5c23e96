"""Which lines of the project run, by Reknit's own copy of coverage.py."""

from __future__ import annotations

import contextlib
import os
import sys
import warnings
from collections.abc import Callable
from typing import Any


def start(orders: dict[str, Any]) -> Callable[[], dict[str, list[int]]]:
    """Gives a function that says which lines have run since it was last called."""
    os.environ.pop("COVERAGE_CORE", None)
    sys.path.insert(0, orders["tools"])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import coverage

        include = [os.path.join(orders["root"], "*")]
        tracer = coverage.Coverage(None, config_file=False, include=include, omit=["*-packages/*"])
        # `sysmon` reports a line only once. An old copy lacks the option.
        with contextlib.suppress(coverage.CoverageException):
            tracer.set_option("run:core", "ctrace")
        tracer.start()
    # Saving each test's lines to coverage's database would take longer than most tests.
    traced: Any = vars(tracer)["_collector"].data

    def take() -> dict[str, list[int]]:
        taken = {path: list(lines) for path, lines in list(traced.items()) if lines}
        for lines in list(traced.values()):
            lines.clear()
        return taken

    return take
