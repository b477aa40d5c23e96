"""Tool calls, in the shapes that all providers share."""

import json
from collections.abc import Sequence
from typing import Any

from reknit.records.model import Call, Prompt, Tool


def transcript(prompt: Prompt) -> str:
    """Earlier calls go as text, which needs no provider's ids or signed thoughts."""
    steps = [
        f"You called {step.call.tool}({json.dumps(dict(step.call.arguments))}):\n{step.result}"
        for step in prompt.steps
    ]
    return "\n\n".join([prompt.text, *steps])


def described(prompt: Prompt) -> str:
    """For a model without tool calls of its own, which sees no schema."""
    tools = [
        f"- {tool.name}: {tool.description}"
        + "".join(f"\n    {name}: {meaning}" for name, meaning in tool.parameters.items())
        for tool in prompt.tools
    ]
    head = 'Reply with one call, as {"tool": NAME, "arguments": {...}}. The tools:'
    return "\n".join([head, *tools, "", transcript(prompt)])


def parameters(tool: Tool) -> dict[str, Any]:
    texts = tool.parameters.items()
    return _object({name: {"type": "string", "description": text} for name, text in texts})


def functions(tools: Sequence[Tool]) -> list[Any]:
    """As Chat Completions and Ollama take them."""
    return [
        {
            "type": "function",
            "function": {
                "name": tool.name,
                "description": tool.description,
                "parameters": parameters(tool),
            },
        }
        for tool in tools
    ]


def schema(tools: Sequence[Tool]) -> dict[str, Any]:
    choices = []
    for tool in tools:
        # In an object that must stay empty, a small model loses itself in white space.
        arguments = {"arguments": parameters(tool)} if tool.parameters else {}
        choices.append(_object({"tool": {"enum": [tool.name]}, **arguments}))
    return {"anyOf": choices}


def checked(tools: Sequence[Tool], name: object, arguments: object) -> Call | None:
    """The call, if it names a tool and gives each of its parameters."""
    tool = next((each for each in tools if each.name == name), None)
    given = _decoded(arguments or "{}") if isinstance(arguments, str | None) else arguments
    if not tool or not isinstance(given, dict) or not given.keys() >= tool.parameters.keys():
        return None
    return Call(tool.name, {key: str(given[key]) for key in tool.parameters})


def call_in(tools: Sequence[Tool], text: str) -> Call | None:
    """From a reply that follows `schema`."""
    answer = _decoded(text)
    return checked(tools, answer.get("tool"), answer.get("arguments")) if answer else None


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    rules = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **rules}


def _decoded(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text, strict=False)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None
