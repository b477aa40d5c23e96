"""Unruly programs, large files and large projects."""

import glob
import os
import random
import shlex
import signal
import sys
import time
import zipfile

import psutil
import pytest
from conftest import REKNIT, TYPO

# The status, and the peak memory in MB of any one process.
MEASURED = """
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_maxrss >> 10, file=sys.stderr)
"""


def sizes(quick, long):
    return pytest.mark.parametrize("size", [quick, pytest.param(long, marks=pytest.mark.full)])


def healed_in_memory(box, megabytes):
    """The number of bytes printed."""
    command = shlex.join([sys.executable, "-c", MEASURED, REKNIT, "main.py"])
    result = box.shell(f"{command} | wc -c")
    status, peak = map(int, result.last_line.split())
    assert status == 0 and peak < megabytes, result.stderr
    return int(result.stdout)


@sizes(160, 3000)
def test_a_flood_of_output_arrives_once_and_is_not_kept(box, size):
    box.write("main.py", f"for _ in range({size}):\n    print('x' * 999_999)\n{TYPO}")
    assert healed_in_memory(box, 150) == size * 10**6 + 2


@sizes(2000, 50_000)
def test_a_long_file(box, size):
    step = "def step{0}(rows):\n    if len(rows) > {0}:\n        return rows[{0}]\n    return 0\n\n"
    body = "".join(map(step.format, range(size // 5)))
    box.write("main.py", f"import os\n{body}print(math.floor(os.sep.count('/')))\n")
    assert healed_in_memory(box, 500) == 2
    assert box.read("main.py").startswith(f"import math\nimport os\n{body}")


def test_a_file_past_the_limit_is_left(box):
    result = box.heal("#" * (8 << 20) + "\n" + TYPO)
    assert result.verdict == "left" and "over the limit of 8 MB" in result.last_line


@sizes(6000, 100_000)
def test_a_project_of_many_files_and_much_data(box, size):
    for number in range(size):
        os.makedirs(folder := f"{box.root}/part{number // 100}", exist_ok=True)
        os.close(os.open(f"{folder}/module{number}.py", os.O_CREAT))
    os.truncate(box.write("data/large.bin", ""), 50 << 30)  # sparse
    box.write("main.py", "open('data/large.bin', 'rb').read(1)\n" + TYPO)
    assert healed_in_memory(box, 150) == 2


def test_a_daemon_neither_holds_up_the_repair_nor_is_started_twice(box):
    source = """
        import os, signal
        if not (child := os.fork()):
            os.setsid()
            if daemon := os.fork():
                os.write(1, b"%d\\n" % daemon * ("REKNIT_TRIAL" not in os.environ))
            else:
                signal.alarm(150)
                signal.pause()
            os._exit(0)
        os.waitpid(child, 0)
        total = 6
        print(totla)
    """
    box.write("main.py", source)
    result = box.shell("reknit main.py > out 2> said")
    daemon = psutil.Process(int(box.read("out")))
    try:
        assert result.returncode == 3, box.read("said")
        left = [each for each in psutil.process_iter(["cwd"]) if each.info["cwd"] == str(box.root)]
        assert left == [daemon]
    finally:
        daemon.kill()


def test_a_program_that_ignores_every_signal_ends_at_the_timeout(box):
    source = "import signal\nsignal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())\n"
    result = box.heal(source + "signal.pause()\n", flags=["--timeout", "1"])
    assert result.returncode == 124


def test_pal_says_that_its_time_is_up(box):
    box.write("main.py", "import signal\nsignal.pause()\n")
    result = box.reknit("pal", "--timeout", "0.5", "main.py")
    assert result.returncode == 124 and "did not finish in time" in result.stdout


def test_a_signal_to_the_group_arrives_once_however_slow_the_bystander(box):
    source = """
        import signal, sys
        signal.pthread_sigmask(signal.SIG_BLOCK, both := [signal.SIGUSR1, signal.SIGUSR2])
        print("ready", flush=True)
        for _ in range(2):
            print(signal.sigwait(both).name, flush=True)
    """
    box.write("main.py", source)
    with box.start("main.py") as process:
        process.stdout.readline()
        [bystander] = (p for p in psutil.Process(process.pid).children() if p.name() == "sh")
        bystander.suspend()
        os.killpg(process.pid, signal.SIGUSR1)
        assert process.stdout.readline() == "SIGUSR1\n"
        time.sleep(0.2)  # the bystander's delay
        bystander.resume()
        process.send_signal(signal.SIGUSR2)
        assert process.stdout.readline() == "SIGUSR2\n"


def test_sigterm_in_a_trial_leaves_no_copy_and_gives_the_cursor_back(box):
    (scratch := box.home / "scratch").mkdir()
    box.write("main.py", TYPO + "import signal\nsignal.pause()\n")
    terminal = box.terminal("main.py", TMPDIR=str(scratch))
    terminal.expect_exact("trying a repair")
    while not glob.glob("*/patched-0", root_dir=scratch):
        assert terminal.isalive()
        time.sleep(0.01)
    terminal.kill(signal.SIGTERM)
    assert "\x1b[?25h" in terminal.read() and not os.listdir(scratch)
    assert not terminal.isalive() and terminal.signalstatus == signal.SIGTERM


def test_a_status_is_known_under_a_parent_that_ignores_its_children(box):
    box.write("main.py", "raise SystemExit(4)")
    assert box.shell("trap '' CHLD; exec reknit main.py").returncode == 4


def test_a_program_that_eats_its_memory_is_left(box):
    source = """
        import resource
        resource.setrlimit(resource.RLIMIT_AS, (100 << 20, 100 << 20))
        eaten = []
        while True:
            eaten.append([0] * 100)
    """
    result = box.heal(source)
    assert result.verdict == "left" and "ran out of memory" in result.last_line
    result = box.reknit("pal", "main.py")
    assert result.stdout.endswith("MemoryError\n") and "probe" not in result.stdout


def test_pals_log_never_goes_into_a_file_of_a_program_that_closed_its_descriptors(box):
    source = """
        import os
        os.closerange(3, 1024)
        print("closed")
        files = [open("own", "a") for _ in range(99)]
        print("opened")
        token = "a-secret-to-tell-the-log"
    """
    box.write("main.py", source)
    result = box.reknit("pal", "main.py")
    assert (result.stdout, result.returncode, box.read("own")) == ("closed\nopened\n", 0, "")


def test_pals_log_has_no_password(box):
    box.write("main.py", "import getpass\nprint('got', getpass.getpass())\n")
    box.reknit("pal", "main.py", stdin="hunter2hunter2\n")
    assert "got <secret-" in box.read("pdb_session.log")


@sizes(5000, 500_000)
def test_recursion_without_end(box, size):
    source = f"import sys\nsys.setrecursionlimit({size})\ndef f(n):\n    return f(n + 1)\nf(0)\n"
    result = box.heal(source)
    assert (result.verdict, box.read("main.py")) == ("unfixed", source)
    assert "main.py:4: RecursionError" in result.stderr


def test_a_module_from_an_archive(box):
    with zipfile.ZipFile(box.root / "lib.zip", "w") as archive:
        archive.writestr("zipped.py", "value = 1\n")
    result = box.heal(
        "import sys\nsys.path.append('lib.zip')\nimport zipped\nprint(zipped.vlaue)\n"
    )
    assert (result.verdict, result.stdout) == ("repaired", "1\n")


STEPS = [
    "print(ascii(sys.argv), __name__, sys.path[0], sorted(globals()))",
    "sys.stdout.buffer.write(bytes(range(256)) * 300)",
    "print('said', file=sys.stderr)",
    "print(ascii(os.read(0, 7)))",
    "print(sorted(os.environ), os.open('main.py', os.O_RDONLY))",
    "__import__('atexit').register(print, 'bye')",
    "sys.stdout.flush(); os.system('echo child; head -c 3')",
    "sys.stdout.flush(); os.fork() or sys.exit(4); print(os.wait()[1])",
    "print([signal.getsignal(each) for each in range(1, 32)], sys.gettrace())",
    "os.closerange(3, 200)",
    "os.chdir('/'); os.chdir(sys.path[0])",
]
ENDINGS = ["", "sys.exit()", "os._exit(0)", "os.execvp('echo', ['echo'])", "sys.exit(256)"]
WORDS = ["", "--help", "-m", "--", "a b", "é", "\udcff", "$HOME", "\n", "undo"]


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(each, marks=pytest.mark.full) for each in range(8, 100))]
)
def test_a_healthy_run_equals_the_plain_one(box, seed):
    chance = random.Random(seed)
    lines = ["import os, signal, sys", *chance.choices(STEPS, k=6), chance.choice(ENDINGS)]
    box.write("main.py", "\n".join(lines))
    box.write("input", chance.randbytes(chance.choice([0, 20, 100_000])))
    words = shlex.join(chance.choices(WORDS, k=chance.randrange(4)))
    frame = chance.choice(["{{ {}; }} < input", "cat input | {{ {}; }}", "{{ {}; }} < input > out"])
    joined = chance.choice(["", "2>&1"])
    plain, ours = (
        box.shell(
            ": > out; "
            + frame.format(f"{name} main.py {words} {joined}; echo $?; cksum")
            + "; cat out"
        )
        for name in ("python3", "reknit")
    )
    assert (ours.stdout, ours.stderr) == (plain.stdout, plain.stderr)
