"""A trial has no effects. Each test aims only at files and sockets that it made itself."""

import contextlib
import fcntl
import os
import socket
import sys

import pytest

from reknit import sandbox
from reknit.records.job import Settings
from reknit.sandbox import limits
from reknit.seams.sandbox import Enclosure


@pytest.fixture
def confined(box, monkeypatch):
    monkeypatch.setenv("HOME", str(box.home))

    def run(code, seconds=60, readable=(), files=None):
        shown = (sys.prefix, sys.base_prefix, *map(str, readable))
        enclosure = Enclosure(
            str(box.root), {"MARK": "kept"}, shown, (str(box.root),), (str(box.home),)
        )
        with (
            contextlib.closing(sandbox.best(Settings()).open(enclosure)) as session,
            open(os.devnull) as stdin,
        ):
            return session.run(
                [sys.executable, "-c", code], files or {}, stdin.fileno(), [], seconds
            )

    return run


def test_writes_do_not_last(box, confined):
    for name in ("kept", "gone"):
        box.write(name, "real")
    code = f"import os\nopen('kept', 'w').write('x')\nos.remove('gone')\nopen('new', 'w')\nopen('{box.home}/new', 'w')\nprint(sorted(os.listdir()))"
    assert confined(code).output == b"['kept', 'new']\n"
    assert (sorted(os.listdir(box.root)), box.read("kept"), os.listdir(box.home)) == (
        ["gone", "kept"],
        "real",
        [],
    )


def test_it_sees_the_patch_the_environment_and_named_files_but_not_the_rest_of_home(box, confined):
    for name in ("input", "diary"):
        (box.home / name).write_text(name)
    patched = {str(box.write("code", "old")): b"new"}
    code = f"import os\nprint(open('code').read(), os.environ['MARK'], os.listdir('{box.home}'))"
    assert (
        confined(code, readable=[box.home / "input"], files=patched).output
        == b"new kept ['input']\n"
    )


def test_a_readable_file_cannot_be_written(box, confined):
    (box.home / "input").write_text("real")
    assert (
        "Read-only"
        in confined(f"open('{box.home}/input', 'w')", readable=[box.home / "input"]).errors
    )


@pytest.mark.parametrize("where", ["loopback", "abstract", "project", "readable folder"])
def test_the_hosts_sockets_are_out_of_reach(box, confined, where):
    (box.home / "d").mkdir()
    address = {
        "loopback": ("127.0.0.1", 0),
        "abstract": f"\0reknit-test-{os.getpid()}",
        "project": f"{box.root}/s",
        "readable folder": f"{box.home}/d/s",
    }[where]
    family = socket.AF_INET if where == "loopback" else socket.AF_UNIX
    with socket.create_server(address, family=family) as server:
        code = f"import socket\nprint(socket.socket({int(family)}).connect_ex({server.getsockname()!r}) != 0)"
        assert confined(code, readable=[box.home / "d"]).output == b"True\n"


def test_time_is_capped(confined):
    code = "import signal\nsignal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())\nwhile True: pass"
    assert confined(code, seconds=0.2).ending.timed_out


def test_memory_is_capped(confined, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMORY", 200 << 20)
    assert "MemoryError" in confined("bytearray(300 << 20)").errors
    shared = "import os, time\nos.fork(), os.fork()\ndata = b'x' * (100 << 20)\ntime.sleep(600)"
    assert "MB of memory" in confined(shared).exceeded


def test_processes_are_capped(confined):
    code = "import os, time\nfor _ in range(400):\n    if not os.fork(): break\ntime.sleep(600)"
    assert "processes" in confined(code).exceeded


def test_no_process_is_left_behind(box, confined):
    (box.home / "lock").touch()
    code = f"import fcntl, os, time\nlock = open('{box.home}/lock')\nfcntl.flock(lock, fcntl.LOCK_EX)\nif not os.fork():\n    os.setsid()\n    time.sleep(600)\nprint('held')"
    result = confined(code, readable=[box.home / "lock"])
    assert (result.output, result.ending.timed_out) == (b"held\n", False)
    with open(box.home / "lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_a_trial_has_the_files_that_the_run_read_or_was_given(box):
    for name in ("read", "given"):
        (box.home / name).write_text("3")
    source = "import os, sys\ntotal = int(open(os.path.expanduser('~/read')).read())\nprint(totla + int(open(sys.argv[1]).read()))\n"
    assert box.heal(source, str(box.home / "given")).stdout == "6\n"


def test_a_trial_may_write_outside_the_project_without_effect(box):
    (box.home / "out").mkdir()
    source = "import sys\ntotal = 6\nprint(totla)\nopen(sys.argv[1], 'w').write('x')\n"
    assert "proved" in box.heal(source, str(box.home / "out/report"), flags=["--dry-run"]).last_line
    assert os.listdir(box.home / "out") == []


def test_an_argument_may_name_a_system_folder(box):
    assert box.heal("total = 6\nprint(totla)\n", "/sys", "/usr", "/").stdout == "6\n"
