"""Clean up after SIGTERM and SIGHUP as after Ctrl-C: scratch copies of source, and the cursor."""

import contextlib
import signal
from collections.abc import Iterator


@contextlib.contextmanager
def unwinding() -> Iterator[None]:
    """Either signal leaves the block as an exit would, and then has its usual effect."""
    ending = [n for n in (signal.SIGHUP, signal.SIGTERM) if signal.getsignal(n) == signal.SIG_DFL]
    heard: list[int] = []

    def leave(number: int, _frame: object) -> None:
        heard.append(number)
        if len(heard) == 1:  # `timeout` sends its signal twice
            raise SystemExit(128 + number)

    try:
        for number in ending:
            signal.signal(number, leave)
        yield
    finally:
        for number in ending:
            signal.signal(number, signal.SIG_DFL)
        if heard:
            signal.raise_signal(heard[0])
