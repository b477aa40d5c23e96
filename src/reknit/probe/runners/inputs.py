"""Calls like those that the tests make, on which to compare candidates that pass them all."""

from __future__ import annotations

import contextlib
import copy
import itertools
import os
import random
import re
import sys
import types
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import forks
from .swap import Program

MAX_SEEN = 40
DERIVED = 150
CALL_SECONDS = 0.02
MAX_OVERRUNS = 4
MAX_TEXT = 2000


class Call(NamedTuple):
    function: Any
    arguments: list[Any]
    options: dict[str, Any]
    is_settled: bool  # a passing test makes it, so the original's result is likely right

    def describe(self) -> str:
        parts = [*map(_text, self.arguments), *(f"{k}={_text(v)}" for k, v in self.options.items())]
        return f"{self.function.__name__}({', '.join(parts)})"[:200]


class Seen:
    """Calls of the changed functions, and those by which the tests enter the project's source."""

    def __init__(self, program: Program, targets: set[types.CodeType], sources: list[str]) -> None:
        self.calls: list[Call] = []
        self._functions, self._targets = program.functions, targets
        self._ours = {
            code for code in program.functions if os.path.realpath(code.co_filename) in sources
        }
        self._known: set[str] = set()

    @contextlib.contextmanager
    def watching(self, is_passing: bool) -> Iterator[None]:
        depth = 0
        room = min(MAX_SEEN, len(self.calls) + 6)

        def profile(frame: types.FrameType, event: str, _: object) -> None:
            nonlocal depth
            if frame.f_code in self._ours and event in ("call", "return"):
                is_wanted = not depth or frame.f_code in self._targets
                if event == "call" and is_wanted and len(self.calls) < room:
                    self._keep(frame, is_passing)
                depth += 1 if event == "call" else -1

        sys.setprofile(profile)
        try:
            yield
        finally:
            sys.setprofile(None)

    def _keep(self, frame: types.FrameType, is_passing: bool) -> None:
        code, values = frame.f_code, frame.f_locals
        names = iter(code.co_varnames)
        with contextlib.suppress(Exception):  # not everything can be copied
            arguments = [values[name] for name in itertools.islice(names, code.co_argcount)]
            options = {
                name: values[name] for name in itertools.islice(names, code.co_kwonlyargcount)
            }
            arguments += values[next(names)] if code.co_flags & 4 else ()
            options.update(values[next(names)] if code.co_flags & 8 else {})
            call = Call(self._functions[code][0], *copy.deepcopy((arguments, options)), is_passing)
            if call.describe() not in self._known:
                self._known.add(call.describe())
                self.calls.append(call)


def derived(seen: list[Call]) -> list[Call]:
    chance = random.Random(0)
    calls = []
    for _ in range(DERIVED * bool(seen)):
        call = chance.choice(seen)
        kin = [
            each
            for each in seen
            if each.function is call.function and len(each.arguments) == len(call.arguments)
        ]
        arguments = [
            _varied(value, [each.arguments[at] for each in kin], chance)
            if chance.random() < 0.7
            else value
            for at, value in enumerate(call.arguments)
        ]
        calls.append(Call(call.function, arguments, call.options, False))
    return calls


def _varied(value: Any, peers: list[Any], chance: random.Random) -> Any:
    """Another value within what the tests show of this argument's range and form."""
    kind = type(value)
    peers = [each for each in peers if type(each) is kind] or [value]
    if kind in (int, float):
        low, high = min(peers), max(peers)
        step = chance.choice((-2, -1, 1, 2, 3))
        spread = low + (high - low) * chance.random() ** 2 if high - low < 1e15 else low
        return kind(
            max(
                low,
                min(
                    high + 3,
                    chance.choice((value + step, round(spread, 2), chance.choice(peers) + step)),
                ),
            )
        )
    if kind not in (str, list, tuple):
        return chance.choice(peers)
    items, pool = list(value), [item for each in peers for item in each]
    is_fixed_size = len(peers) > 1 and len({len(each) for each in peers}) == 1
    for _ in range(chance.randint(1, 3) * bool(pool)):
        at, move = chance.randrange(len(items) + 1), chance.randrange(2 if is_fixed_size else 5)
        if move == 0 and at < len(items):
            items[at] = chance.choice(pool) if kind is str else _varied(items[at], pool, chance)
        elif move == 1 and len(items) > 1 and len(set(map(type, items))) == 1:
            items.insert(at, items.pop(chance.randrange(len(items))))
        elif move == 2:
            items.insert(at, chance.choice(pool))
        elif move == 3 and len(items) > 1:
            del items[at - 1]
        elif move == 4:
            items = items[:at] + list(chance.choice(peers))[at:]
    return "".join(items) if kind is str else kind(items)


def results(calls: list[Call]) -> Iterator[str]:
    """Each as text. One that starts with `!` is an exception."""
    overruns = 0
    for call in calls:
        forks.limit(CALL_SECONDS, fatal=False)
        try:
            arguments, options = copy.deepcopy((call.arguments, call.options))
            result = call.function(*arguments, **options)
            if isinstance(result, Iterator):
                result = list(itertools.islice(result, 50))
            # What a procedure does shows in its arguments.
            text = _text(result) if result is not None else f"None, leaving {_text(arguments)}"
        except BaseException as error:
            overruns += isinstance(error, forks.Overrun)
            text = "!" + type(error).__name__
        forks.limit(0)
        yield text
        if overruns >= MAX_OVERRUNS:
            return


def _text(value: Any) -> str:
    if type(value) is float:
        return f"{value:.9g}"
    if type(value) is list:
        return f"[{', '.join(map(_text, value[:200]))}]"
    is_opaque = not any("__repr__" in vars(kind) for kind in type(value).__mro__[:-1]) and hasattr(
        value, "__dict__"
    )
    text = f"{type(value).__name__}({vars(value)})" if is_opaque else repr(value)
    return re.sub(r" at 0x[0-9a-f]+", "", text[:MAX_TEXT])
