"""A worker's Face: it sends the loop's events, and what the program prints, to the server."""

import contextlib
import os
import re
import select
import sys
import threading
import time
import tty
from typing import TextIO

from reknit.records.events import Downloading, Event, Failed, Searched
from reknit.secrets import Masker
from reknit.server.events import JobEvent, Output, Source, encoded
from reknit.workspace import Unreadable, Workspace

KEPT_OUTPUT = 32 << 10  # so much is sent as it comes, and after that only the end
MAX_SOURCE = 256 << 10
PAUSE_SECONDS = 0.2
ESCAPES = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


class Relay:
    def __init__(self, channel: TextIO) -> None:
        """Takes over stdout and stderr with a terminal, so that a program prints line by line."""
        self.workspace: Workspace | None = None
        self._channel = channel
        self._masker = Masker()
        self._turn = threading.RLock()
        self._sources: set[str] = set()
        self._unsent, self._sent, self._skipped = b"", 0, 0
        self._progressed = 0.0
        self._screen, terminal = os.openpty()
        tty.setraw(terminal)
        os.set_blocking(self._screen, False)
        for descriptor in (1, 2):
            os.dup2(terminal, descriptor)
        os.close(terminal)
        threading.Thread(target=self._watch, daemon=True).start()

    def emit(self, event: Event) -> None:
        if isinstance(event, Downloading):
            if time.monotonic() - self._progressed < 1:
                return
            self._progressed = time.monotonic()
        elif isinstance(event, Failed):
            self._show(event.stack)
        elif isinstance(event, Searched):
            self._show(tuple(event.suspects))
        self.send(event)

    def ask(self, question: str) -> None:
        return None

    def send(self, event: JobEvent) -> None:
        sys.stdout.flush()
        with self._turn:
            self._read()
            self._flush(len(self._unsent))
            self._write(event)

    def _show(self, places: tuple[str, ...]) -> None:
        for path in dict.fromkeys(place.rpartition(":")[0] for place in places):
            if self.workspace and path not in self._sources:
                self._sources.add(path)
                with contextlib.suppress(Unreadable):
                    text = self.workspace.text(os.path.realpath(path))
                    if len(text) <= MAX_SOURCE:
                        self.send(Source(path, self._masker.mask(text)))

    def _watch(self) -> None:
        flushed = time.monotonic()
        while True:
            select.select([self._screen], [], [], PAUSE_SECONDS)
            with self._turn:
                self._read()
                if self._sent < KEPT_OUTPUT and time.monotonic() - flushed >= PAUSE_SECONDS:
                    # Whole lines, since half of a secret would not be masked.
                    self._flush(self._unsent.rfind(b"\n") + 1)
                    flushed = time.monotonic()

    def _read(self) -> None:
        with contextlib.suppress(BlockingIOError):
            for _ in range(64):  # more than a terminal holds, and not for ever
                self._unsent += os.read(self._screen, 1 << 16)
        if len(self._unsent) > KEPT_OUTPUT:
            kept = self._unsent[-KEPT_OUTPUT:].partition(b"\n")[2]
            self._skipped += len(self._unsent) - len(kept)
            self._unsent = kept

    def _flush(self, size: int) -> None:
        data, self._unsent = self._unsent[:size], self._unsent[size:]
        gap = f"[{self._skipped:,} bytes left out]\n" * bool(self._skipped)
        self._sent, self._skipped = self._sent + size + self._skipped, 0
        if text := gap + ESCAPES.sub("", data.decode(errors="replace")):
            self._write(Output(self._masker.mask(text)))

    def _write(self, event: JobEvent) -> None:
        with contextlib.suppress(BrokenPipeError):  # the server has gone, and this job is ending
            print(encoded(event), file=self._channel, flush=True)
