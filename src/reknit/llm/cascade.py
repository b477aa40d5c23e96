"""Which models to ask: those that the user named, else a local one."""

import os
import re
from collections.abc import Iterator
from typing import Any

from reknit.case import Budget
from reknit.journal import Journal
from reknit.llm.metered import Metered
from reknit.records.events import Notice, Working
from reknit.records.job import COMMAND_LINE, Origin, Settings
from reknit.seams import Face
from reknit.seams.model import Model, ModelError
from reknit.settings import is_weights_file

DEFAULT = "hf/Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF"
OFFER = f"No model is set up. Download {DEFAULT[3:]} (1.1 GB, Apache-2.0) to run on this machine?"
HOW_TO_ADD = (
    f"no model is set up, so only rules ran; add one with --model ollama/NAME or --model {DEFAULT}"
)
BILLIONS = (1, 35)  # smaller ones cannot repair code, and larger ones are too slow to pick unasked


class Cascade:
    """A job's models. Each is loaded when its turn comes: a repair by rule loads none."""

    def __init__(self, settings: Settings, face: Face, journal: Journal) -> None:
        self._settings, self._face, self._journal = settings, face, journal
        self._names = None if settings.model is None else list(settings.model)
        self._models: dict[str, Model] = {}

    def ready(self, budget: Budget) -> Iterator[Model]:
        """Cheapest first, each prepared and charged to the job's one budget."""
        if self._names is None:
            with budget.paused():
                found = installed(self._settings) or _offered(self._face, self._journal)
            self._names = [found] if found else []
        for name in list(self._names):
            try:
                if name not in self._models:
                    with budget.paused():
                        model = self.named(name)
                    # One that hangs must leave time for the next.
                    share = 1 if name == self._names[-1] else 0.5
                    self._models[name] = Metered(model, budget, self._settings.max_cost, share)
                self._face.emit(Working(f"asking {self._models[name].name}"))
                self._models[name].prepare(self._face)
            except ModelError as error:
                self._drop(name, error)
            else:
                yield self._models[name]

    def is_last(self, model: Model) -> bool:
        return bool(self._names and self._models.get(self._names[-1]) is model)

    def drop(self, model: Model, error: ModelError) -> None:
        """Tell the user why it cannot answer, and ask it no more."""
        self._drop(next(name for name, each in self._models.items() if each is model), error)

    def named(self, name: str) -> Model:
        """Neither prepared nor metered."""
        settings = self._settings
        if name.startswith(("ollama/", "ollama_chat/")):
            from reknit.llm.ollama import Ollama, Server

            server, origin = Server(settings.ollama_host), settings.origins.get("ollama_host")
            where = f"{name} at {server.address}"
            return Ollama(name, server, lambda: self._consent(where, origin))
        if name.startswith("hf/") or is_weights_file(name):
            from reknit.llm.embedded import Embedded

            return Embedded(name)
        from reknit.llm import anthropic, litellm, openai, providers

        if not (endpoint := providers.endpoint(name, settings)):
            return litellm.LiteLLM(name, settings, self._consent)
        kind = anthropic.Messages if endpoint.provider == "anthropic" else openai.ChatCompletions
        where, origin = f"{name} at {endpoint.address}", endpoint.origin
        return kind(name, endpoint, lambda: self._consent(where, origin))

    def _drop(self, name: str, error: ModelError) -> None:
        shown = self._models[name].name if name in self._models else name
        self._face.emit(Notice(f"{shown}: {error}"))
        self._names = [each for each in self._names or () if each != name]

    def _consent(self, remote: str, *address_origins: Origin | None) -> None:
        """A file that came with a project cannot send its reader's code away."""
        named = self._settings.origins.get("model")
        files = [each.name for each in (named, *address_origins) if each and each.in_project]
        if self._settings.model is None:
            raise ModelError("it is remote; name it with --model if it may see your code")
        if not files or named == COMMAND_LINE or os.environ.get("REKNIT_ALLOW_REMOTE") == "1":
            return
        question = f"{files[0]} names the remote model {remote}. Send code to it?"
        if not self._journal.answer(question):
            if not self._face.ask(question):
                raise ModelError(
                    "it is remote, and only the project's files name it;"
                    " name it with --model, or set REKNIT_ALLOW_REMOTE=1"
                )
            self._journal.remember(question, True)


def installed(settings: Settings) -> str | None:
    """The best local model that is there already."""
    from reknit.llm import ollama

    try:
        server = ollama.Server(settings.ollama_host)
        listed = server.models() if server.is_local else {}
    except ModelError:
        listed = {}
    if suitable := {name: merit for name, model in listed.items() if (merit := _merit(model))}:
        return "ollama/" + max(suitable, key=lambda name: suitable[name])
    from reknit.llm import hub

    return DEFAULT if hub.cached(DEFAULT) else None


def _merit(model: dict[str, Any]) -> tuple[bool, float] | None:
    """Code models first, then by size."""
    size = re.fullmatch(r"([\d.]+)B", (model.get("details") or {}).get("parameter_size", ""))
    unsuited = re.search(r"embed|rerank|guard|llava|[-:]base|[-:]text|cloud", model["name"])
    if (
        model.get("remote_host")
        or unsuited
        or not size
        or not BILLIONS[0] <= float(size[1]) <= BILLIONS[1]
    ):
        return None
    return bool(re.search("code|devstral", model["name"])), float(size[1])


def _offered(face: Face, journal: Journal) -> str | None:
    if journal.answer(OFFER) is None and (answer := face.ask(OFFER)) is not None:
        journal.remember(OFFER, answer)
    if journal.answer(OFFER):
        return DEFAULT
    face.emit(Notice(HOW_TO_ADD))
    return None
