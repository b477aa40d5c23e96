"""Promise 1: a healthy run is a plain run."""

import json
import os
import signal
import socket
import subprocess
import sys

import pexpect
import pytest
from conftest import REKNIT, tool

SELF_PORTRAIT = """
    import sys
    modules = sorted(name for name in sys.modules if name in ("json", "random", "re", "threading", "ast"))
    import json, os, pickle, signal, __main__
    class Thing: pass
    print(json.dumps({
        "argv": sys.argv, "orig": getattr(sys, "orig_argv", [0])[1:], "path": sys.path, "modules": modules,
        "globals": sorted(globals()), "name": __name__, "file": __file__, "package": __package__,
        "loader": type(__loader__).__name__, "spec": __spec__ and __spec__.name, "same": vars(__main__) is globals(),
        "environment": dict(os.environ), "cwd": os.getcwd(), "stdin": sys.stdin.read(), "flags": list(sys.flags),
        "trace": repr((sys.gettrace(), sys.getprofile())), "pickled": repr(pickle.dumps(Thing())),
        "signals": [str(signal.getsignal(n)) for n in range(1, 32)], "first file": open(__file__).fileno(),
    }))
    print("to stderr", file=sys.stderr)
"""


@pytest.mark.parametrize(
    "words",
    [["main.py"], ["./pkg/../main.py"], ["-m", "pkg.tool"], ["-m", "pkg"], ["pkg"], ["link.py"]],
)
def test_the_program_sees_what_it_would_under_python(box, python, words):
    for name in ("main.py", "pkg/tool.py", "pkg/__main__.py"):
        box.write(name, SELF_PORTRAIT)
    box.write("pkg/__init__.py", "")
    (box.root / "link.py").symlink_to("pkg/tool.py")
    words = [*words, "1.10", "0x10", "--model", "x", "--", "-h", "", "a b"]
    plain = box.execute([python, *words], stdin="one\ntwo")
    ours = box.reknit("--python", python, *words, stdin="one\ntwo")
    assert json.loads(ours.stdout) == json.loads(plain.stdout)
    assert (ours.returncode, ours.stderr) == (0, "to stderr\n")


@pytest.mark.parametrize(
    "source",
    [
        "def f():\n    raise ValueError('no')\nf()\n",
        "if x\n",
        "import sys\nsys.exit('bye')\n",
        "raise KeyboardInterrupt\n",
        "import os\nos._exit(9)\n",
        "import os\nos.abort()\n",
    ],
)
def test_a_failure_prints_and_ends_as_under_python(box, python, source):
    box.write("main.py", source)
    plain, ours = (
        box.execute([python, "main.py"]),
        box.reknit("--python", python, "--dry-run", "main.py"),
    )
    assert ours.stderr.startswith(plain.stderr + "reknit: failed")
    assert ours.returncode == plain.returncode


def test_nothing_is_written_in_the_project_or_at_home(box):
    assert box.heal("print('hello')").stdout == "hello\n"
    assert os.listdir(box.root) == ["main.py"]
    assert os.listdir(box.home) == []


def test_a_healthy_run_imports_nothing_heavy(box):
    box.write("main.py", "")
    result = box.execute([sys.executable, "-X", "importtime", "-m", "reknit", "main.py"])
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "reknit.subjects.real_run" in imported
    assert not imported & {
        "reknit.loop",
        "rich",
        "sqlite3",
        "dataclasses",
        "ast",
        "ollama",
        "dotenv",
    }


def test_a_module_of_the_project_still_shadows_a_standard_one(box):
    box.write("random.py", "origin = 'ours'")
    assert box.heal("import random\nprint(random.origin)").stdout == "ours\n"


def test_random_numbers_differ_from_run_to_run(box):
    box.write("main.py", "import random\nprint(random.random(), hash('a'))")
    one, other = (box.reknit("main.py").stdout.split() for _ in range(2))
    assert one[0] != other[0] and one[1] != other[1]


def test_output_streams_and_input_arrives_as_it_comes(box):
    box.write(
        "main.py", "import sys\nfor line in sys.stdin:\n    print(line.upper(), end='', flush=True)"
    )
    with box.start("main.py") as process:
        for word in ("one\n", "two\n"):
            process.stdin.write(word)
            process.stdin.flush()
            assert process.stdout.readline() == word.upper()
        process.stdin.close()
        assert process.wait() == 0


def test_stdout_and_stderr_keep_their_order_in_one_stream(box):
    box.write("main.py", "import os\nfor n in range(2000):\n    os.write(1 + n % 2, b'%d ' % n)")
    assert box.shell("reknit main.py 2>&1 | cat").stdout.split() == [str(n) for n in range(2000)]


@pytest.mark.parametrize(
    "feed", ["printf 'a\\nb\\nc\\n' | {}", "printf 'a\\nb\\nc\\n' > list; {} < list"]
)
def test_unread_input_stays_for_the_next_reader(box, feed):
    box.write("main.py", "import sys\nprint(sys.argv[1])")
    assert (
        box.shell(feed.format("while read line; do reknit main.py $line; done")).stdout
        == "a\nb\nc\n"
    )


def test_unread_input_stays_through_a_repair(box):
    box.write("main.py", "import sys\nword = sys.argv[1]\nprint(wrod)")
    assert (
        box.shell("printf 'a\\nb\\n' | while read line; do reknit main.py $line; done").stdout
        == "a\nb\n"
    )


def test_only_the_bytes_that_were_read_are_taken(box):
    box.write("main.py", "import os\nprint(os.read(0, 3))")
    assert box.shell("printf abcdef | { reknit main.py; cat; }").stdout == "b'abc'\ndef"


def test_a_socket_as_input_keeps_what_was_not_read(box):
    box.write("main.py", "import os\nprint(os.read(0, 3))")
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(b"abcdef")
        output = subprocess.check_output(
            [REKNIT, "main.py"], stdin=theirs, cwd=box.root, env=box.env
        )
        assert (output, theirs.recv(10)) == (b"b'abc'\n", b"def")


def test_more_input_than_is_recorded_passes_whole(box):
    box.write(
        "main.py", "import shutil, sys\nshutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)"
    )
    sums = box.shell(
        "seq 6000000 | cksum; seq 6000000 | reknit main.py | cksum"
    ).stdout.splitlines()
    assert sums[0] == sums[1]


def test_inherited_descriptors_stay_open(box):
    box.write("main.py", "import sys\nprint(open(sys.argv[1]).read())")
    assert box.shell("reknit main.py <(printf substituted)").stdout == "substituted\n"


def test_a_closed_pipe_reaches_the_program(box):
    box.write("main.py", "while True:\n    print('y')")
    result = box.shell("reknit main.py | head -1")
    assert result.stdout == "y\n"
    assert result.verdict == "left"


def test_a_background_process_may_go_on_writing(box):
    box.write(
        "main.py",
        "import subprocess\nsubprocess.Popen('while [ ! -e go ]; do sleep 0.02; done; echo late', shell=True)",
    )
    assert box.shell("{ reknit main.py; touch go; } | cat").stdout == "late\n"


COUNTS_SIGNALS = """
    import signal, sys, time
    heard = []
    signal.signal(int(sys.argv[1]), lambda *_: heard.append(1))
    print("ready", flush=True)
    while not heard:
        time.sleep(0.01)
    time.sleep(0.4)
    print(len(heard))
"""


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_arrives_once(box, send, number):
    box.write("main.py", COUNTS_SIGNALS)
    with box.start("main.py", str(int(number))) as process:
        assert process.stdout.readline() == "ready\n"
        send(process.pid, number)
        assert process.communicate() == ("1\n", "")
        assert process.returncode == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_killing_reknit_kills_the_program(box, number):
    box.write(
        "main.py", "import sys, time\nprint('ready', file=sys.stderr, flush=True)\ntime.sleep(600)"
    )
    with box.start("main.py") as process:
        process.stderr.readline()
        process.send_signal(number)
        process.communicate(timeout=60)  # stderr closes only when the program is gone too
        assert process.returncode == -number


def test_the_terminal_is_the_programs(box):
    box.write(
        "main.py",
        "import os, sys\nprint(sys.stdin.isatty(), sys.stdout.isatty(), os.get_terminal_size().columns, input('? '), sys.stdin.readline())",
    )
    terminal = box.terminal("main.py")
    terminal.expect_exact("? ")
    terminal.sendline("yes")
    terminal.sendline("more")
    terminal.expect_exact("True True 200 yes more")
    terminal.expect(pexpect.EOF)


def test_the_interpreter_is_the_users(box):
    old, new = tool("python3.9/bin/python"), tool("python3.13/bin/python")
    box.write("main.py", "import sys\nprint(sys.version_info[1])")
    assert box.reknit("main.py", PATH=os.path.dirname(old)).stdout == "9\n"
    box.execute([new, "-m", "venv", "--without-pip", ".venv"])
    assert box.reknit("main.py").stdout == "13\n"
    box.execute([old, "-m", "venv", "--without-pip", "active"])
    assert box.reknit("main.py", VIRTUAL_ENV=str(box.root / "active")).stdout == "9\n"
    assert (
        box.reknit("--python", new, "main.py", VIRTUAL_ENV=str(box.root / "active")).stdout
        == "13\n"
    )


def test_an_archive_and_bytecode_run(box):
    box.write("app/__main__.py", "print(__name__)")
    box.shell("python -m zipapp app -o tool; python -m compileall -b -q app")
    assert box.reknit("tool").stdout == box.reknit("app/__main__.pyc").stdout == "__main__\n"


def test_a_program_at_a_terminal_may_replace_its_stdin(box):
    box.write(
        "main.py", "import os, sys\nos.dup2(os.open(__file__, 0), 0)\nprint(sys.stdin.read(6))"
    )
    assert box.terminal("main.py").read().strip() == "import"
