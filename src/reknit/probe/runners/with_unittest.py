"""unittest, and Django's runner on top of it."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Iterator
from typing import Any

from .recorder import Recorder

OUTCOMES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}


def hook(runner_module: Any, recorder: Recorder) -> None:
    def run(runner: Any, suite: Any) -> Any:
        if not recorder.claim("unittest"):
            return original(runner, suite)
        recorder.hide()
        if "socket" in recorder.orders:
            _serve(recorder, {test.id(): test for test in _flattened(suite)})
        kinds = {
            kind for test in _flattened(suite) if hasattr(test, "id") for kind in type(test).__mro__
        }
        recorder.supporting([sys.modules.get(kind.__module__) for kind in kinds])
        runner.failfast = runner.failfast and not recorder.orders.get("whole")
        make = runner._makeResult
        runner._makeResult = lambda: _recording(make(), recorder)
        result = original(runner, suite)
        recorder.write("ended", None)
        return result

    original, runner_module.TextTestRunner.run = runner_module.TextTestRunner.run, run
    loader: Any = __import__("unittest.loader", fromlist=["loader"])

    # The loader keeps only the text of a failed import, so the error is caught on its way there.
    def failed_import(name: str, *rest: Any) -> Any:
        if not recorder.runner and (error := sys.exc_info()[1]):
            recorder.failed(name, error)
        return make_failed(name, *rest)

    make_failed, loader._make_failed_import_test = loader._make_failed_import_test, failed_import


def _flattened(suite: Any) -> Iterator[Any]:
    for each in suite:
        yield from _flattened(each) if hasattr(each, "addTest") else [each]


def _recording(result: Any, recorder: Recorder) -> Any:
    started = time.perf_counter()

    def note(test: Any, outcome: str, error: Any) -> None:
        # A module that fails or is skipped at import goes by its own name.
        name = re.sub(r"^unittest\.loader\.\w+\.", "", test.id())
        if outcome == "failed" and type(test).__name__ in ("_FailedTest", "_ErrorHolder"):
            recorder.write("uncollected", name)
        else:
            recorder.write("test", (name, outcome, time.perf_counter() - started))
        if (
            outcome == "failed"
            and isinstance(error, tuple)
            and type(test).__name__ != "_FailedTest"
        ):
            recorder.failed(test.id(), error[1], _compared(error[2]))

    def wrap(name: str) -> None:
        def method(test: Any, *rest: Any) -> Any:
            nonlocal started
            if name == "startTest":
                recorder.current, started = test.id(), time.perf_counter()
            elif name in OUTCOMES:
                note(test, OUTCOMES[name], rest[0] if rest else None)
            elif rest[1]:  # a subtest that failed
                note(test, "failed", rest[1])
            return original(test, *rest)

        original = getattr(result, name)
        setattr(result, name, method)

    for name in (*OUTCOMES, "startTest", "addSubTest"):
        wrap(name)
    return result


def _compared(trace: Any) -> tuple[Any, ...]:
    while trace:
        names = trace.tb_frame.f_locals
        if "__unittest" in trace.tb_frame.f_globals and "first" in names and "second" in names:
            return names["first"], names["second"]
        trace = trace.tb_next
    return ()


def _serve(recorder: Recorder, tests: dict[str, Any]) -> None:
    import unittest

    from . import worker

    def run(name: str, following: str | None) -> bool:
        result = unittest.TestResult()
        vars(result)["_exc_info_to_string"] = lambda *_: ""
        unittest.TestSuite([tests[name]]).run(result)
        return result.wasSuccessful() and not result.skipped

    worker.serve(recorder, list(tests), run)
