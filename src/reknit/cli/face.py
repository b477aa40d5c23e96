"""Events on stderr, in words or as JSON, and questions at the terminal."""

import contextlib
import dataclasses
import json
import os
import sys
from typing import Any

from reknit.cli import wording
from reknit.records.events import Downloading, Event, Failed, Notice, Tried, Working
from reknit.records.job import Settings

SCHEMA = 1


class Unattended:
    """A Face that shows nothing and gives no consent. It keeps what would explain an outcome."""

    def __init__(self) -> None:
        self.failure = ""
        self.notices: list[str] = []

    def emit(self, event: Event) -> None:
        if isinstance(event, Failed):
            self.failure = event.summary
        elif isinstance(event, Notice):
            self.notices.append(event.message)

    def ask(self, question: str) -> None:
        return None


class Console:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._live: Any = None
        self.events: list[Event] = []  # but for progress
        self._is_fancy = wording.is_fancy(sys.stderr) and not settings.json

    def emit(self, event: Event) -> None:
        if not isinstance(event, Working | Downloading):
            self.events.append(event)
        if self._settings.json or self._settings.json_file:
            name = type(event).__name__.lower()
            line = json.dumps({"schema": SCHEMA, "event": name, **dataclasses.asdict(event)})
            if self._settings.json_file:
                with open(self._settings.json_file, "a") as file:
                    print(line, file=file)
            if self._settings.json:
                return wording.write(sys.stderr, [(line, "")])
        if isinstance(event, Working | Downloading):
            self._show_progress(event)
        elif not isinstance(event, Tried):
            self.close()
            tried = [each for each in self.events if isinstance(each, Tried)]
            wording.write(sys.stderr, wording.lines(event, tried))
        return None

    def ask(self, question: str) -> bool | None:
        """At the terminal itself, since stdin may be the program's data."""
        self.close()
        with contextlib.suppress(OSError), open("/dev/tty", errors="replace") as terminal:
            # A background job that read from the terminal would be stopped.
            if sys.stderr.isatty() and os.tcgetpgrp(terminal.fileno()) == os.getpgrp():
                print(
                    f"reknit: {wording.printable(question)} [y/N] ",
                    end="",
                    file=sys.stderr,
                    flush=True,
                )
                return terminal.readline().strip().lower() in ("y", "yes")
        return None

    def close(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def _show_progress(self, event: Working | Downloading) -> None:
        if not self._is_fancy:
            return
        from rich import console, live, progress_bar, spinner, table, text

        if isinstance(event, Working):
            view: Any = spinner.Spinner("dots", text.Text(wording.printable(event.activity), "dim"))
        else:
            view = table.Table.grid(padding=1)
            bar = progress_bar.ProgressBar(event.total or None, event.done, width=30)
            view.add_row(
                bar,
                text.Text(f"{event.done / 1e6:.0f} of {event.total / 1e6:.0f} MB  {event.name}"),
            )
        if not self._live:
            screen = console.Console(stderr=True)
            self._live = live.Live(
                view, console=screen, transient=True, redirect_stdout=False, redirect_stderr=False
            )
            self._live.start()
        self._live.update(view, refresh=True)
