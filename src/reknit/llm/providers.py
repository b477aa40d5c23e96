"""Who serves a model's name, at which address and with which key. No SDK is imported here."""

import ipaddress
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from reknit.records.job import Origin, Settings
from reknit.seams.model import ModelError
from reknit.settings import variable


class Provider(NamedTuple):
    keys: tuple[str, ...]  # variables, as are the bases
    bases: tuple[str, ...]
    address: str = ""


# The prefixes and variables are LiteLLM's, and the SDKs' own.
PROVIDERS = {
    "openai": Provider(
        ("OPENAI_API_KEY",), ("OPENAI_BASE_URL", "OPENAI_API_BASE"), "https://api.openai.com/v1"
    ),
    "anthropic": Provider(
        ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        ("ANTHROPIC_API_BASE", "ANTHROPIC_BASE_URL"),
        "https://api.anthropic.com",
    ),
    "xai": Provider(("XAI_API_KEY",), ("XAI_API_BASE", "XAI_BASE_URL"), "https://api.x.ai/v1"),
    "openrouter": Provider(
        ("OPENROUTER_API_KEY",), ("OPENROUTER_API_BASE",), "https://openrouter.ai/api/v1"
    ),
    "lm_studio": Provider(
        ("LM_STUDIO_API_KEY",), ("LM_STUDIO_API_BASE",), "http://127.0.0.1:1234/v1"
    ),
    "hosted_vllm": Provider(("HOSTED_VLLM_API_KEY",), ("HOSTED_VLLM_API_BASE",)),
}
# `gpt-oss:20b` is a local model whose `ollama/` was left out, and must not go to OpenAI.
BARE_NAMES = {
    "openai": r"(ft:)?(gpt-(?!oss:|oss$)|chatgpt-|o\d\b)",
    "anthropic": "claude-",
    "xai": "grok-",
}
# These run only in their makers' clouds, so a server on this machine that offers one is a relay.
CLOUD_ONLY = re.compile(r"(?i)(ft:)?(gpt-(?!oss)|chatgpt-|o\d\b|claude-|grok-)|.*[-:]cloud$")


class Endpoint(NamedTuple):
    provider: str
    model: str
    address: str
    origin: Origin | None = None  # of the address, unless it is the provider's own
    key_name: str = ""
    key: str = ""

    @property
    def is_loopback(self) -> bool:
        return is_loopback(urlsplit(self.address).hostname or "")

    @property
    def is_remote(self) -> bool:
        is_relayed = self.provider in ("xai", "openrouter") or CLOUD_ONLY.match(self.model)
        return bool(is_relayed) or not self.is_loopback


def endpoint(name: str, settings: Settings) -> Endpoint | None:
    """None for a name that only LiteLLM could know."""
    prefix, slash, model = name.partition("/")
    if not slash:
        prefix = next((each for each, start in BARE_NAMES.items() if re.match(start, name)), "")
    if not (provider := PROVIDERS.get(prefix)):
        return None
    base, key = variable(settings, provider.bases), variable(settings, provider.keys)
    address = base.value if base else provider.address
    if not _is_address(address):
        setting = base.name if base else provider.bases[0]
        raise ModelError(f"set {setting} to its server's address, as in http://localhost:8000/v1")
    credentials = (key.name, key.value) if key else (provider.keys[0], "")
    return Endpoint(prefix, model or name, address, base.origin if base else None, *credentials)


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _is_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
