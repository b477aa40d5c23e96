"""A warm interpreter in the sandbox, with the tests collected. Each request runs in forks of it."""

from __future__ import annotations

import contextlib
import gc
import json
import os
import re
import resource
import socket
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any, Optional

from . import assertions, covering, endless, forks, inputs
from .recorder import Recorder
from .swap import Program

Run = Callable[[str, Optional[str]], bool]

SLOWDOWN = 8  # how much longer than before a test may take with a candidate
SLACK_SECONDS = 0.015
EARNED_SECONDS = 0.25
EXTRA_MEMORY = 1 << 30
COVERED_TEST_SECONDS = 2
ENDLESS_TEST_SECONDS = 0.003  # what a test that never ends is expected to take, once it does

_clock = time.perf_counter


def serve(recorder: Recorder, tests: list[str], run: Run) -> None:
    """Never returns, unless this runner has none of the tests in question."""
    orders = recorder.orders
    if not set(orders["wanted"]) & set(tests):
        return
    silence = os.open(os.devnull, os.O_WRONLY)
    for descriptor in (1, 2):
        os.dup2(silence, descriptor)
    warnings.filterwarnings("ignore", "This process .* is multi-threaded")
    warnings.simplefilter("ignore", SyntaxWarning)
    forks.caps_waiting = orders["hangs"]
    _warm_up(run, [test for test in orders["wanted"] if test in tests][:3])
    worker = Worker(Program(orders["root"]), run, orders)
    gc.freeze()  # else a collection in a fork would copy every page
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(orders["socket"])
        stream = connection.makefile("rw")
        print(json.dumps(tests), file=stream, flush=True)
        for line in stream:
            action, arguments = json.loads(line)
            print(json.dumps(getattr(worker, action)(*arguments)), file=stream, flush=True)
    os._exit(0)


def _warm_up(run: Run, tests: list[str]) -> None:
    """Load what the tests would in every fork. They do not run here: that would leave state."""

    def rehearse() -> Iterator[Any]:
        forks.limit(COVERED_TEST_SECONDS, fatal=False)
        endless.watch(endless.NEXT_LOOK)
        with contextlib.suppress(BaseException):
            for test in tests:
                with contextlib.suppress(Exception, endless.EndlessLoop):
                    run(test, None)
        forks.limit(0)
        compiled = [each for each in vars(re)["_cache"] if each[0] is str]
        yield list(sys.modules), [(pattern, int(flags)) for _, pattern, flags in compiled]

    for modules, patterns in forks.collect(rehearse, 10 * COVERED_TEST_SECONDS):
        for name in modules:
            with contextlib.suppress(Exception):
                __import__(name)
        for pattern, flags in patterns:
            re.compile(pattern, flags)


class Worker:
    def __init__(self, program: Program, run: Run, orders: dict[str, Any]) -> None:
        self.program, self.orders, self._run = program, orders, run
        self.seconds: dict[str, float] = {}
        self.memory = 0
        with contextlib.suppress(FileNotFoundError), open("/proc/self/statm") as usage:  # Linux
            self.memory = int(usage.read().split()[5]) * resource.getpagesize() + EXTRA_MEMORY

    def passes(self, test: str, following: str | None = None) -> bool:
        try:
            return self._run(test, following)
        except BaseException:
            return False

    def learn(self, seconds: dict[str, float]) -> None:
        self.seconds.update(seconds)

    def cover(self, tests: list[str], seconds: float) -> list[Any]:
        """Each test's outcome, duration and lines, for as many as there is time for."""

        def work() -> Iterator[Any]:
            lines_run = covering.start(self.orders)
            deadline = _clock() + seconds
            if set(tests) <= set(self.orders["wanted"]):
                endless.watch(endless.NEXT_LOOK)
            for test, following in zip(tests, [*tests[1:], None]):
                started, ended = _clock(), endless.ended
                forks.limit(
                    COVERED_TEST_SECONDS + SLOWDOWN * self.seconds.get(test, 0), fatal=False
                )
                passed = self.passes(test, following)
                is_endless = not forks.limit(0) or endless.ended > ended
                took = ENDLESS_TEST_SECONDS if is_endless else _clock() - started
                yield test, passed, took, lines_run()
                if _clock() > deadline:
                    return

        return forks.collect(work, 2 * seconds + 60)

    def screen(self, candidates: list[tuple[list[Any], list[str], list[str], int]]) -> list[Any]:
        return [self._screen(*each) for each in candidates]

    def _screen(
        self, swaps: list[Any], failing: list[str], guards: list[str], patience: int
    ) -> Any:
        """The failing tests that pass with a candidate, and the first guard that it breaks.

        It is given up if none of the first `patience` failing tests passes.
        """
        tests = failing + guards
        allowed = [SLACK_SECONDS + SLOWDOWN * self.seconds.get(test, 1) for test in tests]

        def work() -> Iterator[bool]:
            self._enter(swaps)
            fixed = 0
            for index, test in enumerate(tests):
                # Most candidates are hopeless. One that has mended a test has earned some time.
                has_earned = fixed or not failing or not swaps
                more = EARNED_SECONDS if has_earned else self.seconds.get("", 0)
                forks.limit(allowed[index] + more)
                passed = self.passes(test, tests[index + 1] if tests[index + 1 :] else None)
                yield passed
                fixed += passed
                if (not fixed and index + 1 >= min(patience, len(failing)) > 0) or (
                    index >= len(failing) and not passed
                ):
                    return

        results = forks.collect(work, 5 + 2 * sum(allowed))
        fixed = [test for test, passed in zip(failing, results) if passed]
        kept = results[len(failing) :].count(True)
        if kept == len(guards) or (failing and not fixed):
            return fixed, None
        # The tests before it, in an order that they never have for real, may be what broke it.
        if fixed == failing and (failing or kept):
            return fixed, self._screen(swaps, [], guards[kept:], 0)[1]
        return fixed, guards[kept]

    def count_assertions(self, swaps: list[Any], tests: list[str]) -> list[Any]:
        """For each test: whether it passes, and how often it runs each of its assertions."""

        def work() -> Iterator[Any]:
            self._enter(swaps)
            for test, following in zip(tests, [*tests[1:], None]):
                forks.limit(1 + SLOWDOWN * self.seconds.get(test, 0), fatal=False)
                with assertions.counted(self.orders["tests"]) as counts:
                    passed = self.passes(test, following)
                yield passed, list(counts.values())

        return forks.collect(work, 60)

    def compare(
        self, candidates: list[list[Any]], tests: list[str], passing: list[str]
    ) -> list[Any]:
        """The calls that the tests make and others like them; then each candidate's results."""
        places = [(path, line) for swaps in candidates for path, line, *_ in swaps]
        targets = {self.program.codes[place] for place in places if place in self.program.codes}

        def results(swaps: list[Any], calls: list[inputs.Call]) -> Iterator[str]:
            self._enter(swaps)
            return inputs.results(calls)

        def work() -> Iterator[Any]:
            seen = inputs.Seen(self.program, targets, self.orders["sources"])
            for test in tests:
                forks.limit(1 + SLOWDOWN * self.seconds.get(test, 0), fatal=False)
                with seen.watching(test in passing):
                    self.passes(test)
            forks.limit(0)
            calls = seen.calls + inputs.derived(seen.calls)
            yield [(call.describe(), call.is_settled) for call in calls]
            for swaps in candidates:
                yield forks.collect(lambda: results(swaps, calls), 5)  # noqa: B023

        return forks.collect(work, 30 + 5 * len(candidates))

    def _enter(self, swaps: list[Any]) -> None:
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        if self.memory:
            resource.setrlimit(
                resource.RLIMIT_DATA, (min(self.memory, hard) if hard > 0 else self.memory, hard)
            )
        forks.limit(1)
        for swap in swaps:
            self.program.swap(*swap)
