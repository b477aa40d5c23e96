"""Real models, through a real Ollama and through the embedded llama.cpp."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
from conftest import TOOLS, reserved_port, tool

from reknit.llm import ollama
from reknit.llm.anthropic import Messages
from reknit.llm.embedded import Embedded
from reknit.llm.openai import ChatCompletions
from reknit.llm.providers import Endpoint
from reknit.records.model import Call, Prompt, Tool
from reknit.seams.model import ModelError

CALCULATOR = Path(__file__).parent.parent / "examples/calculator.py"


@pytest.fixture(scope="module")
def port():
    with reserved_port() as number:
        yield number


@pytest.fixture(scope="module")
def address(port, tmp_path_factory):
    env = {
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_MODELS": str(TOOLS / "models"),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_NOPRUNE": "1",
        "HOME": str(tmp_path_factory.mktemp("ollama")),
    }
    program = tool("ollama/bin/ollama")
    with subprocess.Popen(
        [program, "serve"], env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        while subprocess.run([program, "list"], env=env, capture_output=True).returncode:
            assert server.poll() is None
            time.sleep(0.1)
        yield env["OLLAMA_HOST"]
        server.terminate()


@pytest.fixture(params=["ollama", "embedded"])
def engine(request):
    weights = tool("smollm2-135m.gguf")
    if request.param == "embedded":
        model = Embedded(weights)
    else:
        model = ollama.Ollama(
            "ollama/smollm2-135m", ollama.Server(request.getfixturevalue("address")), lambda: False
        )
    model.prepare(None)
    return model


def test_an_engine_answers_counts_and_stops(engine):
    prompt = Prompt("Count from one to fifty in words.", 8, 0.0, 1, 300)
    whole = engine.complete(prompt, lambda text: False)
    assert whole.text.strip() and whole.prompt_tokens > 5 and 0 < whole.reply_tokens <= 8
    cut = engine.complete(prompt, bool)
    assert whole.text.startswith(cut.text) and 0 < len(cut.text) < len(whole.text)


def test_a_reply_goes_on_from_its_lead_to_its_end(engine):
    assert engine.is_small
    prompt = Prompt("Count to ten.", 40, 0.0, 1, 300, "1, 2, 3, 4,", (",",))
    assert engine.complete(prompt, lambda text: "," in text).text.strip() == "5,"


def test_an_engine_gives_the_odds_of_the_next_token(engine):
    odds = engine.next_tokens("```python\nimport numpy as", 300).odds
    assert max(odds, key=odds.get) == " np" and 0.5 < sum(odds.values()) < 1.01


def test_a_prompt_that_does_not_fit_is_an_error_and_is_not_cut(engine):
    with pytest.raises(ModelError, match="context"):
        engine.complete(Prompt("word " * 20_000, 5, 0.0, 1, 300), bool)


TOOLS_TO_CALL = (Tool("up", "Go to the caller."), Tool("down", "Go back."))


def test_an_engine_without_tool_calls_is_held_to_one(engine):
    reply = engine.next_call(Prompt("Go to the caller.", 60, 0.0, 1, 300, tools=TOOLS_TO_CALL))
    assert reply.call in (Call("up", {}), Call("down", {}))


@pytest.mark.parametrize("protocol", [ChatCompletions, Messages])
def test_a_real_server_through_a_makers_sdk(address, protocol):
    def served(name):
        model = protocol(name, Endpoint("openai", name, f"http://{address}/v1"), None)
        model.prepare(None)
        return model

    reply = served("smollm2-135m").complete(Prompt("Count to fifty in words.", 4, 0, 1, 300), bool)
    assert (
        reply.text.strip() and reply.is_cut and reply.prompt_tokens > 5 and reply.reply_tokens == 4
    )
    with pytest.raises(ModelError, match="no such model"):
        served("absent").complete(Prompt("Hello.", 4, 0, 1, 300), bool)
    if protocol is ChatCompletions:  # Ollama ignores Anthropic's field for a schema
        prompt = Prompt("Go to the caller.", 60, 0.0, 1, 300, tools=TOOLS_TO_CALL)
        assert served("smollm2-135m").next_call(prompt).call


def test_a_model_that_is_not_pulled(box, address):
    result = box.heal("print(area(2, 3))", flags=["--model", "ollama/absent"], OLLAMA_HOST=address)
    assert "run `ollama pull absent`" in result.stderr


def test_a_model_from_the_hub_is_downloaded_once_with_progress(box, serve):
    weights = Path(tool("smollm2-135m.gguf")).read_bytes()
    downloads = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", hashlib.sha256(b"weights").hexdigest())
            self.send_header("Content-Length", str(len(weights)))
            self.end_headers()

        def do_GET(self):
            if "/resolve/" in self.path:
                downloads.append(os.path.basename(self.path))
                self.do_HEAD()
                self.wfile.write(weights)
                return
            self.send_response(200)
            self.end_headers()
            files = [
                {"type": "file", "path": f"tiny-{quant}.gguf", "size": 1, "oid": "0"}
                for quant in ("iq4_k_m", "q4_k_m", "q8_0")
            ]
            self.wfile.write(json.dumps(files if "/tree/" in self.path else {}).encode())

    box.env |= {"HF_ENDPOINT": f"http://{serve(Hub)}", "HF_HUB_DISABLE_TELEMETRY": "1"}
    box.write("main.py", "print(area(2, 3))\n")
    terminal = box.terminal("--model", "hf/some/repo", "--max-iter", "1", "main.py")
    terminal.expect(r"of 10\d MB")
    terminal.expect(r"s, [1-9]\d* tokens")
    assert "has no Q2_K GGUF file" in box.reknit("--model", "hf/some/repo:Q2_K", "main.py").stderr
    again = box.reknit("--model", "hf/some/repo:q4_k_m", "--max-iter", "1", "main.py")
    assert re.search(r"s, [1-9]\d* tokens", again.last_line)
    assert downloads == ["tiny-q4_k_m.gguf"]


@pytest.mark.full
@pytest.mark.parametrize("way", ["ollama", "embedded", "openai", "anthropic"])
def test_the_calculator_is_healed_and_restored(box, address, way):
    weights = tool("smollm2-1.7b.gguf")
    shutil.copy(CALCULATOR, box.root)
    name = weights if way == "embedded" else f"{way}/smollm2-1.7b"
    box.env |= {"OLLAMA_HOST": address, f"{way.upper()}_API_BASE": f"http://{address}/v1"}
    result = box.reknit(
        "--model", name, "--time-limit", "140", "calculator.py", "subtract", "20", "3"
    )
    assert (result.stdout, result.returncode) == ("17\n", 0), result.stderr
    box.reknit("undo")
    assert (box.root / "calculator.py").read_bytes() == CALCULATOR.read_bytes()
