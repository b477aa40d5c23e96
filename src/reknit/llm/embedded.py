"""`FILE.gguf` and `hf/OWNER/REPO[:QUANT]`, on the llama.cpp that is installed with Reknit."""

import os
import time
import uuid
from collections.abc import Callable
from typing import Any

from reknit.llm import hub
from reknit.records.repair import Prompt, Reply
from reknit.seams import Face, ModelError

CONTEXT = 4096


class Embedded:
    def __init__(self, name: str) -> None:
        self.name = name if name.startswith("hf/") else os.path.basename(name)
        self._path = name
        self._server: Any = None

    def prepare(self, face: Face) -> None:
        if self._path.startswith("hf/"):
            self._path = hub.fetch(self._path, face)
        try:
            with open(self._path, "rb") as file:
                if file.read(4) != b"GGUF":
                    raise ModelError("that is not a GGUF file")
        except OSError as error:
            raise ModelError(f"cannot read {self._path}: {error.strerror}") from error

    def complete(self, prompt: Prompt, stop: Callable[[str], bool]) -> Reply:
        deadline = time.monotonic() + prompt.seconds
        request = {
            "messages": [{"role": "user", "content": prompt.text}],
            "max_tokens": prompt.max_tokens,
            "temperature": prompt.temperature,
            "seed": prompt.seed,
            "stream": True,
            "timings_per_token": True,
        }
        text, problem = "", ""
        timings: dict[str, int] = {}

        def receive(chunks: Any) -> bool:
            nonlocal text, problem
            for chunk in chunks if isinstance(chunks, list) else [chunks]:
                if "choices" not in chunk:
                    problem = str(chunk.get("error", chunk).get("message", chunk))
                    return True
                text += "".join(each["delta"].get("content") or "" for each in chunk["choices"])
                timings.update(chunk.get("timings", {}))
            return stop(text) or time.monotonic() > deadline

        self._loaded().handle_chat_completions(request, receive)
        if problem:
            raise ModelError(problem)
        return Reply(
            text,
            timings.get("prompt_n", 0) + timings.get("cache_n", 0),
            timings.get("predicted_n", 0),
        )

    def _loaded(self) -> Any:
        if self._server is None:
            import xllamacpp

            parameters = xllamacpp.CommonParams()
            parameters.model.path = self._path
            parameters.n_ctx = CONTEXT
            parameters.n_parallel = 1
            parameters.warmup = False
            parameters.verbosity = -1
            parameters.ui = False
            # The engine also listens on loopback. Nobody has this key, so nobody gets in.
            parameters.api_keys = [uuid.uuid4().hex]
            parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = _cores()
            # Most of a reply copies the prompt, so its next tokens can be guessed and checked at once.
            parameters.speculative.types = [
                xllamacpp.common_speculative_type.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE
            ]
            parameters.speculative.ngram_simple.size_n = 3
            parameters.speculative.ngram_simple.size_m = 12
            try:
                self._server = xllamacpp.Server(parameters)
            except RuntimeError as error:
                raise ModelError(f"llama.cpp cannot load it: {error}") from error
        return self._server


def _cores() -> int:
    count = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    return count if count <= 4 else max(4, count // 2)  # beyond a few, half are likely hyperthreads
