"""`ollama/NAME`, through Ollama's native API: only that one can set the context's size."""

import contextlib
import math
import shutil
import time
from collections.abc import Callable, Iterator
from typing import Any

import httpx
import ollama
from ollama._client import _parse_host

from reknit.llm import calling, providers
from reknit.llm.framing import PROBE, TOP_TOKENS, Framing
from reknit.records.model import Prompt, Reply
from reknit.seams import Face
from reknit.seams.model import SMALL, ModelError, TimedOut, failure, making_client, reading_answer

CONTEXT = 8192  # one size for all requests, as another would load the model again
CONNECT_SECONDS = 3
LOAD_SECONDS = 120
ADVICE = {
    401: "it needs an account; run `ollama signin`, or set OLLAMA_API_KEY",
    429: "it is rate-limited; try again later with `reknit fix --last`",
}


class Server:
    def __init__(self, host: str) -> None:
        try:
            self.address = httpx.URL(_parse_host(host).removesuffix("/v1"))
        except (ValueError, httpx.InvalidURL) as error:
            raise ModelError(f"{host!r} is not an address for Ollama: {error}") from error

    @property
    def is_local(self) -> bool:
        return providers.is_loopback(self.address.host)

    @contextlib.contextmanager
    def client(self, seconds: float = 10) -> Iterator[ollama.Client]:
        timeout = httpx.Timeout(max(seconds, 0.1), connect=CONNECT_SECONDS)
        # Through a proxy or a redirect, code meant for a local server would leave the machine.
        # Loading certificates is slow, and plain HTTP has no use for them.
        verify = self.address.scheme == "https"
        options = {"trust_env": not self.is_local, "follow_redirects": False, "verify": verify}
        with making_client():
            client = ollama.Client(str(self.address), timeout=timeout, **options)
        try:
            with client:
                yield client
        except (ConnectionError, httpx.ConnectError, httpx.ConnectTimeout) as error:
            is_absent = self.is_local and not shutil.which("ollama")
            first = "install it from https://ollama.com/download, and " * is_absent
            raise ModelError(
                f"no Ollama answers at {self.address}; {first}start it with `ollama serve`"
            ) from error
        except ollama.ResponseError as error:
            advice = ADVICE.get(error.status_code, f"{self.address} answered with an error")
            said = " ".join(str(error.error or error.status_code).split())
            raise failure(f"{advice} ({said:.300})") from error
        except (httpx.HTTPError, ValueError) as error:
            raise ModelError(f"Ollama at {self.address} gave no usable answer: {error}") from error

    @reading_answer()
    def models(self) -> dict[str, dict[str, Any]]:
        # The client's own listing leaves out `remote_host`, which marks a cloud model.
        with self.client() as client:
            listed = client._request(dict, "GET", "/api/tags").get("models") or []
        return {model["name"]: model for model in listed}


class Ollama:
    def __init__(self, name: str, server: Server, consent: Callable[[], object]) -> None:
        self.name = name
        self.is_small = self.takes_lead = self.is_remote = self.thinks = False
        self._model = name.partition("/")[2]
        self._server = server
        self._consent = consent
        self._shown: ollama.ShowResponse | None = None
        self._framing: Framing | None = None
        self._is_probed = False

    @reading_answer()
    def prepare(self, face: Face) -> None:
        if self._shown:
            return
        self.is_remote = not self._server.is_local or self._is_relayed()
        if self.is_remote:
            self._consent()
        with self._server.client() as client:
            try:
                self._shown = client.show(self._model)
            except ollama.ResponseError as error:
                if error.status_code != httpx.codes.NOT_FOUND:
                    raise
                raise ModelError(f"it is not pulled; run `ollama pull {self._model}`") from error
        size = (self._shown.modelinfo or {}).get("general.parameter_count", SMALL)
        self.thinks = self._can("thinking")
        if size < SMALL and not self.thinks:
            self._find_framing(LOAD_SECONDS)
        self.is_small = self.takes_lead = bool(self._framing)

    @reading_answer()
    def complete(self, prompt: Prompt, stop: Callable[[str], bool]) -> Reply:
        request = self._request(prompt.max_tokens, temperature=prompt.temperature, seed=prompt.seed)
        if prompt.lead and self._framing:
            text = self._framing.head + prompt.text + self._framing.tail + prompt.lead
            # Better that the server stops than that we hang up: Ollama 0.24 can stall after that.
            request["options"]["stop"] = prompt.ends
            path, request = "/api/generate", request | {"prompt": text, "raw": True}
        else:
            path, request["messages"] = "/api/chat", [{"role": "user", "content": prompt.text}]
        deadline = time.monotonic() + prompt.seconds
        text, pieces = "", 0
        for part in self._stream(path, request, prompt.seconds):
            text += part.get("response") or part.get("message", {}).get("content") or ""
            pieces += 1
            if part.get("done"):
                text += "".join(prompt.ends[:1]) * (part.get("done_reason") == "stop")
                counts = part.get("prompt_eval_count", 0), part.get("eval_count", pieces)
                return Reply(text, *counts, is_cut=_is_cut(part), has_thought=self.thinks)
            if (not prompt.ends and stop(text)) or time.monotonic() > deadline:
                break
        # Only a reply that runs to its end has counts; in code, a token is about three letters.
        return Reply(text, len(prompt.text + prompt.lead) // 3, pieces)

    @reading_answer()
    def next_call(self, prompt: Prompt) -> Reply:
        request = self._request(prompt.max_tokens, temperature=prompt.temperature, seed=prompt.seed)
        if self._can("tools"):
            text, request["tools"] = calling.transcript(prompt), calling.functions(prompt.tools)
        else:
            text, request["format"] = calling.described(prompt), calling.schema(prompt.tools)
        request |= {"messages": [{"role": "user", "content": text}], "stream": False}
        for answer in self._stream("/api/chat", request, prompt.seconds):
            said = answer["message"].get("content") or ""
            call = calling.call_in(prompt.tools, said)
            for each in (answer["message"].get("tool_calls") or ())[:1]:
                function = each["function"]
                call = calling.checked(prompt.tools, function["name"], function["arguments"])
            counts = answer.get("prompt_eval_count", 0), answer.get("eval_count", 0)
            return Reply(said, *counts, call=call, is_cut=_is_cut(answer), has_thought=self.thinks)
        raise TimedOut(prompt.seconds)

    def price(self, usage: Reply) -> float | None:
        return None if self.is_remote else 0

    @reading_answer()
    def next_tokens(self, text: str, seconds: float) -> Reply:
        deadline = time.monotonic() + seconds
        self._find_framing(seconds)
        if not self._framing:
            return Reply("", 0, 0)
        request = self._request(1, temperature=0) | {"prompt": self._framing.head + text}
        request |= {"raw": True, "stream": False, "logprobs": True, "top_logprobs": TOP_TOKENS}
        for answer in self._stream("/api/generate", request, deadline - time.monotonic()):
            tops = [top for each in answer.get("logprobs") or () for top in each["top_logprobs"]]
            odds = {top["token"]: math.exp(top["logprob"]) for top in tops}
            return Reply("", answer.get("prompt_eval_count", 0), 1, odds)
        return Reply("", 0, 0)

    def _can(self, capability: str) -> bool:
        return bool(self._shown and capability in (self._shown.capabilities or ()))

    def _is_relayed(self) -> bool:
        """A cloud model, under its own name or under that of a copy."""
        listed, name = self._server.models(), _short(self._model)
        relayed = {_short(each) for each, model in listed.items() if model.get("remote_host")}
        return name.endswith(("-cloud", ":cloud")) or name in relayed

    def _find_framing(self, seconds: float) -> None:
        """A cloud model, or an old server, does not show its template at work."""
        if self._is_probed:
            return
        self._is_probed = True
        request = self._request(1) | {"messages": PROBE, "_debug_render_only": True}
        with contextlib.suppress(ModelError):
            for answer in self._stream("/api/chat", request, seconds):
                rendered = answer.get("_debug_info", {}).get("rendered_template", "")
                self._framing = Framing.of(rendered)

    def _request(self, max_tokens: int, **sampling: float) -> dict[str, Any]:
        # A repair mostly repeats the code that it was given, so that must not be discouraged.
        options = {"num_ctx": CONTEXT, "num_predict": max_tokens, "repeat_penalty": 1, **sampling}
        # Without these two, a prompt that is too long is cut and nothing is said.
        return {"model": self._model, "options": options, "truncate": False, "shift": False}

    def _stream(self, path: str, request: dict[str, Any], seconds: float) -> Iterator[Any]:
        """The client's public methods have no place for some of these fields."""
        with self._server.client(seconds) as client, contextlib.suppress(httpx.ReadTimeout):
            yield from client._request(dict, "POST", path, json=request, stream=True)


def _short(name: str) -> str:
    """Ollama finds a model in any case, and with or without its registry and default tag."""
    return name.lower().rpartition("/")[2].removesuffix(":latest")


def _is_cut(answer: dict[str, Any]) -> bool:
    return answer.get("done_reason") == "length"
