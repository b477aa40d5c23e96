"""Which models to ask: those that the user named, else a local one."""

import functools
import os
import re
from collections.abc import Iterator
from typing import Any

from reknit.case import Budget
from reknit.journal import Journal
from reknit.llm.metered import Metered
from reknit.records.events import Notice, Working
from reknit.records.job import Settings
from reknit.seams import Face
from reknit.seams.model import Model, ModelError

DEFAULT = "hf/Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF"
OFFER = f"No model is set up. Download {DEFAULT[3:]} (1.1 GB, Apache-2.0) to run on this machine?"
HOW_TO_ADD = (
    f"no model is set up, so only rules ran; add one with --model ollama/NAME or --model {DEFAULT}"
)
BILLIONS = (1, 35)  # smaller ones cannot repair code, and larger ones are too slow to pick unasked


class Cascade:
    """A job's models. They are looked for when first needed: a repair by rule loads none."""

    def __init__(self, settings: Settings, face: Face, journal: Journal) -> None:
        self._settings, self._face, self._journal = settings, face, journal
        self._models: list[Model] | None = None

    def ready(self, budget: Budget) -> Iterator[Model]:
        """Cheapest first, each prepared and charged to the job's one budget."""
        if self._models is None:
            with budget.paused():
                found = _models(self._settings, self._face, self._journal)
            self._models = [Metered(each, budget, self._settings.max_cost) for each in found]
        for model in list(self._models):
            self._face.emit(Working(f"asking {model.name}"))
            try:
                model.prepare(self._face)
            except ModelError as error:
                self.drop(model, error)
            else:
                yield model

    def is_last(self, model: Model) -> bool:
        return [model] == (self._models or [])[-1:]

    def drop(self, model: Model, error: ModelError) -> None:
        """Tell the user why it cannot answer, and ask it no more."""
        self._face.emit(Notice(f"{model.name}: {error}"))
        self._models = [each for each in self._models or () if each is not model]


def _models(settings: Settings, face: Face, journal: Journal) -> list[Model]:
    if settings.model is None:
        found = _from_ollama(settings) or _default(face, journal)
        return [found] if found else []
    cascade = []
    for name in settings.model:
        try:
            cascade.append(_named(name, settings, face, journal))
        except ModelError as error:
            face.emit(Notice(f"{name}: {error}"))
    return cascade


def _named(name: str, settings: Settings, face: Face, journal: Journal) -> Model:
    if not name.startswith("ollama/"):
        from reknit.llm.embedded import Embedded

        return Embedded(name)
    from reknit.llm import ollama

    server = ollama.Server(settings.ollama_host)
    consent = functools.partial(_consents, f"{name} at {server.address}", settings, face, journal)
    return ollama.Ollama(name, server, consent)


def _consents(remote: str, settings: Settings, face: Face, journal: Journal) -> bool:
    """A file that came with a project cannot send its reader's code away."""
    origins = [settings.origins[key] for key in ("model", "ollama_host") if key in settings.origins]
    files = [origin.name for origin in origins if origin.in_project]
    on_command_line = origins[0].name == "the command line"
    if not files or on_command_line or os.environ.get("REKNIT_ALLOW_REMOTE") == "1":
        return True
    question = f"{files[0]} names the remote model {remote}. Send code to it?"
    if not journal.answer(question) and face.ask(question):
        journal.remember(question, True)
    return bool(journal.answer(question))


def _from_ollama(settings: Settings) -> Model | None:
    from reknit.llm import ollama

    try:
        server = ollama.Server(settings.ollama_host)
        listed = server.models() if server.is_local else {}
    except ModelError:
        return None
    suitable = {name: merit for name, model in listed.items() if (merit := _merit(model))}
    best = max(suitable, key=lambda name: suitable[name], default=None)
    return ollama.Ollama(f"ollama/{best}", server, lambda: False) if best else None


def _merit(model: dict[str, Any]) -> tuple[bool, float] | None:
    """Code models first, then by size."""
    size = re.fullmatch(r"([\d.]+)B", model.get("details", {}).get("parameter_size", ""))
    unsuited = re.search(r"embed|rerank|guard|llava|[-:]base|[-:]text|cloud", model["name"])
    if (
        model.get("remote_host")
        or unsuited
        or not size
        or not BILLIONS[0] <= float(size[1]) <= BILLIONS[1]
    ):
        return None
    return bool(re.search("code|devstral", model["name"])), float(size[1])


def _default(face: Face, journal: Journal) -> Model | None:
    from reknit.llm import hub
    from reknit.llm.embedded import Embedded

    if hub.cached(DEFAULT):
        return Embedded(DEFAULT)
    if journal.answer(OFFER) is None and (answer := face.ask(OFFER)) is not None:
        journal.remember(OFFER, answer)
    if journal.answer(OFFER):
        return Embedded(DEFAULT)
    face.emit(Notice(HOW_TO_ADD))
    return None
