"""Reknit's words and questions, at the prompt of the stopped program, and so in its log."""

from collections.abc import Iterable
from typing import Any

from reknit.cli import wording
from reknit.probe.debugger.link import Link
from reknit.records.events import Downloading, Event, Notice, Tried
from reknit.secrets import Masker


class AtPrompt:
    link: Link  # of the request in hand

    def __init__(self, masker: Masker) -> None:
        self._masker = masker
        self._tried: list[Tried] = []
        self._downloads: set[str] = set()

    def attend(self, link: Link) -> None:
        self.link, self._tried = link, []

    def emit(self, event: Event) -> None:
        if isinstance(event, Tried):
            self._tried.append(event)
        if isinstance(event, Downloading) and event.name not in self._downloads:
            self._downloads.add(event.name)
            event = Notice(f"downloading {event.name}")
        self.say(text for text, _ in wording.lines(event, self._tried))

    def say(self, lines: Iterable[str]) -> None:
        self.request("say", "".join(f"{self._shown(line)}\n" for line in lines))

    def show_code(self, code: str) -> None:
        """As the model wrote it: a new mask could hide a part of what the user is to accept."""
        self.request("say", "".join(f"    {wording.printable(row)}\n" for row in code.split("\n")))

    def ask(self, question: str) -> bool | None:
        answer = self.answer_to(question)
        return None if answer is None else answer in ("y", "yes")

    def answer_to(self, question: str) -> str | None:
        answer = self.request("ask", f"reknit: {self._shown(question)} [y/N] ")
        return None if answer is None else str(answer).strip().lower()

    def request(self, action: str, argument: str) -> Any:
        try:
            return self.link.ask(action, argument)
        except OSError:  # Ctrl-C makes the program hang up
            raise KeyboardInterrupt from None

    def _shown(self, text: str) -> str:
        return wording.printable(self._masker.mask(text))
