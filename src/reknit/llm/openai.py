"""Chat Completions, which OpenAI, xAI, OpenRouter, vLLM, LM Studio and llama.cpp all speak."""

from typing import Any

from reknit.llm import calling
from reknit.llm.hosted import NO_KEY, Hosted
from reknit.records.model import Prompt, Reply


class ChatCompletions(Hosted):
    def _connect(self) -> Any:
        import openai

        client = openai.OpenAI(
            api_key=self._endpoint.key or NO_KEY,
            base_url=self._endpoint.address,
            http_client=openai.DefaultHttpxClient(**self._http_options()),
        )
        if self._endpoint.provider != "openai":
            client.organization = client.project = None  # from variables meant for OpenAI alone
        return client

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        request: dict[str, Any] = {"temperature": prompt.temperature}
        # Reasoning models take only the newer name, and several servers know only the older.
        limit = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        request[limit] = prompt.max_tokens
        if prompt.tools and "tools" in self._refused:
            schema = {"name": "call", "schema": calling.schema(prompt.tools)}
            request["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif prompt.tools:
            request |= {"tools": calling.functions(prompt.tools), "tool_choice": "required"}
        accepted = {field: value for field, value in request.items() if field not in self._refused}
        return {"model": self._endpoint.model, "messages": self._messages(prompt), **accepted}

    def _send(self, request: dict[str, Any], seconds: float) -> Any:
        create = self._client.chat.completions.with_raw_response.create
        return create(**request, timeout=seconds).http_response.json()

    def _read(self, answer: Any, prompt: Prompt) -> Reply:
        choice = (answer["choices"] or [{"message": {}}])[0]
        message, ending = choice["message"], choice.get("finish_reason")
        text = message.get("content") or ""
        if not isinstance(text, str):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        calls = [
            calling.checked(prompt.tools, each["function"]["name"], each["function"]["arguments"])
            for each in message.get("tool_calls") or ()
        ]
        usage = answer.get("usage") or {}
        read, written = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
        thoughts = message.get("reasoning_content") or message.get("reasoning")
        return Reply(
            text,
            read,
            max(written, _count(usage, "total_tokens") - read),  # xAI counts reasoning only there
            call=next(filter(None, calls), None),
            cached_tokens=_count(usage.get("prompt_tokens_details"), "cached_tokens"),
            is_cut=ending == "length",
            has_thought=bool(
                thoughts or _count(usage.get("completion_tokens_details"), "reasoning_tokens")
            ),
            refusal=message.get("refusal") or "a content filter" * (ending == "content_filter"),
        )


def _count(usage: Any, name: str) -> int:
    return max(int((usage or {}).get(name) or 0), 0)
