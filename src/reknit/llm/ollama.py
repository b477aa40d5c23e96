"""`ollama/NAME`, through Ollama's native API: only that one can set the context's size."""

import contextlib
import ipaddress
import time
from collections.abc import Callable, Iterator
from typing import Any

import httpx
import ollama
from ollama._client import _parse_host

from reknit.records.repair import Prompt, Reply
from reknit.seams import Face, ModelError

CONTEXT = 8192  # one size for all requests, as another would load the model again
CONNECT_SECONDS = 3
THINKING_TOKENS = 2048


class Server:
    def __init__(self, host: str) -> None:
        try:
            self.address = httpx.URL(_parse_host(host))
        except (ValueError, httpx.InvalidURL) as error:
            raise ModelError(f"{host!r} is not an address for Ollama: {error}") from error

    @property
    def is_local(self) -> bool:
        try:
            address = ipaddress.ip_address(self.address.host)
        except ValueError:
            return self.address.host == "localhost"
        return address.is_loopback or address.is_unspecified

    @contextlib.contextmanager
    def client(self, seconds: float = 10) -> Iterator[ollama.Client]:
        timeout = httpx.Timeout(max(seconds, 0.1), connect=CONNECT_SECONDS)
        try:
            # Through a proxy or a redirect, code meant for a local server would leave the machine.
            options = {"trust_env": not self.is_local, "follow_redirects": False}
            with ollama.Client(str(self.address), timeout=timeout, **options) as client:
                yield client
        except (ConnectionError, httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise ModelError(
                f"no Ollama answers at {self.address}; start it with `ollama serve`"
            ) from error
        except ollama.ResponseError as error:
            raise ModelError(error.error) from error
        except (httpx.HTTPError, ValueError) as error:
            raise ModelError(f"Ollama at {self.address} gave no usable answer: {error}") from error

    def models(self) -> dict[str, dict[str, Any]]:
        # The client's own listing leaves out `remote_host`, which marks a cloud model.
        with self.client() as client:
            listed = client._client.get("/api/tags").raise_for_status().json().get("models") or []
        return {model["name"]: model for model in listed}


class Ollama:
    def __init__(self, name: str, server: Server, allow_remote: Callable[[], bool]) -> None:
        self.name = name
        self._model = name.removeprefix("ollama/")
        self._server = server
        self._allow_remote = allow_remote
        self._thinks: bool | None = None

    def prepare(self, face: Face) -> None:
        if self._thinks is not None:
            return
        remote = not self._server.is_local or self._model.endswith(("-cloud", ":cloud"))
        if not remote:
            listed = self._server.models()
            entry = listed.get(self._model) or listed.get(f"{self._model}:latest") or {}
            remote = bool(entry.get("remote_host"))
        if remote and not self._allow_remote():
            raise ModelError(
                "it is remote, and only the project's files name it; name it with --model, or set REKNIT_ALLOW_REMOTE=1"
            )
        with self._server.client() as client:
            try:
                self._thinks = "thinking" in (client.show(self._model).capabilities or ())
            except ollama.ResponseError as error:
                if error.status_code == httpx.codes.NOT_FOUND:
                    raise ModelError(
                        f"Ollama does not have it; run `ollama pull {self._model}`"
                    ) from error
                raise

    def complete(self, prompt: Prompt, stop: Callable[[str], bool]) -> Reply:
        request = {
            "model": self._model,
            "messages": [{"role": "user", "content": prompt.text}],
            "options": {
                "num_ctx": CONTEXT,
                "num_predict": prompt.max_tokens + THINKING_TOKENS * bool(self._thinks),
                "temperature": prompt.temperature,
                "seed": prompt.seed,
                "repeat_penalty": 1.0,  # a repair mostly repeats the code that it was given
            },
            # Otherwise a prompt that is too long is cut without a word.
            "truncate": False,
            "shift": False,
        }
        deadline = time.monotonic() + prompt.seconds
        text, pieces = "", 0
        with self._server.client(prompt.seconds) as client, contextlib.suppress(httpx.ReadTimeout):
            for part in client._request(
                ollama.ChatResponse, "POST", "/api/chat", json=request, stream=True
            ):
                text, pieces = text + (part.message.content or ""), pieces + 1
                if part.done:
                    return Reply(text, part.prompt_eval_count or 0, part.eval_count or pieces)
                if stop(text) or time.monotonic() > deadline:
                    break
        # Only a reply that runs to its end has counts; for code, a token is about three letters.
        return Reply(text, len(prompt.text) // 3, pieces)
