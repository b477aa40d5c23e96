"""Whole repairs in each back end, and how one is chosen."""

import os
import re
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from back_ends import BACK_ENDS, IMAGE, Trials, flags_for, image
from conftest import MENDED, TYPO

from reknit import sandbox
from reknit.records.job import Settings
from reknit.sandbox import check, copying, seatbelt
from reknit.sandbox.network import Network
from reknit.sandbox.warden import kernel
from reknit.seams.sandbox import Enclosure, SandboxError

OLD_BUBBLEWRAP = "echo 'bwrap: Unknown option --overlay-src' >&2; exit 1"
BLOCKED_BUBBLEWRAP = "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1"
UNCONFINED = 'while [ "$1" != /bin/sh ]; do shift; done; exec "$@"'


def only_on_path(box, **programs):
    (folder := box.home / "bin").mkdir()
    (folder / "python").symlink_to(os.path.realpath(sys.executable))
    for name, script in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    box.env["PATH"] = str(folder)


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_a_script_heals_with_the_files_that_it_read_or_was_given(box, back_end):
    for name in ("read", "given"):
        (box.home / name).write_text("3")
    (box.home / "out").mkdir()
    source = """
        import os, sys
        total = int(open(os.path.expanduser("~/read")).read()) + int(open(sys.argv[1]).read())
        print(totla, input())
        open(sys.argv[2], "x").close()
    """
    paths = str(box.home / "given"), str(box.home / "out/report")
    result = box.heal(source, *paths, stdin="in all\n", flags=flags_for(back_end))
    assert (result.verdict, result.stdout) == ("repaired", "6 in all\n"), result.stderr


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_the_search_mends_a_wrong_answer(box, back_end):
    box.write("shapes.py", "def area(width, height):\n    return width + height\n")
    tests = "from shapes import area\n\ndef test_area():\n    assert area(2, 3) == 6\n"
    box.write("test_shapes.py", tests + "    assert area(4, 5) == 20\n")
    (scratch := box.root.parent / "t").mkdir()
    result = box.reknit(*flags_for(back_end), "--test", "pytest -q", TMPDIR=str(scratch))
    assert os.listdir(scratch) == []
    assert result.verdict == "verified", result.stderr
    assert "width * height" in box.read("shapes.py")


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_input_that_no_run_read_stays_for_the_next_reader(box, back_end):
    box.write("main.py", TYPO)
    result = box.shell(f"reknit {shlex.join(flags_for(back_end))} main.py; cat", stdin="rest\n")
    assert result.stdout == "6\nrest\n"


def test_an_argument_may_name_a_system_folder(box):
    assert box.heal(TYPO, "/sys", "/usr", "/").stdout == "6\n"


@pytest.mark.parametrize("bwrap", [None, OLD_BUBBLEWRAP, BLOCKED_BUBBLEWRAP])
def test_where_bubblewrap_is_missing_old_or_blocked_landlock_serves(box, bwrap):
    only_on_path(box, **{"bwrap": bwrap} if bwrap else {})
    assert box.heal(TYPO).verdict == "repaired"
    assert box.read("main.py") == MENDED


def test_a_back_end_that_does_not_confine_is_never_given_the_program(box):
    only_on_path(box, **{"sandbox-exec": UNCONFINED})
    result = box.heal("open('runs', 'a').write('.')\n" + TYPO, flags=["--sandbox", "seatbelt"])
    assert result.verdict == "suggested"
    assert "read a hidden file and changed a real file and reached the network" in result.last_line
    assert box.read("runs") == "."


def test_a_back_end_that_does_not_show_the_patch_fails_its_check():
    class Blind:
        def open(self, enclosure):
            self.session = sandbox.best(Settings()).open(enclosure)
            self.close = self.session.close
            return self

        def run(self, command, files, *rest):
            return self.session.run(command, {}, *rest)

    with pytest.raises(SandboxError, match="a trial did not see its patch"):
        check.require_sound(Blind())


def test_the_survey_gives_each_problem_its_fix(box, monkeypatch):
    monkeypatch.setenv("PATH", str(box.home))
    podman, docker = sandbox.survey(Settings(image="python"))
    assert (podman.holds, podman.problem) == (False, "podman is not installed")
    assert "`sudo apt install docker.io`" in docker.fix
    assert sandbox.survey(Settings(sandbox="landlock")) == [("landlock", None, None)]
    assert "--image" in sandbox.survey(Settings(sandbox="landlock", image="python"))[0].fix


def test_the_wardens_call_numbers_are_the_kernels():
    lines = Path(kernel.__file__).with_name("calls.txt").read_text().splitlines()
    rows = [line.split() for line in lines if line[:1].isalpha()]
    headers = {1: "x86_64-linux-gnu/asm/unistd_64.h", 2: "asm-generic/unistd.h"}
    for column in (2,) if kernel.IS_ARM else (1, 2):
        text = Path("/usr/include", headers[column]).read_text()
        numbers = dict(re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", text))
        numbers.setdefault("newfstatat", numbers.get("fstatat"))
        assert [row for row in rows if row[column] != numbers.get(row[0], "-")] == []


def test_seatbelts_copy_goes_by_the_projects_own_paths(box, monkeypatch):
    """Only the copy is tested: sandbox-exec is a stand-in here."""
    only_on_path(box, **{"sandbox-exec": UNCONFINED})
    code = box.write("code", "old")
    box.write(".git/HEAD", "left out")
    enclosure = Enclosure(str(box.root), {"NAMED": f"a:{code}"}, (), (str(box.root),))
    monkeypatch.setenv("PATH", box.env["PATH"])
    session = seatbelt.Seatbelt(Network()).open(enclosure)
    program = """if True:
        import os, sys
        number = int(sys.argv[1])
        for path in "code", sys.argv[2], os.environ["NAMED"][2:], os.pread(number, 999, 0):
            print(open(path).read())
        print(os.getcwd(), open(".git/HEAD").read(), file=open("new", "w"))
        print(open("new").read(), end="")
        os.write(number, b" " + os.getcwdb())
    """
    with open(box.home / "report", "a+b", buffering=0) as report, open(os.devnull) as stdin:
        report.write(bytes(code))
        command = [sys.executable, "-c", program, str(report.fileno()), str(code)]
        result = session.run(command, {str(code): b"new"}, stdin.fileno(), [report.fileno()], 60)
    assert result.output.decode() == "new\n" * 4 + f"{box.root} left out\n", result.errors
    assert (box.home / "report").read_text() == f"{code} {box.root}"
    assert sorted(os.listdir(box.root)) == [".git", "code"]


@pytest.mark.full
def test_a_container_has_its_image_a_read_only_root_and_the_kernels_caps(box):
    code = """
        import glob
        print(os.path.exists("/etc/only-in-the-image"), bool(os.statvfs("/").f_flag & os.ST_RDONLY))
        for name in ("pids.max", "memory.max", "memory.limit_in_bytes", "cpu.max", "cpu.cfs_quota_us"):
            for path in glob.glob(f"/sys/fs/cgroup/{name}") + glob.glob(f"/sys/fs/cgroup/*/{name}")[:1]:
                print(0 < int(open(path).read().split()[0]) < 1 << 50)
    """
    assert Trials(box, "podman with an image").output(code).split() == ["True"] * 5


@pytest.mark.full
def test_an_image_that_is_missing_or_lacks_the_program_is_named(box):
    result = box.heal(TYPO, flags=["--sandbox", "podman", "--image", "localhost/absent"])
    assert result.verdict == "suggested"
    assert "`podman pull localhost/absent`" in result.last_line
    with pytest.raises(SandboxError, match=f"{IMAGE} cannot run the program"):
        Trials(box, "podman with an image").run(["/usr/bin/ruby"])


@pytest.mark.full
def test_a_project_too_large_to_copy_is_refused(box, monkeypatch):
    trials = Trials(box, "podman")
    trials.output("pass")
    monkeypatch.setattr(copying, "MAX_FILES", 2)
    for name in "abc":
        box.write(name, "")
    with pytest.raises(SandboxError, match="over 2 files"):
        trials.run("pass")


@pytest.mark.full
def test_dockers_client_works_with_podman_as_its_engine(box, podman_service):
    flags = ["--sandbox", "docker", "--image", image()]
    result = box.heal(TYPO, flags=flags, DOCKER_HOST=podman_service)
    assert result.verdict == "repaired", result.stderr


@pytest.fixture
def podman_service(tmp_path):
    with socket.create_server(str(tmp_path / "s"), family=socket.AF_UNIX) as server:
        # It is handed a socket that is already listening, as by systemd.
        script = "LISTEN_PID=$$ LISTEN_FDS=1 exec podman system service --time=0 3<&0 </dev/null"
        with subprocess.Popen(["sh", "-c", script], stdin=server) as service:
            yield f"unix://{tmp_path}/s"
            service.terminate()
