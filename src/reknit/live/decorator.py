"""`heal`. Only what a healthy call needs is imported before a call fails."""

from __future__ import annotations

import functools
import itertools
from time import monotonic

from reknit.live import handlers
from reknit.subjects.step import heard
from reknit.subjects.step.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any, TypeVar, overload

    from reknit.live.recovery import Recovery
    from reknit.subjects.step.options import Confirm, Paths

    F = TypeVar("F", bound=Callable[..., Any])

# As in `inspect`, which is slow to import.
GENERATOR, COROUTINE, ASYNC_GENERATOR = 0x20, 0x80, 0x200


class Step:
    def __init__(self, function: Callable[..., Any], options: Options) -> None:
        self.function, self.options, self.has_worked = function, options, False


if TYPE_CHECKING:

    @overload
    def heal(function: F, /) -> F: ...

    @overload
    def heal(
        *,
        model: str | None = None,
        idempotent: bool = False,
        confirm: Confirm = False,
        tests: str | None = None,
        editable: Paths = (),
    ) -> Callable[[F], F]: ...


def heal(
    function: Any = None,
    /,
    *,
    model: str | None = None,
    idempotent: bool = False,
    confirm: Confirm = False,
    tests: str | None = None,
    editable: Paths = (),
) -> Any:
    """Make a function a step: if its code is at fault, repair it and retry the call.

    model       The models to ask and to trust, or "none".
    idempotent  A retry is safe whatever the failed attempt did.
    confirm     Ask before writing: at the terminal, or by calling this with the diff.
    tests       A command that must pass with the repair.
    editable    Further files or folders that may be changed, such as JSON instructions.
    """
    options = Options(model, idempotent, confirm, tests, editable)
    return functools.partial(_healed, options) if function is None else _healed(options, function)


def _healed(options: Options, function: Any) -> Any:
    if isinstance(function, staticmethod | classmethod):
        return type(function)(_healed(options, function.__func__))
    if isinstance(function, property):
        return function.getter(_healed(options, function.fget))
    if isinstance(function, type) or not callable(function):
        raise TypeError(f"reknit.heal takes a function, and options by name, not {function!r}")
    flags = getattr(getattr(function, "__code__", None), "co_flags", 0)
    if flags & ASYNC_GENERATOR:
        raise TypeError("reknit.heal cannot retry an async generator; decorate what it awaits")
    if handlers.is_off():
        return function
    heard.listen()
    wrap = _coroutine if flags & COROUTINE else _generator if flags & GENERATOR else _plain
    return functools.wraps(function)(wrap(Step(function, options), function))


def _plain(step: Step, function: Any) -> Callable[..., Any]:
    def healed(*args: Any, **kwargs: Any) -> Any:
        started = monotonic()
        try:
            result = function(*args, **kwargs)
        except Exception as error:
            if not (recovery := _recovery(step, args, kwargs, error, started)):
                raise
        else:
            step.has_worked = True
            return result
        return recovery.run()

    return healed


def _coroutine(step: Step, function: Any) -> Callable[..., Any]:
    async def healed(*args: Any, **kwargs: Any) -> Any:
        started = monotonic()
        try:
            result = await function(*args, **kwargs)
        except Exception as error:
            if not (recovery := _recovery(step, args, kwargs, error, started)):
                raise
        else:
            step.has_worked = True
            return result
        return await recovery.run_async()

    return healed


def _generator(step: Step, function: Any) -> Callable[..., Any]:
    def healed(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        started, items = monotonic(), Items(function(*args, **kwargs))
        try:
            result = yield from items
        except Exception as error:
            if not (recovery := _recovery(step, args, kwargs, error, started)):
                raise
        else:
            step.has_worked = True
            return result
        return (yield from recovery.run_generator(items))

    return healed


class Items:
    """A generator that knows whether it has handed anything out."""

    def __init__(self, generator: Generator[Any, Any, Any]) -> None:
        self._generator, self.has_begun = generator, False
        self._first: list[Any] = []
        self.send, self.throw, self.close = generator.send, generator.throw, generator.close

    def __iter__(self) -> Items:
        return self

    def __next__(self) -> Any:
        item = self._first.pop() if self._first else next(self._generator)
        self.has_begun = True
        return item

    def begun(self) -> Items:
        """Run it as far as its first item, and keep that."""
        self._first += itertools.islice(self._generator, 1)
        return self


def _recovery(
    step: Step, args: tuple[Any, ...], kwargs: dict[str, Any], error: Exception, started: float
) -> Recovery | None:
    """None where the exception passes straight through."""
    try:
        from reknit.subjects.step.origin import is_deliberate

        if (not handlers.registered and is_deliberate(error)) or handlers.is_off():
            return None
        from reknit.live.recovery import Recovery

        return Recovery.of(step, args, kwargs, error, started)
    except Exception:  # as with no stack left, or at shutdown: the program's own error comes first
        return None
