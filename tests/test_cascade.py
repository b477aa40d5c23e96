"""Local and cloud models in one cascade, as the user sees it."""

import json

import pytest
from hosts import AREA, HANG, KEY, SOURCE, Host, chat, error


@pytest.fixture
def host(box, serve):
    scripted = Host(serve)
    box.env |= scripted.env | {"OPENAI_API_KEY": KEY}
    return scripted


def imported(result):
    lines = [line for line in result.stderr.splitlines() if line.startswith("import time:")]
    return {line.rpartition("|")[2].strip() for line in lines}


def test_a_local_model_that_stalls_is_followed_by_a_cloud_one(box, model, host):
    model.says("def area(a, b):\n    return a.times(b)")
    flags = ["--model", "ollama/small,gpt-4o", "--json-file", "events"]
    result = box.heal(SOURCE, flags=flags, PYTHONPROFILEIMPORTTIME="1")
    assert result.stdout == "6\n"
    assert "s, 360 tokens, $0.0009)" in result.stderr
    assert json.loads(box.read("events").splitlines()[-1])["cost"] == pytest.approx(0.0009)
    assert imported(result) & {"openai", "anthropic", "litellm"} == {"openai"}


def test_a_cloud_model_that_is_not_needed_is_not_even_loaded(box, model, host):
    model.says(AREA)
    result = box.heal(SOURCE, flags=["--model", "ollama/small,gpt-4o"], PYTHONPROFILEIMPORTTIME="1")
    assert (result.stdout, host.requests) == ("6\n", [])
    assert not imported(result) & {"openai", "anthropic", "genai_prices"}


def test_the_cost_limit_stops_a_cloud_model_and_not_a_free_one(box, model, host):
    model.says(AREA)
    result = box.heal(SOURCE, flags=["--model", "gpt-4o,ollama/small", "--max-cost", "0.001"])
    assert "could pass --max-cost 0.001" in result.stderr
    assert (result.stdout, host.requests) == ("6\n", [])


@pytest.mark.full
def test_a_model_that_hangs_leaves_time_for_the_next(box, model, host):
    host.says(HANG)
    model.says(AREA)
    result = box.heal(SOURCE, flags=["--model", "gpt-4o,ollama/small", "--time-limit", "16"])
    assert "gpt-4o: it timed out" in result.stderr and model.requests


def test_a_prompt_that_does_not_fit_is_shortened(box, host):
    host.says(error(400, "This model's maximum context length is 4096 tokens"), chat())
    result = box.heal(SOURCE + "LABEL = 'far away'\n", flags=["--model", "openai/mine"])
    assert result.last_line.endswith("240 tokens, cost unknown)") and result.stdout == "6\n"
    assert ["far away" in prompt for prompt in host.prompts] == [True, False, False]


def test_a_small_model_on_a_server_is_not_trusted_alone_either(box, host):
    host.says(chat("```python\nsizes = [4, 6]\nprint(sizes[1] // 2)\n```"))
    result = box.heal("sizes = [4, 6]\nprint(sizes // 2)\n", flags=["--model", "openai/mine-1b"])
    assert result.verdict == "suggested" and "+print(sizes[1] // 2)" in result.stderr


def test_empty_replies_end_in_a_message(box, host):
    host.says(chat(None))
    result = box.heal(SOURCE, flags=["--model", "openai/mine"])
    assert "empty or held no code (3 in a row)" in result.stderr
    assert (result.verdict, result.returncode, len(host.requests)) == ("unfixed", 1, 3)


@pytest.mark.parametrize(
    ("file", "env", "is_sent"),
    [
        ("REKNIT_MODEL=gpt-4o", {}, False),
        ("REKNIT_MODEL=claude-sonnet-4-5", {}, False),
        ("REKNIT_MODEL=openai/qwen3:480b-cloud", {}, False),
        ("REKNIT_MODEL=gpt-4o", {"REKNIT_ALLOW_REMOTE": "1"}, True),
        ("REKNIT_MODEL=openai/mine", {}, True),
        ("OPENAI_API_BASE={}", {"REKNIT_MODEL": "gpt-4o", "OPENAI_API_BASE": ""}, False),
    ],
)
def test_a_projects_files_alone_send_no_code_to_a_cloud(box, host, file, env, is_sent):
    del box.env["REKNIT_MODEL"]
    box.write(".env", file.format(host.address))
    result = box.heal(SOURCE, **env)
    assert bool(host.requests) == ("REKNIT_ALLOW_REMOTE=1" not in result.stderr) == is_sent


def test_a_proxy_does_not_get_what_is_meant_for_a_local_server(box, host, serve):
    proxy = Host(serve)
    result = box.heal(SOURCE, flags=["--model", "openai/mine"], HTTP_PROXY=proxy.address[:-3])
    assert (result.stdout, proxy.requests) == ("6\n", [])


@pytest.mark.full
def test_any_other_name_goes_through_litellm_and_leaves_no_trace(box, host):
    box.write(".env", f"DEEPSEEK_API_KEY={KEY}-2\nDEEPSEEK_API_BASE={host.address}\n")
    host.says(error(429, "slow down"), chat())
    source = SOURCE + "import os\nprint([n for n in os.environ if 'DEEP' in n or 'LITE' in n])\n"
    result = box.heal(source, flags=["--model", "unheard-of,deepseek/deepseek-chat"])
    assert result.stdout == "6\n[]\n", result.stderr
    assert "or write ollama/unheard-of" in result.stderr and "240 tokens, $0.0001" in result.stderr
    assert host.headers[0]["Authorization"] == f"Bearer {KEY}-2"


def test_without_litellm_the_command_to_install_it_is_given(box, host):
    box.write("../home/sitecustomize.py", "import sys\nsys.modules['litellm'] = None")
    flags = ["--model", "deepseek/deepseek-chat"]
    result = box.heal(SOURCE, flags=flags, PYTHONPATH=str(box.home), DEEPSEEK_API_BASE=host.address)
    assert "pip install 'reknit[litellm]'" in result.stderr
