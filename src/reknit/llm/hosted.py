"""What the models behind an SDK share: consent, a deadline, and errors in plain words."""

import abc
import contextlib
import re
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from reknit.llm import calling, prices
from reknit.llm.providers import Endpoint
from reknit.records.model import Prompt, Reply
from reknit.seams import Face
from reknit.seams.model import (
    SMALL,
    TOO_LONG,
    ModelError,
    Overflow,
    TimedOut,
    making_client,
    reading_answer,
)

NO_KEY = "none"  # the SDKs insist on one, though a server of the user's own may not
REASONING = re.compile(r"o\d\b|gpt-[5-9]|grok-")
# Fields that not every model takes, each with the word by which a refusal is known to mean it.
OPTIONAL = {
    "temperature": "temperature",
    "max_tokens": "max_completion_tokens",
    "tool_choice": "tool_choice",
    "tools": "tool",
}


class Hosted(abc.ABC):
    """A subclass imports its SDK in `_connect`, and leaves retries and their pauses to it."""

    takes_lead = False

    def __init__(self, name: str, endpoint: Endpoint, consent: Callable[[], None]) -> None:
        self.name = name
        self.is_small = _parameters(endpoint.model) < SMALL
        self.is_remote = endpoint.is_remote
        self.thinks = bool(REASONING.match(endpoint.model.rpartition("/")[2]))
        self._endpoint = endpoint
        self._consent = consent
        self._client: Any = None
        self._refused = {"temperature", "max_tokens"} if self.thinks else set()
        self._deadline = 0.0

    @abc.abstractmethod
    def _connect(self) -> Any:
        """The SDK's client."""

    @abc.abstractmethod
    def _request(self, prompt: Prompt) -> dict[str, Any]:
        """With none of the fields that the model has refused."""

    @abc.abstractmethod
    def _send(self, request: dict[str, Any], seconds: float) -> Any:
        """The answer, as plain JSON."""

    @abc.abstractmethod
    def _read(self, answer: Any, prompt: Prompt) -> Reply: ...

    def prepare(self, face: Face) -> None:
        if self._client:
            return
        endpoint = self._endpoint
        if self.is_remote:
            self._consent()
        if endpoint.key_name and not (endpoint.key or endpoint.origin or endpoint.is_loopback):
            raise ModelError(f"it needs a key; run `export {endpoint.key_name}=...`")
        if not (endpoint.key.isascii() and endpoint.key.isprintable()):
            raise ModelError(f"{endpoint.key_name} holds characters that no key has")
        with making_client():
            self._client = self._connect()

    def complete(self, prompt: Prompt, stop: Callable[[str], bool]) -> Reply:
        """Never cut short: only a whole reply says what it cost."""
        return self._ask(replace(prompt, tools=()))

    def next_call(self, prompt: Prompt) -> Reply:
        reply = self._ask(prompt)
        return replace(reply, call=reply.call or calling.call_in(prompt.tools, reply.text))

    def next_tokens(self, text: str, seconds: float) -> Reply:
        return Reply("", 0, 0)

    def price(self, usage: Reply) -> float | None:
        return prices.price(self._endpoint, usage)

    def _messages(self, prompt: Prompt) -> list[dict[str, str]]:
        is_constrained = prompt.tools and "tools" in self._refused
        text = calling.described(prompt) if is_constrained else calling.transcript(prompt)
        return [{"role": "user", "content": text.encode(errors="replace").decode()}]

    def _http_options(self) -> dict[str, Any]:
        # Through a proxy or a redirect, code meant for a local server would leave the machine.
        return {
            "trust_env": not self._endpoint.is_loopback,
            "follow_redirects": False,
            "event_hooks": {"response": [self._forgo_late_retry]},
        }

    def _forgo_late_retry(self, response: Any) -> None:
        """The next model is a better use of the time than a pause that outlasts it."""
        with contextlib.suppress(ValueError):
            if time.monotonic() + float(response.headers.get("retry-after", 0)) > self._deadline:
                response.headers["x-should-retry"] = "false"

    def _ask(self, prompt: Prompt) -> Reply:
        self._deadline = time.monotonic() + prompt.seconds
        while True:
            request = self._request(prompt)
            sending = self._sending(request, prompt.seconds)
            try:
                error = sending.exception(max(self._deadline - time.monotonic(), 0))
            except TimeoutError:
                self._hang_up()
                raise TimedOut(prompt.seconds) from None
            if not error:
                return self._understood(sending.result(), prompt)
            status, said = getattr(error, "status_code", None), self._said(error)
            fields = [each for each, word in OPTIONAL.items() if each in request and word in said]
            if not status or TOO_LONG.search(said) or not set(fields) - self._refused:
                raise self._explained(status, said) from error
            self._refused.add(next(each for each in fields if each not in self._refused))

    def _sending(self, request: dict[str, Any], seconds: float) -> Future[Any]:
        """In a thread, as an SDK's own timeout starts afresh with each retry and each byte."""
        future: Future[Any] = Future()

        def send() -> None:
            try:
                future.set_result(self._send(request, max(seconds, 0) + 1))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=send, daemon=True).start()
        return future

    def _hang_up(self) -> None:
        self._client.close()

    def _understood(self, answer: Any, prompt: Prompt) -> Reply:
        with reading_answer():
            if answer.get("error"):  # OpenRouter reports a provider's failure with status 200
                raise self._explained(200, self._said(answer))
            reply = self._read(answer, prompt)
        if reply.prompt_tokens:
            return reply
        # A server that does not count: in code, a token is about three letters.
        sent = len(self._messages(prompt)[0]["content"])
        return replace(reply, prompt_tokens=sent // 3, reply_tokens=len(reply.text) // 3)

    @property
    def _place(self) -> str:
        return self._endpoint.address or "its provider"

    def _said(self, error: object) -> str:
        """The server's own words, from the several shapes in which they come."""
        said = getattr(error, "body", None) or getattr(error, "__cause__", None) or error
        while isinstance(said, Mapping) and (inner := said.get("error") or said.get("message")):
            said = inner
        text = " ".join(str(said).split())
        key = self._endpoint.key
        return (text.replace(key, "<key>") if len(key) > len(NO_KEY) else text)[:300]

    def _explained(self, status: int | None, said: str) -> ModelError:
        if status == 413 or (status and TOO_LONG.search(said)):
            return Overflow(said)
        key = self._endpoint.key_name or "the provider's variables"
        match status:
            case None:
                cause = f"no usable answer from {self._place}; is its server running there?"
            case 401 | 403:
                cause = f"the key was refused; put a valid API key in {key}"
            case 404:
                cause = f"{self._place} has no such model, or not for this key; check the name"
            case _ if status == 402 or re.search("current quota|credit balance", said):
                cause = "the account's quota or credit is used up; see its billing page"
            case 429:
                cause = "it is rate-limited; try again later with `reknit fix --last`"
            case _:
                cause = f"{self._place} answered with an error" + f" {status}" * (status != 200)
        return ModelError(f"{cause} ({said})")


def _parameters(name: str) -> float:
    """These protocols do not tell, but an open model's name mostly does, as in `qwen3-1.7b`."""
    sizes = re.findall(r"(?<![\w.])(\d+(?:\.\d+)?(?=b)|\d{3}(?=m))([bm])(?![a-z\d])", name.lower())
    return max((float(size) * {"b": 1e9, "m": 1e6}[unit] for size, unit in sizes), default=SMALL)
