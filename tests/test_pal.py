"""`reknit pal` as simplest-pal's users know it."""

import re
import signal
import sys
import time
from pathlib import Path

import pexpect
import pytest

IMPORT = "import jrf_pdb_agent_lib as pal\n"
NESTED = f'''{IMPORT}pal.login()
x = 42
r = pal.do("Work it out.", current_code="""
pal.do('Double x.', current_code='x = x * 2')
pal.do('Take one away.', 'x -= 1')
pal.RESULT = x
""")
print(r)
'''
WAITING = f'{IMPORT}x = 42\nprint(pal.do("Do something good."))\n'
MISSPELT = NESTED.replace("pal.RESULT", "xpal.RESULT") + (
    "import sys, time\nprint('asleep')\ntime.sleep(float(sys.argv[1]))\n"
    "pal.consult_human()\nprint('the end')\n"
)
BY_ITSELF = "continues by itself"


def pal(box, source, *words, flags=(), **options):
    box.write("main.py", source)
    return box.reknit("pal", *flags, "main.py", *words, **options)


def type_in(terminal, *lines):
    for line in lines:
        terminal.expect_exact("(Pdb) ")
        terminal.sendline(line)


def interrupt(terminal, sign="pal: interrupted"):
    """readline misses a Ctrl-C that comes just after its prompt, so press again as a person would."""
    for _ in range(12):
        terminal.sendintr()
        if not terminal.expect_exact([sign, pexpect.TIMEOUT], timeout=10):
            return
    pytest.fail("Ctrl-C had no effect")


def ending(terminal):
    terminal.expect(pexpect.EOF)
    terminal.close()
    return terminal.before.splitlines(), terminal.exitstatus


def test_nested_orders_continue_by_themselves(box, python):
    result = pal(box, NESTED, flags=["--python", python])
    assert (result.stdout.splitlines()[-1], result.returncode) == ("83", 0)
    assert result.stdout.count(BY_ITSELF) == 3 and "(Pdb)" not in result.stdout


@pytest.mark.parametrize(
    ("typed", "flags", "last"),
    [
        ("c\n", [], "None"),
        ("u\npal.RESULT = x\nc\n", [], "42"),
        ("pal.RESULT = 0\nc\n", [], "0"),
        ("pal.EXEC = 'pal.RESULT = x + 1'\nc\n", [], "43"),
        ("", [], "pal: quit"),
        ("c\n", ["--pal-quit-on-stop"], "pal: quit"),
    ],
)
def test_an_order_with_no_code_waits(box, typed, flags, last):
    result = pal(box, WAITING, *flags, stdin=typed)
    assert (result.stdout.splitlines()[-1], result.returncode) == (last, 0)


def test_an_error_in_the_code_stops_again(box):
    result = pal(box, MISSPELT, "0", stdin="c\nc\n")
    order = rf"(?s)({BY_ITSELF}.*){{3}}xpal.RESULT = x.*NameError.*\nNone\n.*Human.*the end\n"
    assert re.search(order, result.stdout) and "probe" not in result.stdout
    result = pal(box, MISSPELT, "0", "--pal-quit-on-stop")
    assert result.stdout.endswith("is not defined\npal: quit\n") and not result.returncode


def test_the_three_examples_in_a_terminal(box):
    box.write("one.py", NESTED), box.write("two.py", WAITING), box.write("three.py", MISSPELT)
    lines, status = ending(box.terminal("pal", "one.py"))
    assert (lines[-1], status) == ("83", 0)

    terminal = box.terminal("pal", "two.py")
    type_in(terminal, "u", "pal.RESULT = x", "x += 1", "\x1b[A\x1b[A", "c")  # up, twice
    assert ending(terminal)[0][-1] == "43"

    terminal = box.terminal("pal", "three.py", "0")
    terminal.expect("NameError")
    type_in(terminal, "c")
    terminal.expect("None\r\n(?s:.*)Human Consultation")
    type_in(terminal, "c")
    assert ending(terminal) == (["c", "pal: going on", "the end"], 0)


def test_ctrl_c_stops_at_once_and_loses_nothing(box, python):
    source = """
        import time
        def work():
            done, kept = False, 7
            print("asleep")
            while not done:
                time.sleep(0.01)
            print("kept", kept, input("name? "))
            time.sleep(600)
        work()
    """
    box.write("main.py", source)
    terminal = box.terminal("pal", "--python", python, "main.py")
    terminal.expect("asleep\r\n")
    interrupt(terminal)
    terminal.expect_exact("(Pdb) ")
    interrupt(terminal, "--KeyboardInterrupt--")  # at the prompt it only drops the line
    type_in(terminal, "done = True", "c")
    terminal.expect_exact("name? ")
    interrupt(terminal)
    type_in(terminal, "kept += 1", "c")
    terminal.expect_exact("name? ")
    terminal.sendline("Ada")
    terminal.expect("kept 7 Ada\r\n")  # the call had its first arguments already
    interrupt(terminal)
    type_in(terminal, "p kept * 111", "q")
    assert "888" in terminal.before and ending(terminal)[1] == 0


def test_assignments_to_locals_stick(box, python):
    source = """
        import jrf_pdb_agent_lib as pal
        total = 0
        def outer():
            far = 1
            print("got", inner(), far, total)
        def inner():
            x, k, seen = 42, 2, lambda: k
            pal.do("", "x += 1; pal.do('', 'x, k = sum([x * k for _ in [0]]), 3')")
            pal.do("", "global total; total = x")
            pal.do("ask")
            breakpoint()
            return x, seen()
        outer()
    """
    typed = "x += 100\nx += 100\nu\nu\nfar = 5\nd\nc\nk += 1\nu\nfar += 1\nd\nw\nc\n"
    result = pal(box, source, flags=["--python", python], stdin=typed)
    assert result.stdout.endswith("got (286, 4) 6 86\n"), result.stdout


def test_stepping_and_breakpoints_pass_over_the_library(box, python):
    source = f"{IMPORT}pal.do('ask')\na = pal.do('', 'pal.RESULT = 5')\nb = a + 1\nprint('b', b)\n"
    typed = "n\ns\ns\nb main.py:5\nc\n!b += 1\nc\n"
    result = pal(box, source, flags=["--python", python], stdin=typed)
    places = re.findall(r"> \S*/(main.py\(\d+\)|order)", result.stdout)
    assert places == ["main.py(2)", "main.py(3)", "order", "order", "main.py(5)"]
    assert "probe" not in result.stdout and result.stdout.endswith("b 7\n")


def test_exceptions_and_the_loop_request(box):
    source = """
        import jrf_pdb_agent_lib as pal
        for code in ("raise pal.AiException('no')", "pal.EXCEPTION = KeyError('k')"):
            try:
                pal.do("", code)
            except Exception as error:
                print("caught", repr(error), pal.EXCEPTION)
        print("loop", pal.do("", "n = 1; raise pal.LoopRequestException"), pal.RESULT, pal.EXEC)
        print("human", pal.consult_human("Well?", "n += 1"))
    """
    typed = "pal.EXEC = 'pal.RESULT = n'\nc\nc\npal.EXEC = 'raise pal.AiException'\nc\npal.RESULT = n\nc\n"
    said = pal(box, source, stdin=typed).stdout
    assert "caught AiException('no') None" in said and "caught KeyError('k') None" in said
    before, after = said.split("loop 1 None None")
    assert "Traceback" not in before and "Traceback" in after and after.endswith("human 2\n")


@pytest.mark.parametrize(
    ("source", "status"), [("1 / 0", 1), ("x = (", 1), ("import sys; sys.exit(5)", 5), ("", 0)]
)
def test_exit_status_and_piped_data_is_never_run(box, source, status):
    assert pal(box, source, stdin="open('ran', 'w')\n").returncode == status
    assert not (box.root / "ran").exists()


def test_flags_work_anywhere_and_others_reach_the_script(box):
    box.write(
        "sub/run.apy", "import sys, helper, code\nprint(__name__, sys.argv[1:], helper.N, code.N)"
    )
    (
        box.write("sub/helper.apy", "N = 1"),
        box.write("sub/code.py", "N = 2"),
        box.write("data.csv", ""),
    )
    words = [
        *("--in", "data.csv", "--size", "3", "--odd"),
        "sub/run.apy",
        "--model",
        "1.10",
        "--pal-log=my.log",
        "-h",
        "--pal-quit-on-stop",
    ]
    result = box.execute([Path(sys.executable).with_name("simplest-pal"), *words])
    given = ["--in", "data.csv", "--size", "3", "--odd", "--model", "1.10", "-h"]
    assert result.stdout == f"__main__ {given} 1 2\n"
    assert result.stdout in box.read("my.log") and not (box.root / "pdb_session.log").exists()
    for log in ("sub/run.apy", "no/such/folder"):
        assert box.reknit("pal", "--pal-log", log, "sub/run.apy").returncode == 2
    assert "only Python" in box.reknit("pal", str(box.write("run.sh", "true"))).stderr
    assert "helper" in box.read("sub/run.apy") and "--pal-yes" in box.reknit("pal", "-h").stdout


def test_any_library_that_prints_both_marks_continues(box):
    source = """
        import pdb, sys
        def do(code):
            assert not sys.gettrace()
            print("AI Interaction Point")
            if code:
                print("Current Code Context (for AI reference)")
            pdb.set_trace()
            print("after", code)
        do("a"), do(None), do("b")
    """
    said = pal(box, source, stdin="c\n").stdout
    assert (said.count(BY_ITSELF), said.count("(Pdb)")) == (2, 1) and said.endswith("after b\n")


def test_it_works_under_tracing_and_gives_it_back(box, python):
    source = """
        import sys, jrf_pdb_agent_lib as pal
        lines = []
        def tracer(frame, event, argument):
            if frame.f_code.co_name == "work":
                lines.append(frame.f_lineno)
                return tracer
        def work():
            x = pal.do("ask") + pal.do("", "pal.RESULT = 1")
            breakpoint()
            x += 1
            return x
        sys.settrace(tracer)
        print(work(), sys.gettrace() is tracer, {9, 11} <= set(lines))
    """
    result = pal(box, source, flags=["--python", python], stdin="pal.RESULT = 5\nc\nc\n")
    assert result.stdout.endswith("7 True True\n"), result.stdout


def test_the_log_has_the_dialogue_in_order_and_no_secret(box):
    source = """
        import os, sys, jrf_pdb_agent_lib as pal
        def work():
            password = "2retnuh"[::-1] * 2
            print("one", password, os.environ["SHOP_TOKEN"])
            print("two", file=sys.stderr)
            pal.do("three")
        work()
        sys.stdout.buffer.write(b"six \\xff\\n")
    """
    box.write("pdb_session.log", "old")
    result = pal(box, source, stdin="p 'fo' + 'ur', password\nc\n", SHOP_TOKEN="abc-123-xyz")
    log = (box.root / "pdb_session.log").read_bytes().decode("latin-1")
    order = r"(?s)--- .*\d{4}-\d\d-\d\d.*one <s.*two.*three.*\(Pdb\) p 'fo'.*four.*\(Pdb\) c\n.*six \xff"
    assert re.match(order, log) and not re.search("hunter2|abc-123|old", log)
    assert "one hunter2hunter2 abc-123-xyz\ntwo\n" in result.stdout


def test_the_log_is_written_while_the_program_waits(box):
    box.write("main.py", WAITING)
    with box.start("pal", "main.py") as process:
        while not (box.root / "pdb_session.log").exists() or "(Pdb)" not in box.read(
            "pdb_session.log"
        ):
            assert process.poll() is None
            time.sleep(0.05)
        assert process.communicate("pal.RESULT = x\nc\n")[0].endswith("\n42\n")


def test_the_prompt_survives_a_program_that_takes_stdout_apart(box):
    wrap = "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\n"
    said = pal(box, wrap + WAITING, stdin="p x\nc\n").stdout
    assert re.search(r"(?s)Order for AI.*\(Pdb\) 42\n.*None\n", said)


def test_signals_with_piped_input(box):
    box.write("main.py", "import time\nx = 6\nprint('asleep')\ntime.sleep(600)\n")
    with box.start("pal", "main.py") as process:
        assert process.stdout.readline() == "asleep\n"
        process.send_signal(signal.SIGINT)
        print("p x * 7\nc", file=process.stdin, flush=True)
        assert any(line == "(Pdb) 42\n" for line in process.stdout)
        process.terminate()
        assert process.wait() == -signal.SIGTERM and "\n42\n" in box.read("pdb_session.log")
