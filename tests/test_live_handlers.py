"""Error events, and calls stored as data."""

import asyncio
import dataclasses
import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from live import again, run, shown, verdicts

import reknit
from reknit.live import errors, handlers
from reknit.project import Project

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def no_handlers(monkeypatch):
    """These tests repair nothing, so they can run in this process."""
    monkeypatch.setattr(handlers, "registered", [])
    monkeypatch.setattr(handlers, "_hear_uncaught", lambda: None)
    monkeypatch.setattr("reknit.subjects.step.heard._is_listening", True)


class Refused(Exception):
    status_code = 503


def fetch(error, tries=None):
    """Raises it."""
    if tries is not None:
        tries.append(1)
    raise error


@pytest.mark.parametrize(
    "fitting, other",
    [
        ({"key": "error"}, {"key": "MissingMethod"}),
        ({"key": "Refused"}, {"key": "Refuse"}),
        ({"type": (KeyError, Refused)}, {"type": OSError}),
        ({"message": "TOO BUSY"}, {"message": "idle"}),
        ({"status": 503}, {"status": 500}),
        ({"step": "fe*"}, {"step": "load*"}),
        ({"module": "test_live_*"}, {"module": "app.*"}),
        ({"status": 503, "step": "*.fetch"}, {"status": 503, "step": "load"}),
    ],
)
def test_the_first_handler_that_matches_runs(fitting, other):
    for filters, value in ((other, "other"), (fitting, "first"), ({}, "second")):
        reknit.on_error(**filters)(lambda error, value=value: value)
    assert reknit.heal(fetch)(Refused("far too busy")) == "first"


@pytest.mark.parametrize("answer, result", [(0, 0), (False, False), (reknit.NONE, None)])
def test_a_handlers_value_is_the_steps(answer, result):
    reknit.on_error(lambda error: answer)
    assert reknit.heal(fetch)(Refused()) is result


@pytest.mark.parametrize("answer", [None, reknit.RAISE])
def test_a_handler_that_gives_no_value_lets_the_error_through(answer):
    reknit.on_error(lambda error: answer)
    with pytest.raises(Refused) as caught:
        reknit.heal(fetch)(error := Refused())
    assert caught.value is error and not hasattr(error, "__notes__")


def test_a_frozen_exception_stays_itself():
    @dataclasses.dataclass(frozen=True)
    class Frozen(Exception):
        code: int

    reknit.on_error(retries=0)(lambda error: reknit.RETRY)
    with pytest.raises(Frozen, match="not retried"):
        reknit.heal(fetch)(Frozen(1))


def test_a_handler_runs_as_if_it_had_caught_the_error():
    @reknit.on_error
    def handler(error):
        if error.status:
            raise
        raise LookupError

    for error, kind in ((Refused(), Refused), (ValueError(), LookupError)):
        with pytest.raises(kind) as caught:
            reknit.heal(fetch)(error)
        assert error in (caught.value, caught.value.__context__) and not error.__context__
        assert error.__traceback__.tb_frame.f_code.co_name != "_as_if_caught"


def test_a_plain_step_in_a_loops_callback_waits_for_no_delay_and_no_repair(monkeypatch):
    monkeypatch.setattr("reknit.live.repairs.spawn", lambda work, daemon: None)
    notes = []

    @reknit.on_error(delay=1)
    async def handler(error):
        notes.append(await error.arepair())
        return reknit.RETRY

    def callback():
        with pytest.raises(ZeroDivisionError) as caught:
            reknit.heal(idempotent=True)(lambda n: 1 / n)(0)
        notes.extend(caught.value.__notes__)

    monkeypatch.setattr("reknit.live.repairs._made", None)
    monkeypatch.setattr("reknit.live.repairs._setup", lambda *_: (Project(str(ROOT)), None))
    loop = asyncio.new_event_loop()
    loop.call_soon(callback), loop.call_soon(loop.stop)
    loop.run_forever(), loop.close()
    assert notes == [False, "reknit: not retried: to wait here would block the event loop"]


def test_retries_have_a_count_and_a_delay(monkeypatch):
    waits, attempts, tries = [], [], []
    monkeypatch.setattr("time.sleep", waits.append)
    reknit.on_error(retries=3, delay=2.5)(
        lambda error: attempts.append(error.attempt) or reknit.RETRY
    )
    with pytest.raises(Refused, match="not retried: the limit is 3 retries"):
        reknit.heal(idempotent=True)(fetch)(Refused(), tries)
    assert (len(tries), attempts, waits) == (4, [1, 2, 3, 4], [2.5] * 3)


def test_handlers_are_not_entered_again_from_a_handler_or_an_outer_step():
    step, seen = reknit.heal(fetch), []

    @reknit.on_error(step="outer")
    def for_outer(error):
        return "outer"

    @reknit.on_error
    def for_any(error):
        seen.append(error.step)
        with pytest.raises(KeyError):
            step(KeyError())

    @reknit.heal
    def middle():
        step(Refused())

    @reknit.heal
    def outer():
        middle()

    assert (outer(), seen) == ("outer", ["fetch"])


def test_a_handler_sees_the_step_and_the_methods_there_are():
    class Files:
        def read(self, path: str, limit=3) -> str:
            """The text."""

        @property
        def size(self):
            raise SystemExit

    @reknit.heal
    def load(files, path="a"):
        return files.fetch(path)

    reknit.on_error(key="MethodNotFound")(lambda error: error)
    error = load(files := Files())
    assert (error.key, error.arguments) == ("MissingMethod", {"files": files, "path": "a"})
    assert error.step.endswith(".load") and "no attribute 'fetch'" in error.message
    assert "return files.fetch(path)" in error.source
    assert error.available_methods() == [("read", "(path: str, limit=3) -> str", "The text.")]
    module = type(sys)("files")
    exec("from pathlib import Path\ndef read(): ...", vars(module))
    assert [each.name for each in error.available_methods(module)] == ["read"]


def test_every_key_is_documented_and_keeps_its_meaning():
    faults = {
        "MissingMethod": "import json; json.read",
        "MissingModule": "import no_such_module",
        "NoneValue": "None.x",
        "UnknownName": "x",
        "BadArguments": "(lambda: 0)(a=1)",
        "WrongType": "1 + ''",
        "MissingKey": "{}[1]",
        "BadIndex": "[][1]",
        "DivisionByZero": "1 / 0",
        "BadValue": "int('')",
        "MissingFile": "open('')",
        "PermissionDenied": "raise PermissionError",
        "Timeout": "raise TimeoutError",
        "ConnectionFailed": "raise ConnectionResetError",
        "FailedAssertion": "assert 0",
        "Error": "raise RuntimeError",
    }
    reknit.on_error(lambda error: error.key)
    assert [reknit.heal(lambda code: exec(code, {}))(each) for each in faults.values()] == [*faults]
    documented = (ROOT / "docs/library.md").read_text().split("### Keys")[1].split("\n## ")[0]
    assert set(re.findall(r"(?m)^\| `(\w+)`", documented)) == {*faults} >= {*dict(errors.KEYS)}


@pytest.mark.parametrize(
    "use, words",
    [
        (lambda: reknit.heal("none"), "takes a function"),
        (lambda: reknit.heal(tests=True), "tests must be a command"),
        (lambda: reknit.heal(model=""), "model must be"),
        (lambda: reknit.heal(idempotent="no"), "True or False"),
        (lambda: reknit.on_error(KeyError), "filters by name"),
        (lambda: reknit.on_error(type="KeyError"), "subclass of Exception"),
        (lambda: reknit.on_error(retries=-1), "0 or more"),
    ],
)
def test_a_bad_option_is_refused_at_once(use, words):
    with pytest.raises((TypeError, ValueError), match=words):
        use()


def test_a_handlers_retry_needs_evidence_too(box):
    source = """
        @reknit.on_error(key="MissingFile")
        def make(error):
            open(error.exception.filename, "w").write("made")
            return reknit.RETRY

        @reknit.heal
        def read(path):
            return open(path).read()

        @reknit.heal
        def take(paths):
            return open(paths.pop()).read()
        show(read, "a.txt")
        show(take, ["b.txt", "c.txt"])
    """
    first, second = shown(run(box, source))
    assert first == "made" and "not retried: the failed attempt may have run" in second


def test_an_uncaught_error_is_repaired_for_the_next_run(box):
    source = """
        reknit.install()
        with open("ledger", "a") as file:
            file.write("x")
        print(lib.read_text(2))
    """
    result = run(box, source)
    assert (result.returncode, result.stdout, box.read("ledger")) == (1, "", "x")
    assert "Traceback" in result.stderr and result.verdict == "repaired"
    assert shown(again(box)) == [4]


def test_the_instruction_runner_corrects_its_json(box):
    shutil.copytree(ROOT / "examples/instructions", box.root, dirs_exist_ok=True)
    before, runner = box.read("steps/2-read.json"), box.read("runner.py")
    result = box.execute([sys.executable, "runner.py"])
    assert result.stdout.endswith("2-read: Hello from a file.\n"), result.stderr
    assert box.read("steps/2-read.json") == before.replace("ReadTextFile", "ReadContentOfTextFile")
    assert box.read("runner.py") == runner
    box.reknit("undo")
    assert box.read("steps/2-read.json") == before


def test_loaded_instructions_are_corrected_but_only_in_editable_files(box):
    box.write("other.py", "def read_text(value):\n    return 'other'\n")
    steps = [
        {"module": module, "method": "read_text", "parameters": {"value": 2}, "async": False}
        for module in ("lib", "other", "lib")
    ]
    before = b"\xef\xbb\xbf" + json.dumps(steps, indent="\t").replace("\n", "\r\n").encode()
    path = box.write("plan.json", before)
    source = """
        import importlib, json

        def call(step):
            return getattr(importlib.import_module(step["module"]), step["method"])(**step["parameters"])

        @reknit.heal
        def undeclared(step):
            return call(step)

        @reknit.heal(editable="plan.json")
        def declared(step):
            return call(step)

        steps = json.load(open("plan.json", encoding="utf-8-sig"))
        show(undeclared, steps[0])
        for step in steps:
            show(declared, step)
    """
    note, *results = shown(run(box, source))
    assert "editable=" in note and results == [4, "other", 4]
    assert verdicts(box) == ["left", "repaired"]
    first, middle, last, end = before.split(b"read_text")
    assert (
        path.read_bytes() == first + b"read_all" + middle + b"read_text" + last + b"read_all" + end
    )
