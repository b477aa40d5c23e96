"""Four new users, each of whom must end with a repair or one clear next step."""

import os
import subprocess
import sys

import pytest
from conftest import MENDED, REKNIT, TYPO, tool
from hosts import AREA, KEY, SOURCE, Host


def test_a_laptop_with_no_ollama_key_or_bubblewrap(box):
    """Where the tests run as root, test_ordinary_user.py runs this one again without it."""
    box.without_sandbox()
    del box.env["REKNIT_MODEL"], box.env["REKNIT_SANDBOX"]
    result = box.heal(TYPO)
    assert (result.stdout, result.verdict) == ("6\n", "repaired"), result.stderr
    assert "add one with --model" in box.heal(SOURCE).stderr
    doctor = box.reknit("doctor")
    assert "landlock holds, and is used" in doctor.stdout and doctor.returncode == 0


@pytest.mark.parametrize(
    ("version", "syntax"),
    [
        ("3.9", "def first(rows: list[int]):\n    return ({} | {0: rows[0]})[0]\n"),
        (
            "3.13",
            "type Rows[T = int] = list[T]\ndef first[T](rows: Rows[T]):\n    return f'{rows[int('0')]}'\n",
        ),
    ],
)
def test_a_project_with_an_environment_of_its_own(box, version, syntax):
    python = tool(f"python{version}/bin/python")
    subprocess.run([python, "-m", "venv", "--without-pip", box.root / ".venv"], check=True)
    box.write(f".venv/lib/python{version}/site-packages/only_here.py", "ROWS = [6]\n")
    source = f"import only_here\n{syntax}total = first(only_here.ROWS)\nprint(totla)\n"
    box.env["PATH"] = os.defpath
    result = box.heal(source)
    assert (result.stdout, result.verdict) == ("6\n", "repaired"), result.stderr
    assert box.read("main.py") == source.replace("totla", "total")
    doctor = box.reknit("doctor").stdout
    assert f"Python {version}." in doctor and "(from the project's environment)" in doctor


def test_a_wolverine_user_whose_first_model_is_down(box, serve):
    host = Host(serve)
    del box.env["REKNIT_MODEL"]
    box.env |= host.env
    box.write(
        "wolverine.toml", '[wolverine]\nmodel = "ollama/qwen2.5-coder:14b,gpt-4o"\nmax_iter = 5'
    )
    box.write(".env", f"OPENAI_API_KEY={KEY}")
    box.write("main.py", SOURCE)
    result = box.shell("wolverine main.py")
    assert "`ollama serve`" in result.stderr and "set REKNIT_ALLOW_REMOTE=1" in result.stderr
    assert (result.returncode, host.requests) == (1, [])
    result = box.shell("REKNIT_ALLOW_REMOTE=1 wolverine main.py")
    assert (result.returncode, result.stdout) == (0, "6\n") and AREA in box.read("main.py")
    assert box.shell("wolverine main.py --revert").returncode == 0
    assert box.read("main.py") == SOURCE


def as_cron(box, line):
    """It starts in home, with no terminal, no input and no locale."""
    env = {"HOME": str(box.home), "PATH": "/usr/bin:/bin", "SHELL": "/bin/sh"}
    env["OLLAMA_HOST"] = box.env["OLLAMA_HOST"]  # never a server of the machine's own
    done = subprocess.run(
        ["/bin/sh", "-c", f"{line} >> out.log 2>&1"],
        cwd=box.home,
        env=env,
        stdin=subprocess.DEVNULL,
        start_new_session=True,
        timeout=150,
    )
    return done.returncode, (box.home / "out.log").read_text()


@pytest.fixture
def cron(box):
    (box.root / ".venv/bin").mkdir(parents=True)
    (box.root / ".venv/bin/python").symlink_to(os.path.realpath(sys.executable))
    return lambda words: as_cron(box, f"{REKNIT} {words}")


def test_a_cron_job_is_repaired_and_its_output_comes_once(box, cron):
    script = box.write("main.py", "print('café', flush=True)\n" + TYPO)
    status, log = cron(script)
    assert (status, box.read("main.py").endswith(MENDED)) == (0, True), log
    assert (log.splitlines().count("café"), log.splitlines().count("6")) == (1, 1)
    assert "\x1b" not in log and log.splitlines()[-1].startswith("reknit: repaired: ")


def test_a_cron_job_that_needs_a_model_is_told_so_and_asked_nothing(box, cron):
    status, log = cron(box.write("main.py", SOURCE))
    assert status == 1 and "add one with --model" in log and "[y/N]" not in log
