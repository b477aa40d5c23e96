"""What `reknit pal` adds: a model that answers orders, saving, and `why` and `fix` at the prompt."""

import os
import re
import threading
import time

import pytest
from conftest import tool
from test_debugger import calls
from test_pal import IMPORT, MISSPELT, ending, pal, type_in

ORDER = f'{IMPORT}x = 21\nprint("got", pal.do("Double x."))\n'
CRASH = """
    def main():
        rows = [3, int(input())]
        ranked = rows.sort()
        print("least", ranked[0])
    main()
"""


@pytest.mark.parametrize(
    ("typed", "flags", "last"),
    [
        ("y\n", [], "got 42"),
        ("", ["--pal-yes"], "got 42"),
        ("n\npal.RESULT = 1\nc\n", [], "got 1"),
        ("", [], "pal: quit"),
        ("y\n", ["--pal-quit-on-stop"], "pal: quit"),
    ],
)
def test_a_models_code_is_shown_and_runs_only_if_accepted(box, model, typed, flags, last):
    model.says("open('ran', 'w').close()\npal.RESULT = x * 2")
    said = pal(box, ORDER, *flags, stdin=typed).stdout
    assert said.splitlines()[-1] == last and "    pal.RESULT = x * 2\n" in said
    assert (box.root / "ran").exists() == (last == "got 42") and box.read("main.py") == ORDER


def test_the_model_looks_at_the_live_frame_but_runs_nothing_and_sees_no_secret(box, model):
    source = """
        from jrf_pdb_agent_lib import do, consult_human
        class Shop:
            @property
            def risky(self): open("ran", "w")
        def work(rows, shop, api_key):
            return do("Add the prices.")
        print("got", work([{"price": n} for n in range(20)], Shop(), "terces-a-si-siht"[::-1]))
        consult_human("Happy?")
    """
    box.write("private.txt", "not for models")
    looks = ["rows[19]['price']", "shop.risky", "open('ran', 'w')", "api_key"]
    model.says("sum(row['price'] for row in rows)")
    model.replies["small"][:0] = calls(
        *(("evaluate", {"expression": each}) for each in looks),
        ("source", {"place": "private.txt:1"}),
        ("ready", {}),
    )
    said = pal(box, source, "--pal-yes").stdout
    assert "got 190\n" in said and said.endswith("(Pdb) \npal: quit\n")
    assert "int: 19" in model.prompts[-1] and not (box.root / "ran").exists()
    heard = str(model.prompts)
    assert not any(text in heard for text in ("this-is-a-secret", "not for models", "Happy"))
    assert "looked: evaluate rows[19]['price'] -> int: 19" in box.read("pdb_session.log")


@pytest.mark.parametrize(
    "call",
    ['pal.do("Double x.")', "pal.do(\r\n  'Double x.',  # (é)\r\n)", 'pal.do(("Double x."), None)'],
)
def test_accepted_code_is_saved_so_that_the_next_run_needs_no_model(box, model, call):
    source = f"{IMPORT[:-1]}\r\nfor x in 1, 21:\r\n\tprint('got', {call})\r\n".encode()
    model.says("y = x * 2\npal.RESULT = y")
    assert pal(box, source, stdin="s\n").stdout.endswith("got 42\n") and len(model.requests) == 1
    assert box.reknit("pal", "--model", "none", "main.py").stdout.endswith("got 42\n")
    assert (box.root / "main.py").read_bytes().count(b"\r\n") == source.count(b"\r\n")
    box.reknit("undo")
    assert (box.root / "main.py").read_bytes() == source


@pytest.mark.parametrize(
    ("source", "code"), [(ORDER, "1 / 0"), (ORDER.replace('"Double x."', 'f"Double {x}."'), "42")]
)
def test_code_that_fails_or_answers_a_changing_order_is_not_saved(box, model, source, code):
    model.says(code)
    said = pal(box, source, "--pal-yes", "--pal-save").stdout
    assert box.read("main.py") == source and ("not saved" in said or "ZeroDivisionError" in said)


def test_saving_knows_the_syntax_of_a_newer_python_and_other_names_for_the_module(box, model):
    source = (
        "import jrf_pdb_agent_lib as lib\ntype N = int\npal = 21\nprint(lib.do('Double it.'))\n"
    )
    flags = ["--python", tool("python3.13/bin/python"), "--pal-yes", "--pal-save"]
    model.says("pal * 2")
    assert pal(box, source, flags=flags).stdout.endswith("\n42\n")
    assert "jrf_pdb_agent_lib.RESULT = pal * 2" in box.read("main.py")


def test_a_model_that_cannot_be_reached_leaves_the_order_to_the_human(box):
    said = pal(box, ORDER, flags=["--model", "ollama/any"], stdin="pal.RESULT = 1\nc\n").stdout
    assert "no Ollama answers" in said and said.endswith("got 1\n")


def test_why_fix_and_restart_after_a_crash(box, python):
    tomorrow = time.time() + 86400  # a file's date says nothing of when it changed
    os.utime(box.write("main.py", CRASH), (tomorrow, tomorrow))
    terminal = box.terminal("pal", "--python", python, "main.py")
    terminal.sendline("2")
    type_in(terminal, "why")
    terminal.expect_exact("cause: main.py:3: ranked = rows.sort()")
    type_in(terminal, "fix")
    terminal.expect_exact("reknit: repaired")
    type_in(terminal, "fix")
    terminal.expect_exact("`restart` first")
    type_in(terminal, "restart")
    terminal.expect_exact("restarting")
    terminal.sendline("1")
    lines, status = ending(terminal)
    assert (lines[-1], status) == ("least 1", 0) and "sorted(rows)" in box.read("main.py")


def test_why_and_fix_look_ahead_from_a_breakpoint(box):
    source = CRASH.replace("        ranked =", "        breakpoint()\n        ranked =")
    result = pal(box, source, stdin="2\nwhy\nfix\nc\n")
    assert "cause: main.py:4" in result.stdout and "sorted(rows)" in box.read("main.py")
    assert result.returncode == 1  # the program that was running had the old code
    assert "ran to its end" in box.reknit("pal", "main.py", stdin="2\nwhy\n").stdout


def test_fix_mends_an_orders_code_where_it_is_written(box):
    source = MISSPELT.replace("xpal", "pal").replace("x = x * 2", "total = x * 2; x = totla")
    said = pal(box, source, "0", stdin="fix\nrestart\nc\n").stdout
    assert box.read("main.py") == source.replace("totla", "total") and "\n83\n" in said
    said = pal(box, ORDER, stdin="pal.EXEC = 'totla'\nc\nfix\n").stdout
    assert "in no source file" in said


def test_a_real_model_is_asked_and_its_answer_is_not_run_unasked(box):
    result = pal(box, ORDER, flags=["--time-limit", "5", "--model", tool("smollm2-135m.gguf")])
    said = result.stdout
    assert re.search("the code was not run|gave no code|timed out", said), said
    assert said.endswith("pal: quit\n") and (result.stderr, result.returncode) == ("", 0)


@pytest.mark.full
def test_the_real_model_answers_an_order(box):
    source = f'{IMPORT}prices = [3, 5, 12]\nprint("got", pal.do("Add up the prices."))\n'
    result = pal(box, source, flags=["--model", tool("smollm2-1.7b.gguf")], stdin="s\n")
    assert result.stdout.endswith("got 20\n") and not result.returncode, result.stdout
    assert box.reknit("pal", "main.py").stdout.endswith("got 20\n")


def test_ctrl_c_gives_up_on_a_slow_model_and_the_log_has_what_was_typed(box, model):
    asked, released = threading.Event(), threading.Event()
    model.says("pal.RESULT = 'late'")
    plain = model.answer

    def slow(path, request):
        if "format" in request:
            asked.set()
            released.wait(120)
        return plain(path, request)

    model.answer = slow
    box.write("main.py", ORDER * 2)
    terminal = box.terminal("pal", "main.py")
    assert asked.wait(120)
    terminal.sendintr()
    type_in(terminal, "pal.RESULT = x", "c")
    terminal.expect("got 21")
    released.set()
    terminal.expect_exact("[y/N] ")
    terminal.sendline("y")
    assert ending(terminal)[0][-1] == "got late"
    log = box.read("pdb_session.log")
    assert "(Pdb) pal.RESULT = x\n(Pdb) c\n" in log and "[y/N] y\n" in log
