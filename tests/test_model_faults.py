"""Servers and surroundings that are not what they should be end in a message and the next model."""

import threading
from http.server import BaseHTTPRequestHandler

import pytest
from hosts import AREA

from reknit import settings
from reknit.case import Budget
from reknit.llm import providers
from reknit.llm.cascade import Cascade
from reknit.llm.metered import Metered
from reknit.llm.ollama import Ollama, Server
from reknit.records.job import Settings
from reknit.records.model import Prompt, Tool
from reknit.seams.model import ModelError, TimedOut

PROMPT = Prompt("Fix it.", 300, 0.0, 1, 60)


def ollama(box, name="ollama/small", consent=None):
    return Ollama(name, Server(box.env["OLLAMA_HOST"]), consent)


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (200, b"[]"),
        (200, b'{"models": [{}], "message": null}'),
        (500, b'{"error": {"message": "as other servers say it"}}'),
        (502, b"[]"),
        (502, b""),
        (502, b"<html>" + b"long\n" * 999),
    ],
    ids=range(6),
)
def test_another_program_at_ollamas_address(box, serve, status, body):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST

    box.env["OLLAMA_HOST"] = serve(Handler)
    model = ollama(box)
    for ask in (
        lambda: model.prepare(None),
        lambda: model.complete(PROMPT, bool),
        lambda: model.next_call(Prompt("Why?", 300, 0.0, 1, 60, tools=(Tool("up", "Go up."),))),
    ):
        with pytest.raises(ModelError, match=r"\A.{9,400}\Z"):
            ask()


@pytest.mark.parametrize("name", ["ollama/mine", "openai/mine", "anthropic/mine"])
def test_a_proxy_that_cannot_be_used(box, monkeypatch, name):
    closed = box.env["OLLAMA_HOST"]
    monkeypatch.setattr(providers, "is_loopback", lambda host: False)
    for variable in ("OPENAI_BASE_URL", "ANTHROPIC_API_BASE"):
        monkeypatch.setenv(variable, f"http://{closed}")
    monkeypatch.setenv("all_proxy", f"socks5://{closed}")
    monkeypatch.setenv("https_proxy", f"unknown://{closed}")
    monkeypatch.setenv("no_proxy", "")
    model = Cascade(Settings(model=(name,), ollama_host=closed), None, None).named(name)
    with pytest.raises(ModelError, match="the proxy variables"):
        model.prepare(None)


@pytest.mark.parametrize("parameters", [1e9, 7e9])
def test_a_local_model_that_hangs_is_dropped_after_its_share_of_the_time(box, model, parameters):
    model.says(AREA)
    model.parameters = parameters
    metered = Metered(ollama(box), Budget(600, 10), 1, share=0.5)
    metered.prepare(None)
    model.answer = lambda *_: threading.Event().wait()
    assert not metered.next_tokens("def", 0.2).odds
    with pytest.raises(TimedOut):
        metered.complete(Prompt("Fix it.", 300, 0.0, 1, 0.1, "`" * metered.takes_lead), bool)


@pytest.mark.parametrize("name", ["Alias", "library/alias:latest", "big:CLOUD"])
def test_a_cloud_model_needs_consent_however_its_name_is_spelt(box, model, name):
    model.says(AREA, model="alias:latest", remote_host="https://cloud.invalid")
    model.replies[name] = model.replies["alias:latest"]
    asked = []
    ollama(box, f"ollama/{name}", lambda: asked.append(name)).prepare(None)
    assert asked


def test_ollamas_name_for_an_open_model_is_not_taken_for_one_in_openais_cloud():
    assert not any(providers.endpoint(name, Settings()) for name in ("gpt-oss", "gpt-oss:20b"))


def test_a_cascade_may_end_in_a_comma(box):
    chosen = settings.load({"model": "ollama/a, gpt-4o,"}, str(box.root), str(box.root))
    assert chosen.model == ("ollama/a", "gpt-4o")
