"""Promise 8: effects are not repeated behind the user's back."""

import pexpect
import pytest
from conftest import MENDED, TYPO

DOUBLED = {
    "appended to ledger": "open('ledger', 'a').write('x')",
    "rewrote ledger": "text = open('ledger').read()\nopen('ledger', 'w').write(text + 'x')",
    "rewrote ledger,": "import os\ntext = open('ledger').read()\nopen('new', 'w').write(text + 'x')\nos.replace('new', 'ledger')",
    "rewrote made": "import pathlib\nmade = pathlib.Path('made')\nmade.touch()\nmade.write_text(made.read_text() + 'x')",
    "ledger, which it also": "import os\ntext = open('../project/link').read()\nopen('ledger', 'w').write(text + 'x')",
    "deleted ledger": "import os\nif os.path.exists('ledger'): os.remove('ledger')",
    "moved ledger": "import os\nif os.path.exists('ledger'): os.rename('ledger', 'old')",
    "wrote to the database": "import sqlite3\nwith sqlite3.connect('db') as db:\n    db.execute('create table if not exists t (n)')\n    db.execute('insert into t values (1)')",
    "connected to": "import os, socket\nsocket.socket().connect_ex(('127.0.0.1', int(os.environ['OLLAMA_HOST'][10:])))",
    "ran true": "import subprocess\nsubprocess.run(['true'])",
    "ran a shell command": "import os\nos.system('true')",
    "started a child process": "import os\nif not os.fork(): os._exit(0)",
    "changed ledger through native code": "import ctypes\nlibc = ctypes.CDLL(None)\nlibc.write(libc.open(b'ledger', 0o2001), b'x', 1)",
    "appended to /dev/ttyUSB9": "import os, sys\nsys.audit('open', '/dev/ttyUSB9', 'a', os.O_WRONLY | os.O_APPEND)",
    "appended to late": "class Last:\n    def __del__(self, open=open): open('late', 'a').write('x')\nlast = Last()",
    "wrote export-": "import time\nopen(f'export-{time.time_ns()}', 'w').write('x')",
}
HARMLESS = {
    "reading": "open('ledger').read()",
    "a log": "import logging\nlogging.basicConfig(filename='events')\nlogging.error('x')\nopen('run.log', 'a').write('x')",
    "a report": "import os\nos.makedirs('out', exist_ok=True)\nopen('out/report', 'w').write('x')",
    "temporary files": "import tempfile\nwith tempfile.TemporaryDirectory() as folder:\n    open(folder + '/x', 'w').write('x')\ntempfile.NamedTemporaryFile().close()\ntempfile.TemporaryFile().close()",
    "a query": "import sqlite3\nsqlite3.connect('ledger').execute('select 1')",
    "an event loop": "import asyncio\nloop = asyncio.new_event_loop()\nloop.run_until_complete(asyncio.sleep(0))",
}


@pytest.mark.parametrize("effect", DOUBLED)
def test_an_effect_holds_the_rerun(box, effect):
    box.write("ledger", "")
    (box.root / "link").symlink_to("ledger")
    result = box.heal(f"{DOUBLED[effect]}\n{TYPO}")
    assert (result.verdict, result.returncode, result.stdout) == ("repaired", 3, ""), result.stderr
    assert effect in result.last_line
    assert box.read("main.py").endswith(MENDED)


@pytest.mark.parametrize("what", HARMLESS)
def test_what_a_second_run_would_not_double_does_not(box, python, what):
    box.write("ledger", "")
    result = box.heal(f"{HARMLESS[what]}\n{TYPO}", flags=["--python", python])
    assert (result.returncode, result.stdout) == (0, "6\n"), result.stderr


APPENDS = (
    "open('ledger', 'a').write('x')\ntotal = 6\nprint(totla)\nprint(math.pi)\nprint('a'.uper())\n"
)


@pytest.mark.parametrize(
    ("flags", "status", "ledger"), [([], 3, "x"), (["--ci"], 1, "x"), (["--rerun"], 0, "xx")]
)
def test_three_repairs_do_not_append_four_times(box, flags, status, ledger):
    assert box.heal(APPENDS, flags=flags).returncode == status
    assert box.read("ledger") == ledger


@pytest.mark.parametrize(("answer", "ledger"), [("y", "xx"), ("n", "x")])
def test_at_a_terminal_the_effect_is_named_and_the_user_asked(box, answer, ledger):
    box.write("main.py", APPENDS)
    terminal = box.terminal("main.py")
    terminal.expect_exact("The failed run appended to ledger. Run it again all the same?")
    terminal.sendline(answer)
    terminal.expect(pexpect.EOF)
    assert box.read("ledger") == ledger


@pytest.mark.parametrize(
    "reading", ["sys.stdin.read()", "open(0).read()", "open('/dev/stdin').read()"]
)
@pytest.mark.parametrize(
    "line", ["echo 1 2 3 | reknit main.py", "echo 1 2 3 > input; reknit main.py < input"]
)
def test_the_rerun_gets_the_input_again(box, reading, line):
    box.write("main.py", f"import sys\ntotal = sum(map(int, {reading}.split()))\nprint(totla)\n")
    assert box.shell(line).stdout == "6\n"


def test_input_that_the_failed_run_never_reached_is_not_lost(box):
    box.write(
        "main.py",
        "import sys\ntotal = 0\nfor line in sys.stdin:\n    total += int(lien)\nprint(total)\n",
    )
    assert box.shell("seq 400000 | reknit main.py").stdout == f"{sum(range(400001))}\n"


@pytest.mark.parametrize(
    "line",
    [
        "reknit main.py | cat > out",
        "reknit main.py > out",
        "echo -n > out; reknit main.py >> out",
        "reknit main.py > out 2>&1",
        "reknit main.py 2>&1 | cat > out",
    ],
)
def test_redirected_output_comes_once(box, line):
    box.write(
        "main.py",
        "import sys, time\nprint('<heading>')\nprint(time.time(), file=sys.stderr)\ntotal = '<end>'\nprint(totla)\n",
    )
    box.shell(line)
    assert [each for each in box.read("out").splitlines() if each.startswith("<")] == [
        "<heading>",
        "<end>",
    ]


@pytest.mark.parametrize("line", ["reknit --rerun main.py", "reknit --rerun main.py 2>&1"])
def test_output_that_would_differ_stops_with_3(box, line):
    box.write("main.py", "import time\nprint('at', time.time_ns())\n" + TYPO)
    result = box.shell(line)
    assert (result.returncode, result.stdout.count("\nat ") + result.stdout.startswith("at ")) == (
        3,
        1,
    )


def test_typed_answers_are_kept_for_the_trials_and_the_rerun(box):
    box.write(
        "main.py",
        "import sys\ntotal = int(input('a? ')) + int(sys.stdin.readline())\nprint('sum', totla)\n",
    )
    terminal = box.terminal("main.py")
    terminal.expect_exact("a? ")
    terminal.send("2\n4\n")
    terminal.expect_exact("sum 6")


GETPASS = "from getpass import getpass\nword = getpass()\n"
NO_ECHO = """import termios
modes = termios.tcgetattr(0)
termios.tcsetattr(0, termios.TCSANOW, [*modes[:3], modes[3] & ~termios.ECHO, *modes[4:]])
word = input("Password:")
"""


@pytest.mark.parametrize("asking", [GETPASS, NO_ECHO], ids=["getpass", "no echo"])
def test_a_password_is_never_shown_or_kept(box, asking):
    box.write("main.py", asking + "print(len(word.uper()))\n")
    terminal = box.terminal("main.py")
    terminal.expect_exact("Password:")
    terminal.sendline("hunter2hunter2")
    terminal.expect_exact("not run: it asks for a password")
    assert "hunter2" not in terminal.before and b"hunter2" not in box.journal.read_bytes()


def test_nor_is_one_that_is_piped_in(box, model):
    model.says("pass")
    result = box.heal(GETPASS + "print(word.sign())\n", stdin="hunter2hunter2\n")
    assert model.prompts and "hunter2" not in result.stderr + "".join(model.prompts)
    assert b"hunter2" not in box.journal.read_bytes()
