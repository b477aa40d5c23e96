"""One call of a step, from its first failure to its result: handlers, repairs and retries."""

import asyncio
import contextlib
import inspect
import itertools
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any

from reknit.live import handlers, printing, repairs
from reknit.live.decorator import Items, Step
from reknit.live.errors import StepError
from reknit.live.handlers import NONE, RAISE, RETRY, Handler
from reknit.live.threads import spawn, would_block
from reknit.records.repair import Resumption
from reknit.subjects.step.call import WRAPPERS, Call
from reknit.subjects.step.options import Options
from reknit.subjects.step.origin import is_raise

MAX_REPAIRS = 3  # retries that follow a repair, which a handler's own count does not limit
DEFAULT = Handler(lambda error: RETRY if error.repair() else RAISE, {}, 0, 0)
UNASKED = Resumption("held", "the handler did not ask for it")

_handling = ContextVar("handling", default=False)
_set = BaseException.__setattr__  # an exception's own class may be frozen


class Recovery:
    def __init__(self, step: Step, call: Call) -> None:
        self._step, self._call, self._previous, self._first = step, call, call, call
        self._attempt, self._printed, self._has_yielded = 1, "", False
        self._retries: Counter[Handler | None] = Counter()
        self._repair: repairs.Repair | None = None
        self._outcome = UNASKED
        self._loop: asyncio.AbstractEventLoop | None = None
        self._may_wait = True

    @classmethod
    def of(
        cls, step: Step, args: Any, kwargs: Any, error: Exception, started: float
    ) -> "Recovery | None":
        if _handling.get():
            return None
        call = Call(step.function, args, kwargs, error, started, step.options, step.has_worked)
        return cls(step, call) if _handler_for(call, DEFAULT) else None

    def run(self, function: Callable[..., Any] | None = None) -> Any:
        self._may_wait = not would_block()  # a handler may ask from another thread
        try:
            while (answer := self._decide()) is RETRY:
                with self._retrying():
                    return (function or self._step.function)(*self._call.args, **self._call.kwargs)
        finally:
            note = self._conclude().result()
        return self._result(answer, note)

    async def run_async(self) -> Any:
        try:
            self._loop = asyncio.get_running_loop()
        except RuntimeError:
            return self._result(RAISE, "left: a coroutine is healed only under asyncio")
        deciding = spawn(self._decide)
        try:
            while (answer := await asyncio.wrap_future(deciding)) is RETRY:
                with self._retrying():
                    return await self._step.function(*self._call.args, **self._call.kwargs)
                deciding = spawn(self._decide)
        finally:
            if deciding.done():
                note = await asyncio.wrap_future(self._conclude())
            else:  # the task was cancelled; the repair goes on for the others
                self._outcome = Resumption("held", "the task was cancelled")
                deciding.add_done_callback(lambda _: self._conclude())
        return self._result(answer, note)

    def run_generator(self, items: Items) -> Generator[Any, Any, Any]:
        """A retry has worked once it has its first item."""
        self._has_yielded = items.has_begun
        rest = self.run(lambda *args, **kwargs: Items(self._step.function(*args, **kwargs)).begun())
        return (yield from () if rest is None else rest)

    def _decide(self) -> Any:
        """What to do about the latest failure. This may wait for a long time."""
        self._conclude().result()
        if self._outcome.result == "failed" and self._repair and self._repair.is_own:
            self._call = self._previous  # the repair is rolled back
            return RAISE
        self._repair, self._outcome = None, UNASKED
        if not (handler := _handler_for(self._call, DEFAULT)):
            return RAISE
        answer = _answer(handler, StepError(self._call, self._attempt, self._ask), self._loop)
        if answer is not RETRY:
            return answer
        is_repaired = bool(self._repair and self._repair.is_taken)
        counted, limit = (None, MAX_REPAIRS) if is_repaired else (handler, handler.retries)
        doubt: str | None
        if self._retries[counted] >= limit:
            doubt = f"the limit is {limit} {'retry' if limit == 1 else 'retries'}"
        elif self._has_yielded:
            doubt = "the generator has handed out items"
        elif handler.delay and not self._may_wait:
            doubt = repairs.BLOCKING
        else:
            doubt, self._printed = repairs.may_retry(self._call, is_repaired)
        if doubt:
            if not is_repaired and (self._call.was_replayed or self._previous.was_replayed):
                repairs.was_in_vain(self._call)
            self._outcome = Resumption("held", doubt)
            self._repair = self._repair if is_repaired else repairs.Repair(f"not retried: {doubt}")
            return RAISE
        self._retries[counted] += 1
        time.sleep(handler.delay)
        return RETRY

    def _ask(self) -> bool:
        self._repair = self._repair or repairs.repair(self._call, self._may_wait)
        return self._repair.is_taken

    @contextlib.contextmanager
    def _retrying(self) -> Iterator[None]:
        self._attempt += 1
        self._outcome = Resumption("held", "the retry was interrupted")
        call, step, started = self._call, self._step, time.monotonic()
        try:
            with printing.skipping(self._printed):
                yield
        except Exception as error:
            self._previous = call
            self._call = Call(
                step.function, call.args, call.kwargs, error, started, step.options, step.has_worked
            )
            # That the step rejects its input, or a service is down, says nothing of the repair.
            is_apart = self._call.is_deliberate or isinstance(error, OSError)
            what = f"the step went on, and raised {type(error).__name__}"
            self._outcome = Resumption("finished" if is_apart else "failed", what)
        else:
            step.has_worked = True
            self._outcome = Resumption("finished", "the step was retried and finished")

    def _conclude(self) -> Future[str]:
        return (self._repair or repairs.Repair("")).conclude(self._outcome)

    def _result(self, answer: Any, note: str) -> Any:
        if answer is not RAISE:
            return None if answer is NONE else answer
        error = (self._first if self._call.fault == self._first.fault else self._call).error
        # One exception may be raised again and again, as a Future's is.
        notes = getattr(error, "__notes__", [])
        if note and f"reknit: {note}" not in notes:
            _set(error, "__notes__", [*notes, f"reknit: {note}"])
        trace, context = error.__traceback__, error.__context__
        while trace and trace.tb_frame.f_globals.get("__package__") == __package__:
            trace = trace.tb_next
        try:
            raise error.with_traceback(trace)
        finally:
            _set(error, "__context__", context)


def uncaught(error: Exception) -> None:
    """No step is there to retry, so a handler's answer changes nothing."""
    options = handlers.for_uncaught[-1] if handlers.for_uncaught else Options()
    call = Call(None, (), {}, error, handlers.STARTED, options)
    handler = _handler_for(call, DEFAULT if handlers.for_uncaught else None)
    if handler and not _handling.get() and not _inner_steps(call):
        _answer(handler, StepError(call, 1, lambda: repairs.repair(call).is_written), None)


def _handler_for(call: Call, default: Handler | None) -> Handler | None:
    """An error that an inner step has let go is only for handlers that did not cover that step."""
    error, inner = StepError(call, 0, bool), _inner_steps(call)
    for handler in handlers.registered:
        if handler.matches(error) and not any(handler.covers(*each) for each in inner):
            return handler
    return None if inner or call.is_deliberate else default


def _inner_steps(call: Call) -> list[tuple[str, str]]:
    # Past a `raise` is the history of an exception that is being used again.
    stack = itertools.takewhile(lambda entry: not is_raise(entry), call.stack[1:])
    frames = [entry.tb_frame for entry in stack]
    steps = [
        each.f_locals.get("step") for each in frames if each.f_globals.get("__name__") == WRAPPERS
    ]
    return [
        (each.function.__module__, getattr(each.function, "__qualname__", ""))
        for each in steps
        if each
    ]


def _answer(handler: Handler, error: StepError, loop: asyncio.AbstractEventLoop | None) -> Any:
    token = _handling.set(True)
    try:
        answer = _as_if_caught(error.exception, lambda: handler.function(error))
        if inspect.iscoroutine(coroutine := answer):
            if loop:
                answer = asyncio.run_coroutine_threadsafe(coroutine, loop).result()
            else:
                answer = spawn(lambda: asyncio.run(coroutine)).result()
    finally:
        _handling.reset(token)
    # A handler that only logs must not swallow the error.
    return RAISE if answer is None else answer


def _as_if_caught(error: Exception, work: Callable[[], Any]) -> Any:
    """So that `raise` and `logging.exception` work in a handler, and its errors have a context."""
    trace, context = error.__traceback__, error.__context__
    try:
        raise error
    except Exception:
        _set(error.with_traceback(trace), "__context__", context)
        try:
            return work()
        except Exception as raised:
            if raised is not error:
                raise
    error.with_traceback(trace)
    return RAISE
