"""The real SDKs against a scripted provider: requests, prices, and each way to fail."""

import os

import pytest
from hosts import FENCED, HANG, KEY, Answer, Host, chat, error, message

from reknit import settings
from reknit.case import Budget
from reknit.llm import prompting, providers
from reknit.llm.cascade import Cascade
from reknit.records.events import Notice
from reknit.records.model import Call, Prompt, Step, Tool
from reknit.seams.model import ModelError, Overflow, TimedOut

GPT, CLAUDE = "gpt-4o", "claude-sonnet-4-5"
TOOLS = (Tool("evaluate", "Show a value.", {"code": "an expression"}), Tool("up", "Go up."))


class Asker:
    """A Face, with one metered model."""

    def __init__(self, folder, name, **flags):
        self.budget, self.notices = Budget(600, 10), []
        chosen = settings.load({"model": name, **flags}, str(folder), str(folder))
        self.model = next(Cascade(chosen, self, None).ready(self.budget), None)

    def emit(self, event):
        self.notices += [event.message] if isinstance(event, Notice) else []

    def complete(self, seconds=600):
        prompt = Prompt("Fix it.", 300, 0.0, 1, seconds)
        reply = self.model.complete(prompt, lambda text: bool(prompting.code_in(text)))
        return prompting.code_in(reply.text)

    def next_call(self):
        steps = (Step(Call("up", {}), "now in main"),)
        return self.model.next_call(Prompt("Why?", 300, 0.0, 1, 600, tools=TOOLS, steps=steps)).call


@pytest.fixture
def host(box, serve, monkeypatch):
    scripted = Host(serve)
    for name in list(os.environ):
        if name.startswith((*map(str.upper, providers.PROVIDERS), "REKNIT_", "XDG_")):
            monkeypatch.delenv(name)
    for name, value in (box.env | scripted.env).items():
        monkeypatch.setenv(name, value)
    return scripted


@pytest.fixture
def asker(box, host):
    return lambda name, **flags: Asker(box.root, name, **flags)


@pytest.mark.parametrize(
    ("name", "key", "sent", "path"),
    [
        (GPT, "OPENAI_API_KEY", GPT, "chat/completions"),
        ("openai/models/qwen.gguf", "OPENAI_API_KEY", "models/qwen.gguf", "chat/completions"),
        ("xai/grok-3", "XAI_API_KEY", "grok-3", "chat/completions"),
        (
            "openrouter/qwen/qwen3-coder",
            "OPENROUTER_API_KEY",
            "qwen/qwen3-coder",
            "chat/completions",
        ),
        (CLAUDE, "ANTHROPIC_API_KEY", CLAUDE, "messages"),
        (f"anthropic/{CLAUDE}", "ANTHROPIC_AUTH_TOKEN", CLAUDE, "messages"),
    ],
)
def test_a_name_reaches_its_provider_with_its_own_key(box, host, asker, name, key, sent, path):
    box.write(".env", f"OPENAI_API_KEY=another\n{key}={KEY}\n")
    host.says(message(FENCED) if path == "messages" else chat())
    assert asker(name).complete()
    assert (host.requests[0]["model"], host.paths) == (sent, [f"/v1/{path}"])
    assert KEY in str(host.headers[0]) and "another" not in str(host.headers[0])


def test_a_small_model_is_known_by_its_name(asker):
    small = ["smollm2-135m", "Qwen/Qwen2.5-Coder-1.5B-Instruct", "llama3.2:3b"]
    large = ["qwen3-30b-a3b", "mixtral-8x7b", "qwen-turbo-1m", "gemma-27b-2bit", "mine"]
    assert [name for name in small + large if asker(f"openai/{name}").model.is_small] == small


def test_the_environment_beats_dotenv_under_either_name(box, host, monkeypatch):
    box.write(".env", "OPENAI_BASE_URL=http://127.0.0.1:1/v1")
    chosen = settings.load({}, str(box.root), str(box.root))
    assert providers.endpoint(GPT, chosen).address == host.address
    monkeypatch.delenv("OPENAI_API_BASE")
    assert providers.endpoint(GPT, chosen).origin.in_project


@pytest.mark.parametrize(
    ("name", "variable", "value", "says"),
    [
        (GPT, "OPENAI_API_BASE", "", "export OPENAI_API_KEY="),
        (GPT, "OPENAI_API_BASE", "localhost:8000", "set OPENAI_API_BASE to its server's address"),
        (GPT, "OPENAI_API_KEY", "“quoted”", "characters that no key has"),
        ("hosted_vllm/qwen", "HOSTED_VLLM_API_BASE", "", "set HOSTED_VLLM_API_BASE"),
    ],
)
def test_what_is_missing_is_named_before_any_request(
    asker, monkeypatch, name, variable, value, says
):
    monkeypatch.setenv(variable, value)
    unusable = asker(name)
    assert not unusable.model and says in unusable.notices[0]


@pytest.mark.parametrize(
    ("name", "answer", "tokens", "cost"),
    [
        (GPT, chat(), 120, 100 * 2.5e-6 + 20 * 10e-6),
        (CLAUDE, message(FENCED), 120, 100 * 3e-6 + 20 * 15e-6),
        (
            GPT,
            chat(usage={"prompt_tokens": 100, "prompt_tokens_details": {"cached_tokens": 100}}),
            100,
            100 * 1.25e-6,
        ),
        (
            "xai/grok-3",
            chat(usage={"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 400}),
            400,
            100 * 3e-6 + 300 * 15e-6,
        ),
        ("gpt-4-of-no-known-kind", chat(), 120, None),
        ("openai/mine", chat(usage={}), 2 + len(FENCED) // 3, None),
    ],
)
def test_tokens_and_cost(host, asker, name, answer, tokens, cost):
    host.says(answer)
    asking = asker(name)
    asking.complete()
    budget = asking.budget
    assert (budget.tokens, budget.has_unknown_cost) == (tokens, cost is None)
    assert budget.cost == pytest.approx(cost or 0)


@pytest.mark.parametrize("written", [20, 300, 3000])
def test_the_cost_limit_is_never_passed(host, asker, written):
    host.says(chat(usage={"prompt_tokens": 50, "completion_tokens": written}))
    asking = asker(GPT, max_cost="0.04" if written > 20 else "0.005")
    with pytest.raises(ModelError, match="--max-cost") as stop:
        while asking.complete():
            pass
    assert 0 < asking.budget.cost <= float(str(stop.value).split()[-1])


def test_an_unknown_price_is_said_and_is_not_risked_for_nothing(asker):
    assert "--max-cost cannot limit it" in asker("gpt-4-of-no-known-kind").notices[0]
    assert not asker("gpt-4-of-no-known-kind", max_cost="0").model
    assert asker("openai/mine", max_cost="0").complete()


@pytest.mark.parametrize(("name", "good"), [(GPT, chat()), (CLAUDE, message(FENCED))])
class TestBothProtocols:
    def test_a_rate_limit_or_an_outage_is_waited_out(self, host, asker, name, good):
        host.says(error(429, "slow down"), error(529, "overloaded"), good)
        assert asker(name).complete()

    def test_a_pause_beyond_the_time_limit_is_not(self, host, asker, name, good):
        host.says(error(429, "slow down", retry_after="59"), good)
        with pytest.raises(ModelError, match="rate-limited"):
            asker(name).complete(seconds=58)

    def test_silence_times_out_and_may_have_cost_something(self, host, asker, name, good):
        host.says(HANG)
        asking = asker(name)
        with pytest.raises(TimedOut):
            asking.complete(seconds=0.2)
        assert asking.budget.has_unknown_cost

    @pytest.mark.parametrize(
        ("answer", "says", "requests"),
        [
            (error(401, f"Incorrect API key provided: {KEY}"), r"valid API key in \w+_API_KEY", 1),
            (error(404, "not found"), "no such model", 1),
            (error(429, "slow down"), "rate-limited", 3),
            (error(400, "Your credit balance is too low"), "billing", 1),
            (error(500, "oops"), r"error 500 \(oops\)", 3),
            (error(200, "upstream failed"), r"error \(upstream failed\)", 1),
            (error(307, "moved", location="/elsewhere"), "error 307", 1),
            (Answer("<html>Sign in</html>"), "no usable answer", 1),
            (Answer({}), "no usable answer", 1),
        ],
    )
    def test_an_error_is_explained(self, box, host, asker, name, good, answer, says, requests):
        box.write(".env", f"OPENAI_API_KEY={KEY}\nANTHROPIC_API_KEY={KEY}")
        host.says(answer)
        with pytest.raises(ModelError, match=says) as raised:
            asker(name).complete()
        assert KEY not in str(raised.value) and len(host.requests) == requests


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        (GPT, error(400, "This model's maximum context length is 8192 tokens.")),
        (GPT, error(400, "the request exceeds the available context size")),
        (CLAUDE, error(400, "prompt is too long: 210000 tokens > 200000 maximum")),
        (CLAUDE, error(413, "Request exceeds the maximum size")),
        (CLAUDE, message("```python\ndef", ending="model_context_window_exceeded")),
    ],
)
def test_an_overflow_is_told_apart(host, asker, name, answer):
    host.says(answer)
    with pytest.raises(Overflow):
        asker(name).complete()


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        (GPT, chat(None, refusal="I cannot help")),
        (GPT, chat(ending="content_filter")),
        (CLAUDE, message(FENCED, ending="refusal")),
    ],
)
def test_a_refusal_is_paid_for_and_not_used(host, asker, name, answer):
    host.says(answer)
    asking = asker(name)
    with pytest.raises(ModelError, match="refused"):
        asking.complete()
    assert asking.budget.tokens == 120


@pytest.mark.parametrize(
    ("name", "cut", "limits"),
    [
        (GPT, chat(FENCED[:-8], "length"), [300, 1324]),
        (GPT, chat("", "length"), [300, 4396, 16684]),
        (GPT, chat(f"<think>{FENCED}", "length"), [300, 4396, 16684]),
        (CLAUDE, message({"type": "thinking"}, "So", ending="max_tokens"), [300, 4396, 16684]),
    ],
)
def test_a_reply_that_is_cut_off_gets_more_room(host, asker, name, cut, limits):
    host.says(cut)
    with pytest.raises(ModelError, match="cut off"):
        asker(name).complete()
    assert [request["max_tokens"] for request in host.requests] == limits


DRAFT = "```python\ndraft\n```"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        (GPT, chat(f"<think>{DRAFT}</think>{FENCED}")),
        (GPT, chat(f"{DRAFT}\n</think>\n{FENCED}".replace("\n", "\r\n"))),
        (GPT, chat(reasoning_content=DRAFT)),
        (GPT, chat([{"type": "thinking", "thinking": DRAFT}, {"type": "text", "text": FENCED}])),
        (CLAUDE, message({"type": "thinking", "thinking": DRAFT}, FENCED)),
    ],
)
def test_reasoning_is_not_the_answer(host, asker, name, answer):
    host.says(answer)
    assert asker(name).complete().startswith("def area")


def test_code_may_hold_the_tags_of_reasoning(host, asker):
    code = 'text = re.sub("<think>.*</think>", "", text) if "<think>" in text else text\n'
    host.says(chat(f"<think>So.</think>```python\n{code}```"))
    assert asker(GPT).complete() == code


def test_a_reasoning_model_gets_the_fields_that_it_takes(host, asker):
    asker("o3").complete()
    host.says(
        error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        error(400, "Unsupported value: 'temperature' does not support 0 with this model."),
        chat(),
    )
    asker("openai/my-deployment").complete()
    for request in (host.requests[0], host.requests[-1]):
        assert request.keys() == {"model", "messages", "max_completion_tokens"}


EVALUATE = {"name": "evaluate", "arguments": '{"code": "rows"}'}
WRITTEN = '{"tool": "evaluate", "arguments": {"code": "rows"}}'
USE = {"type": "tool_use", "name": "evaluate", "input": {"code": "rows"}}


@pytest.mark.parametrize(
    ("name", "answers", "field"),
    [
        (GPT, [chat(None, tool_calls=[{"function": EVALUATE}])], "tools"),
        (GPT, [error(400, "mine does not support tools"), chat(WRITTEN)], "response_format"),
        (CLAUDE, [error(400, "tool_choice: any is not supported"), message(USE)], "tools"),
        (CLAUDE, [error(400, "mine does not support tools"), message(WRITTEN)], "output_config"),
    ],
)
def test_a_call_is_native_or_else_constrained(host, asker, name, answers, field):
    host.says(*answers)
    assert asker(name).next_call() == Call("evaluate", {"code": "rows"})
    assert field in host.requests[-1] and "now in main" in host.prompts[-1]


@pytest.mark.parametrize("wrong", [{"name": "erase"}, {"arguments": "{"}, {"arguments": "{}"}])
def test_a_call_that_fits_no_tool_is_none(host, asker, wrong):
    host.says(chat(None, tool_calls=[{"function": EVALUATE | wrong}]))
    assert asker(GPT).next_call() is None
