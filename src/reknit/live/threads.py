"""Waiting, without holding up an event loop."""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def spawn(work: Callable[[], T], daemon: bool = True) -> Future[T]:
    """In a thread of its own: calls that wait for a repair must not fill the program's pools."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    context = contextvars.copy_context()
    threading.Thread(target=context.run, args=(run,), name="reknit", daemon=daemon).start()
    return future


def would_block() -> bool:
    """Whether to wait in this thread would stall an event loop's other work."""
    try:
        current = asyncio.current_task()  # None in a callback, as of a protocol's server
        return not current or len(asyncio.all_tasks()) > 1
    except RuntimeError:  # no loop runs here
        return False
