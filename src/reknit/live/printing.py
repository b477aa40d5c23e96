"""A retry does not print again what the failed attempt has printed."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar


class _Sent:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0

    def unsaid(self, text: str) -> str:
        if self._text.startswith(text, self._at):
            self._at += len(text)
            return ""
        rest = self._text[self._at : self._at + len(text)]
        if text.startswith(rest):
            self._text, self._at = "", 0
            return text[len(rest) :]
        line = self._text[self._text.rfind("\n", 0, self._at) + 1 : self._at]
        self._at -= len(line)
        return line + text  # a line that turns out otherwise, such as a log's, is printed whole


_sent: ContextVar[_Sent | None] = ContextVar("sent", default=None)
_lock = threading.Lock()
_users: dict[int, int] = {}


@contextlib.contextmanager
def skipping(printed: str) -> Iterator[None]:
    """For this thread or task only."""
    attributes = getattr(sys.stdout, "__dict__", None)
    if not printed or attributes is None:
        yield
        return
    with _lock:
        if not _users.setdefault(id(attributes), 0):
            attributes["write"] = _Filter(sys.stdout.write, attributes.get("write"))
        _users[id(attributes)] += 1
    token = _sent.set(_Sent(printed))
    try:
        yield
    finally:
        _sent.reset(token)
        with _lock:
            _users[id(attributes)] -= 1
            if not _users[id(attributes)] and (own := attributes.pop("write").replaced):
                attributes["write"] = own


class _Filter:
    def __init__(self, write: Callable[[str], int], replaced: object) -> None:
        self._write, self.replaced = write, replaced

    def __call__(self, text: str) -> int:
        sent = _sent.get()
        self._write(sent.unsaid(text) if sent else text)
        return len(text)
