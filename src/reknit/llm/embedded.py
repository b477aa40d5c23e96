"""`FILE.gguf` and `hf/OWNER/REPO[:QUANT]`, on the llama.cpp that is installed with Reknit."""

import contextlib
import functools
import http.client
import json
import math
import os
import time
import uuid
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from reknit.cores import usable_cores
from reknit.llm import calling, hub
from reknit.llm.framing import PROBE, TOP_TOKENS, Framing
from reknit.records.model import Prompt, Reply
from reknit.seams import Face
from reknit.seams.model import ModelError, failure

CONTEXT, SHORT_CONTEXT = 8192, 3072
SMALL = 2_400_000_000  # bytes: about four billion parameters, at the usual quantisation


class Embedded:
    is_remote = thinks = False

    def __init__(self, name: str) -> None:
        self.name = name if name.startswith("hf/") else os.path.basename(name)
        self.is_small = self.takes_lead = False
        self._path = name
        self._key = uuid.uuid4().hex

    def prepare(self, face: Face) -> None:
        if self._path.startswith("hf/"):
            self._path = hub.fetch(self._path, face)
        try:
            with open(self._path, "rb") as file:
                if file.read(4) != b"GGUF":
                    raise ModelError("that is not a GGUF file")
        except OSError as error:
            raise ModelError(f"cannot read {self._path}: {error.strerror}") from error
        self.is_small = os.path.getsize(self._path) < SMALL and "-of-" not in self._path
        self.takes_lead = self.is_small

    def complete(self, prompt: Prompt, stop: Callable[[str], bool]) -> Reply:
        return self._generate(prompt, stop)

    def _generate(self, prompt: Prompt, stop: Callable[[str], bool], **more: object) -> Reply:
        deadline = time.monotonic() + prompt.seconds
        request = {
            "prompt": self._framing.head + prompt.text + self._framing.tail + prompt.lead,
            "max_tokens": prompt.max_tokens,
            "temperature": prompt.temperature,
            "seed": prompt.seed,
            "stream": True,
            "timings_per_token": True,
            **more,
        }
        chunks: list[Any] = []
        text = ""

        def receive(chunk: Any) -> bool:
            nonlocal text
            chunks.append(chunk)
            text += "".join(each["text"] for each in chunk.get("choices", ()))
            return stop(text) or time.monotonic() > deadline

        self._server.handle_completions(request, receive)
        endings = [each.get("finish_reason") for each in chunks[-1].get("choices", ())]
        return Reply(text, *_counts(chunks[-1]), is_cut="length" in endings)

    def next_call(self, prompt: Prompt) -> Reply:
        asked = replace(prompt, text=calling.described(prompt), lead="")
        reply = self._generate(asked, lambda _: False, json_schema=calling.schema(prompt.tools))
        return replace(reply, call=calling.call_in(prompt.tools, reply.text))

    def price(self, usage: Reply) -> float:
        return 0

    def next_tokens(self, text: str, seconds: float) -> Reply:
        request = {"prompt": self._framing.head + text, "max_tokens": 1, "n_probs": TOP_TOKENS}
        answer = self._server.handle_completions(request)
        counts = _counts(answer)
        tokens = (answer["choices"][0]["logprobs"] or {}).get("content", ())
        tops = [top for each in tokens for top in each["top_logprobs"]]
        return Reply("", *counts, {top["token"]: math.exp(top["logprob"]) for top in tops})

    @functools.cached_property
    def _framing(self) -> Framing:
        # The binding has no method for this, so it is asked of the engine's own loopback port.
        connection = http.client.HTTPConnection(
            self._server.listening_address.removeprefix("http://")
        )
        with contextlib.closing(connection):
            body = json.dumps(
                {"messages": PROBE, "chat_template_kwargs": {"enable_thinking": False}}
            )
            connection.request(
                "POST", "/apply-template", body, {"Authorization": f"Bearer {self._key}"}
            )
            framing = Framing.of(json.load(connection.getresponse()).get("prompt", ""))
        if not framing:
            raise ModelError("its chat template cannot be used")
        return framing

    @functools.cached_property
    def _server(self) -> Any:
        import xllamacpp

        parameters = xllamacpp.CommonParams()
        parameters.model.path = self._path
        parameters.n_ctx = SHORT_CONTEXT if self.is_small else CONTEXT
        parameters.n_parallel = 1
        parameters.warmup = parameters.ui = parameters.fit_params = False
        parameters.verbosity = -1
        parameters.api_keys = [self._key]  # so that nobody else can use that port
        parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = _cores()
        # Most of a reply copies the prompt, so several tokens can be guessed and checked at once.
        kinds = xllamacpp.common_speculative_type
        parameters.speculative.types = [kinds.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
        parameters.speculative.ngram_simple.size_n = 3
        parameters.speculative.ngram_simple.size_m = 12
        try:
            return xllamacpp.Server(parameters)
        except RuntimeError as error:
            raise ModelError(f"llama.cpp cannot load it: {error}") from error


def _counts(answer: dict[str, Any]) -> tuple[int, int]:
    if "choices" not in answer:
        raise failure(answer.get("error", answer).get("message", "no answer"))
    timings = answer.get("timings", {})
    return timings.get("prompt_n", 0) + timings.get("cache_n", 0), timings.get("predicted_n", 0)


def _cores() -> int:
    count = usable_cores()
    return count if count <= 4 else max(4, count // 2)  # beyond a few, half are likely hyperthreads
