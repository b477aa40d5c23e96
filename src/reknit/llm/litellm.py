"""Any other name, through the optional LiteLLM, which answers in Chat Completions' shape."""

import contextlib
import importlib
import importlib.util
import os
import re
import shlex
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from reknit.llm.openai import ChatCompletions
from reknit.llm.providers import Endpoint
from reknit.records.job import Origin, Settings
from reknit.records.model import Prompt, Reply
from reknit.seams.model import ModelError
from reknit.settings import dotenv_variables

# Else it fetches tables from GitHub, and loads whatever `.env` it finds into the environment.
OFFLINE = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_MODE": "PRODUCTION",
}
KEY = re.compile(r".*_(KEY|KEY_ID|TOKEN)$")
ITS_VARIABLE = re.compile(r".*_API_(KEY|TOKEN|BASE|VERSION)$|(AWS|AZURE|VERTEXAI)_")
PAUSES = (1, 4)  # seconds before each retry
PASSING = (408, 429, 500, 502, 503, 504, 529)


class LiteLLM(ChatCompletions):
    def __init__(self, name: str, settings: Settings, consent: Callable[..., None]) -> None:
        found = [each for each in dotenv_variables(settings) if ITS_VARIABLE.match(each.name)]
        self._variables = {each.name: each.value for each in reversed(found)} | OFFLINE
        # Any of them but a key may say where the code goes.
        origins: list[Origin] = [each.origin for each in found if not KEY.match(each.name)]
        where = name + "".join(f" at {each.value}" for each in found if each.name.endswith("_BASE"))
        super().__init__(name, Endpoint("litellm", name, ""), lambda: consent(where, *origins))
        self._refused.clear()  # it knows which model takes what
        if not importlib.util.find_spec("litellm"):
            install = f"{shlex.quote(sys.executable)} -m pip install 'reknit[litellm]'"
            raise ModelError(f"only LiteLLM could know that name; run `{install}`{self._hint}")

    @property
    def _hint(self) -> str:
        return f", or write ollama/{self.name} or openai/{self.name}" * ("/" not in self.name)

    def _connect(self) -> Any:
        with _environment(self._variables):
            litellm: Any = importlib.import_module("litellm")
        litellm.suppress_debug_info = True  # which it would print on the program's stdout
        return litellm

    def _ask(self, prompt: Prompt) -> Reply:
        with _environment(self._variables):
            return super()._ask(prompt)

    def _send(self, request: dict[str, Any], seconds: float) -> Any:
        """Its own retries would go on past the deadline, by when its variables are gone."""
        options = {"timeout": seconds, "max_retries": 0, "drop_params": True}
        pauses = list(PAUSES)
        while True:
            try:
                return self._client.completion(**request, **options).model_dump(warnings=False)
            except Exception as error:
                is_passing = getattr(error, "status_code", None) in PASSING
                if not (
                    is_passing and pauses and time.monotonic() + 2 * pauses[0] < self._deadline
                ):
                    raise
                time.sleep(pauses.pop(0))

    def _hang_up(self) -> None:
        """It has no client to close."""

    def _said(self, error: object) -> str:
        said = str(getattr(error, "message", error))
        for name, value in self._variables.items():
            said = said.replace(value, "<key>") if KEY.match(name) else said
        return super()._said(said)

    def _explained(self, status: int | None, said: str) -> ModelError:
        if "LLM Provider NOT provided" in said:
            return ModelError(f"no provider is known by that name; check it{self._hint}")
        return super()._explained(status, said)


@contextlib.contextmanager
def _environment(additions: Mapping[str, str]) -> Iterator[None]:
    """LiteLLM reads and sets variables, and the user's program must see none of that."""
    before = set(os.environ)
    os.environ.update({name: value for name, value in additions.items() if name not in before})
    try:
        yield
    finally:
        for name in set(os.environ) - before:
            del os.environ[name]
