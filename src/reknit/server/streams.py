"""Follow a job's events as they are stored."""

import asyncio
import contextlib
import threading
from collections.abc import AsyncIterator, Callable

from fastapi.sse import ServerSentEvent
from starlette.concurrency import run_in_threadpool

from reknit.server.store import EVENTS_AT_ONCE, Store

POLL_SECONDS = 1  # a job may be another server's, which tells this one nothing


class Streams:
    def __init__(self) -> None:
        self._listeners: dict[Callable[[], object], int] = {}

    def wake(self, job: int) -> None:
        """From any thread."""
        for listener, followed in self._listeners.copy().items():
            if followed == job:
                listener()

    async def follow(
        self, store: Store, job: int, after: int, stopping: threading.Event
    ) -> AsyncIterator[ServerSentEvent]:
        loop, news = asyncio.get_running_loop(), asyncio.Event()

        def listener() -> None:
            loop.call_soon_threadsafe(news.set)

        self._listeners[listener] = job
        try:
            is_open = True
            while is_open and not stopping.is_set():
                news.clear()
                events, is_open = await run_in_threadpool(store.events, job, after)
                for number, event in events:
                    yield ServerSentEvent(raw_data=event, id=str(number))
                    after = number
                if is_open and len(events) < EVENTS_AT_ONCE:
                    with contextlib.suppress(TimeoutError):
                        await asyncio.wait_for(news.wait(), POLL_SECONDS)
        finally:
            del self._listeners[listener]
