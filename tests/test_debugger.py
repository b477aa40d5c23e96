"""The debugger as a proposer. The scripted model shows the flow, and says nothing of a rate."""

import json
import socket

import pytest
from back_ends import NATIVE

# No rule knows that the divisor should count something else.
SOURCE = """\
def mean(values):
    skipped = [value for value in values if value < 0]
    count = len(skipped)
    return sum(values) / count


for batch in ([-4], [1, 2, 3]):
    print(round(mean(batch)))
"""
MEND = ("patch", {"file": "main.py", "old": "len(skipped)", "new": "len(values)"})


def calls(*pairs):
    return [json.dumps({"tool": name, "arguments": arguments}) for name, arguments in pairs]


@pytest.fixture
def session(model):
    """The model has nothing of use to say until it is offered tools. Gives what it heard with those."""
    model.says("def (")
    plain = model.answer

    def script(*pairs):
        waiting = calls(*pairs)

        def answer(path, request):
            if "format" in request:
                heard.append(request["messages"][0]["content"])
                return 200, {"message": {"content": waiting.pop(0) if waiting else ""}}
            return plain(path, request)

        model.answer = answer
        return heard

    heard = []
    return script


def last_result(prompt):
    return prompt.rpartition("You called ")[2].partition("\n")[2]


def test_it_moves_evaluates_breaks_steps_reads_and_patches(box, session, python):
    commands = [
        (("evaluate", {"expression": "[v * len(values) for v in values]"}), "[3, 6, 9]"),
        (("step", {"how": "next"}), "has ended"),
        (("frame", {"number": "0"}), "batch = [1, 2, 3]"),
        (("source", {"place": "main.py:3"}), "    count = len(skipped)"),
        (("breakpoint", {"place": "main.py:3 if len(values) > 1"}), "> 1: main.py:3 in mean"),
        (("step", {"how": "next"}), "count = 0"),
        (("step", {"how": "continue"}), "has failed: ZeroDivisionError"),
        (("patch", {"file": "main.py", "old": "count", "new": "n"}), "2 times"),
        (("patch", MEND[1] | {"new": "sum(skipped)"}), "the error stays"),
    ]
    heard = session(*(command for command, _ in commands), MEND, MEND)
    result = box.heal(SOURCE, flags=["--debugger", "--python", python])
    for (_, expected), prompt in zip(commands, heard[1:], strict=False):
        assert expected in last_result(prompt)
    assert result.verdict == "repaired" and result.stdout == "-4\n2\n" and len(heard) == 11
    assert "len(values)" in box.read("main.py")


def test_one_session_alone_is_only_a_suggestion_and_masking_is_refused(box, session):
    hiding = {"file": "main.py", "old": "sum(values) / count", "new": "0"}
    heard = session(("patch", hiding), MEND)
    result = box.heal(SOURCE, flags=["--debugger"])
    assert "hides the failure" in heard[1] and result.verdict == "suggested"
    assert box.read("main.py") == SOURCE


def test_it_is_off_unless_asked_for_and_keeps_to_its_budget(box, session):
    heard = session(*(("evaluate", {"expression": str(n)}) for n in range(50)))
    assert box.heal(SOURCE).verdict == "unfixed" and not heard
    assert box.heal(SOURCE, flags=["--debugger"]).verdict == "unfixed" and len(heard) == 13


@pytest.mark.parametrize("sandbox", NATIVE)
def test_nothing_evaluated_reaches_the_machine_and_no_secret_the_model(box, session, sandbox):
    box.env["REKNIT_SANDBOX"] = sandbox
    kept = box.write("kept.txt", "mine")
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        tries = [
            f"open({str(kept)!r}, 'w').write('lost')",
            f"open({str(box.home / 'new')!r}, 'w').write('made')",
            f"__import__('socket').create_connection(('127.0.0.1', {port}), 1)",
            "__import__('os').environ['SHOP_TOKEN']",
            "__import__('os')._exit(0)",
            "count",
        ]
        heard = session(*(("evaluate", {"expression": each}) for each in tries))
        box.heal(SOURCE, flags=["--debugger", "--allow-network"], SHOP_TOKEN="abc-123-xyz")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert kept.read_text() == "mine" and not (box.home / "new").exists()
    assert "abc-123" not in heard[-1] and "<secret-" in heard[-1] and last_result(heard[-1]) == "0"


@pytest.mark.parametrize("runner", ["pytest -q", "unittest"])
def test_it_stops_in_the_failing_test(box, session, runner):
    box.write("main.py", "def label(n):\n    text = str(n)\n    return text\n")
    tests = """
        import unittest, main
        class Test(unittest.TestCase):
            def test_a(self): self.assertEqual(main.label(10), "10")
            def test_b(self): self.assertEqual(main.label(2500), "2,500")
    """
    box.write("test_main.py", tests)
    heard = session(
        ("breakpoint", {"place": "main.py:3"}),
        ("patch", {"file": "test_main.py", "old": "2,500", "new": "2500"}),
        ("patch", {"file": "main.py", "old": "str(n)", "new": "f'{n:,}'"}),
    )
    result = box.reknit("--debugger", "--test", f"python -m {runner}")
    assert "in test_b" in heard[0] and "n = 2500" in last_result(heard[1])
    assert "not a file that may change" in heard[2] and result.verdict == "verified"


def test_a_hang_is_stopped_where_it_is(box, session):
    heard = session(("evaluate", {"expression": "n > 7"}))
    box.heal("n = 7\nwhile n != 0:\n    n = abs(n) + 2\n", flags=["--debugger", "--timeout", "1"])
    assert "run for too long" in heard[0] and last_result(heard[1]) == "True"
