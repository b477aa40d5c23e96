"""Anthropic's Messages API."""

from typing import Any

from reknit.llm import calling
from reknit.llm.hosted import NO_KEY, Hosted
from reknit.records.model import Prompt, Reply


class Messages(Hosted):
    def _connect(self) -> Any:
        import anthropic

        key, is_token = self._endpoint.key or NO_KEY, self._endpoint.key_name.endswith("_TOKEN")
        return anthropic.Anthropic(
            api_key=None if is_token else key,
            auth_token=key if is_token else None,
            # LiteLLM's variable may hold the whole path, which the SDK adds itself.
            base_url=self._endpoint.address.rstrip("/")
            .removesuffix("/messages")
            .removesuffix("/v1"),
            http_client=anthropic.DefaultHttpxClient(**self._http_options()),
        )

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        request: dict[str, Any] = {
            "model": self._endpoint.model,
            "messages": self._messages(prompt),
            "max_tokens": prompt.max_tokens,
        }
        if prompt.tools and "tools" in self._refused:
            schema = calling.schema(prompt.tools)
            request["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        elif prompt.tools:
            request["tools"] = [
                {
                    "name": tool.name,
                    "description": tool.description,
                    "input_schema": calling.parameters(tool),
                }
                for tool in prompt.tools
            ]
            if "tool_choice" not in self._refused:
                request["tool_choice"] = {"type": "any"}
        return request

    def _send(self, request: dict[str, Any], seconds: float) -> Any:
        create = self._client.messages.with_raw_response.create
        return create(**request, timeout=seconds).http_response.json()

    def _read(self, answer: Any, prompt: Prompt) -> Reply:
        blocks, ending = answer["content"] or (), answer.get("stop_reason")
        calls = [
            calling.checked(prompt.tools, block["name"], block["input"])
            for block in blocks
            if block["type"] == "tool_use"
        ]
        usage = answer.get("usage") or {}
        fresh, stored, cached, written = (
            int(usage.get(f"{kind}_tokens") or 0)
            for kind in ("input", "cache_creation_input", "cache_read_input", "output")
        )
        why = (answer.get("stop_details") or {}).get("explanation") or "no reason given"
        return Reply(
            "".join(block["text"] for block in blocks if block["type"] == "text"),
            fresh + stored + cached,
            written,
            call=next(filter(None, calls), None),
            cached_tokens=cached,
            is_cut=ending == "max_tokens",
            has_overflowed=ending == "model_context_window_exceeded",
            has_thought=any("thinking" in block["type"] for block in blocks),
            refusal=why if ending == "refusal" else "",
        )
