"""Handlers of error events, and which one an error goes to."""

from __future__ import annotations

import builtins
import os
import sys
from time import monotonic

from reknit.subjects.step import heard
from reknit.subjects.step.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar, overload

    from reknit.live.errors import StepError
    from reknit.subjects.step.options import Confirm

    H = TypeVar("H", bound=Callable[[StepError], Any])
    Types = type[BaseException] | tuple[type[BaseException], ...]

STARTED = monotonic()
ALIASES = {"methodnotfound": "missingmethod"}  # Plang's name


class Answer:
    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return f"reknit.{self._name}"


RETRY, RAISE, NONE = Answer("RETRY"), Answer("RAISE"), Answer("NONE")


class Handler:
    def __init__(
        self,
        function: Callable[[StepError], Any],
        filters: dict[str, Any],
        retries: int,
        delay: float,
    ) -> None:
        self.function, self.filters, self.retries, self.delay = function, filters, retries, delay

    def matches(self, error: StepError) -> bool:
        wanted = self.filters
        key = wanted.get("key", "*").lower()
        keys = ("*", error.key.lower(), type(error.exception).__name__.lower())
        return (
            ALIASES.get(key, key) in keys
            and isinstance(error.exception, wanted.get("type", Exception))
            and wanted.get("message", "").casefold() in error.message.casefold()
            and wanted.get("status", error.status) == error.status
            and self.covers(error.module, error.step)
        )

    def covers(self, module: str, step: str) -> bool:
        from fnmatch import fnmatchcase

        names = (step, step.rpartition(".")[2], f"{module}.{step}")
        return fnmatchcase(module, self.filters.get("module", "*")) and any(
            fnmatchcase(name, self.filters.get("step", "*")) for name in names
        )


registered: list[Handler] = []
for_uncaught: list[Options] = []  # the last holds

if TYPE_CHECKING:

    @overload
    def on_error(function: H, /) -> H: ...

    @overload
    def on_error(
        *,
        key: str | None = None,
        type: Types | None = None,
        message: str | None = None,
        status: int | None = None,
        step: str | None = None,
        module: str | None = None,
        retries: int = 1,
        delay: float = 0,
    ) -> Callable[[H], H]: ...


def on_error(
    function: Any = None,
    /,
    *,
    key: str | None = None,
    type: Types | None = None,
    message: str | None = None,
    status: int | None = None,
    step: str | None = None,
    module: str | None = None,
    retries: int = 1,
    delay: float = 0,
) -> Any:
    """Register a handler for the errors that meet every filter given. The first match runs.

    It gets a StepError, and answers RETRY, RAISE, or a value for the step to return.
    """
    texts = {"key": key, "message": message, "step": step, "module": module}
    for name, value in texts.items():
        _require(isinstance(value, str | None), name, "a string", value)
    kinds = type if isinstance(type, tuple) else (type or Exception,)
    are_errors = all(
        isinstance(each, builtins.type) and issubclass(each, Exception) for each in kinds
    )
    _require(are_errors, "type", "a subclass of Exception, or a tuple of them", type)
    _require(isinstance(status, int | None), "status", "a whole number", status)
    _require(isinstance(retries, int) and retries >= 0, "retries", "0 or more", retries)
    is_time = isinstance(delay, int | float) and 0 <= delay < 1e9
    _require(is_time, "delay", "a number of seconds", delay)
    given = {**texts, "type": type, "status": status}
    filters = {name: value for name, value in given.items() if value is not None}

    def register(function: H) -> H:
        is_function = callable(function) and not isinstance(function, builtins.type)
        _require(is_function, "a handler", "a function (give filters by name)", function)
        if not is_off():
            registered.append(Handler(function, filters, retries, delay))
            _hear_uncaught()
        return function

    return register if function is None else register(function)


def install(
    *, model: str | None = None, confirm: Confirm = False, tests: str | None = None
) -> None:
    """Turn on the default handler outside steps: repair an uncaught error for the next run."""
    options = Options(model, False, confirm, tests)
    if not is_off():
        for_uncaught.append(options)
        _hear_uncaught()


def is_off() -> bool:
    return os.environ.get("REKNIT_DISABLE", "").lower() not in ("", "0", "false", "no", "off")


def _require(holds: bool, name: str, wanted: str, value: object) -> None:
    if not holds:
        raise TypeError(f"{name} must be {wanted}, not {value!r}")


def _hear_uncaught() -> None:
    if len(registered) + len(for_uncaught) > 1:
        return
    import threading

    heard.listen()
    in_main, in_thread = sys.excepthook, threading.excepthook

    def from_main(kind: Any, error: BaseException, trace: Any) -> None:
        in_main(kind, error, trace)
        _uncaught(error)

    def from_thread(arguments: threading.ExceptHookArgs) -> None:
        in_thread(arguments)
        _uncaught(arguments.exc_value)

    sys.excepthook, threading.excepthook = from_main, from_thread


def _uncaught(error: BaseException | None) -> None:
    # Under the `reknit` command the failure is the command's to repair.
    is_ours = not (is_off() or hasattr(sys, "ps1") or "_reknit_probe" in sys.modules)
    if is_ours and isinstance(error, Exception) and error.__traceback__:
        from reknit.live import recovery

        recovery.uncaught(error)
