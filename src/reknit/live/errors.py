"""What a handler is told of an error."""

import asyncio
import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from reknit.live.threads import spawn
from reknit.probe import operands, views
from reknit.subjects.step.call import Call

# The first that fits. docs/library.md lists these, and programs rely on them.
KEYS: tuple[tuple[str, Any], ...] = (
    ("MissingModule", ModuleNotFoundError),
    ("MissingMethod", (AttributeError, ImportError)),
    ("UnknownName", NameError),
    ("WrongType", TypeError),
    ("MissingKey", KeyError),
    ("BadIndex", IndexError),
    ("DivisionByZero", ZeroDivisionError),
    ("BadValue", ValueError),
    ("MissingFile", FileNotFoundError),
    ("PermissionDenied", PermissionError),
    ("Timeout", TimeoutError),
    ("ConnectionFailed", ConnectionError),
    ("FailedAssertion", AssertionError),
    ("Error", Exception),
)
BAD_CALL = ("keyword argument", "positional argument", "keyword-only argument", "multiple values")


class Method(NamedTuple):
    name: str
    signature: str
    description: str

    def __repr__(self) -> str:
        summary = self.description.partition("\n")[0]
        return f"{self.name}{self.signature}" + f": {summary}" * bool(summary)


class StepError:
    """A failed attempt at a step, or an uncaught error outside any."""

    def __init__(self, call: Call, attempt: int, repair: Callable[[], bool]) -> None:
        self.exception: Exception = call.error
        self.step: str = call.name
        self.module: str = call.module
        self.attempt = attempt
        self._call, self._repair = call, repair

    def __repr__(self) -> str:
        return f"<{self.key} in {self.step}: {self.message}>"

    @functools.cached_property
    def message(self) -> str:
        return str(self.exception)

    @functools.cached_property
    def key(self) -> str:
        if isinstance(self.exception, AttributeError | TypeError) and "'NoneType'" in self.message:
            return "NoneValue"
        if isinstance(self.exception, TypeError) and any(each in self.message for each in BAD_CALL):
            return "BadArguments"
        return next(key for key, kinds in KEYS if isinstance(self.exception, kinds))

    @functools.cached_property
    def status(self) -> int | None:
        """The status code of the exception or of its response, as HTTP libraries give it."""
        holders = (self.exception, getattr(self.exception, "response", None))
        names = ("status_code", "status", "code")
        values = (getattr(holder, name, None) for holder in holders for name in names)
        return next((int(value) for value in values if isinstance(value, int)), None)

    @property
    def arguments(self) -> dict[str, Any]:
        """By name: the very objects, as the failed attempt left them."""
        return self._call.arguments

    @property
    def source(self) -> str:
        """Of the step, or empty if Python has none."""
        try:
            code = (self._call.own or self._call.stack)[-1].tb_frame.f_code
            return inspect.getsource(self._call.function or code)
        except (OSError, TypeError):
            return ""

    def available_methods(self, of: object = None) -> list[Method]:
        """The public methods of the module or object that lacked one, or of another."""
        if of is None and isinstance(self.exception, AttributeError):
            of = self.exception.obj
        elif of is None and isinstance(self.exception, ImportError):
            of = sys.modules.get(self.exception.name or "")
        methods = []
        for name in (each for each in views.members(of) if not each.startswith("_")):
            try:
                member = operands.attribute(of, name)
            except (operands.Unknown, AttributeError, TypeError):  # a property must not be run
                continue
            if callable(member) and not _is_only_imported(of, name, member):
                methods.append(Method(name, _signature(member), inspect.getdoc(member) or ""))
        return methods

    def repair(self) -> bool:
        """Whether the source is now repaired, and this process has the new code."""
        return self._repair()

    async def arepair(self) -> bool:
        """`repair`, for a handler that is a coroutine."""
        return await asyncio.wrap_future(spawn(self._repair))


def _is_only_imported(owner: object, name: str, member: object) -> bool:
    """Whether a module has it from another package, and does not offer it as its own."""
    if not inspect.ismodule(owner) or name in vars(owner).get("__all__", ()):
        return False
    home = getattr(member, "__module__", None) or owner.__name__
    return not home.startswith("_") and home.partition(".")[0] != owner.__name__.partition(".")[0]


def _signature(member: Callable[..., object]) -> str:
    try:
        return str(inspect.signature(member))
    except (TypeError, ValueError):  # many built-in functions have none
        return "(...)"
