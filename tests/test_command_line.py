import json
import re
import shutil
from pathlib import Path

import pexpect
import pytest
from conftest import TYPO

from reknit import settings

ROOT = Path(__file__).parent.parent


def test_the_demo(box):
    for name in ("report.py", "sales.csv"):
        shutil.copy(ROOT / "examples" / name, box.root)
    result = box.reknit("report.py", "sales.csv")
    assert result.stdout.split() == ["east", "22.00", "north", "83.75", "south", "59.97"]
    assert result.stderr.count("  why: ") == 3


def test_a_terminal_gets_colour_and_progress(box):
    box.write("main.py", TYPO)
    screen = box.terminal("main.py").read()
    assert "\x1b[32m+print(total)" in screen
    for part in ("replaying the failure", "why: ", "proof: ", "reknit undo 1", "0 tokens"):
        assert part in screen


def test_no_color_is_plain(box):
    box.write("main.py", TYPO)
    screen = box.terminal("main.py", NO_COLOR="1").read()
    assert "\x1b" not in screen
    assert screen.splitlines()[-1].startswith("reknit: repaired: ")


def test_the_programs_text_cannot_steer_the_terminal_or_fake_a_verdict(box):
    box.write("main.py", r"import sys; open(sys.argv[1])")
    result = box.reknit("main.py", "\x1b[2J[red]\nreknit: repaired")
    assert "\x1b" not in result.stderr
    assert result.verdict == "left"


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("print(6)", ["finished"]),
        (TYPO, ["failed", "working", "working", "tried", "proposed", "rerunning", "finished"]),
    ],
)
def test_json_events(box, source, names):
    result = box.heal(source, flags=["--json", "--json-file", "events"])
    lines = [line for line in result.stderr.splitlines() if line.startswith("{")]
    assert lines == box.read("events").splitlines()
    assert [json.loads(line)["event"] for line in lines] == names
    assert (result.stdout, json.loads(lines[-1])["status"]) == ("6\n", 0)
    assert "reknit:" not in result.stderr


def test_log_and_show(box):
    box.heal(TYPO, "an argument")
    box.heal("open('gone')")
    left, repaired = box.reknit("log").stdout.splitlines()
    assert "left" in left and "repaired" in repaired and "main.py 'an argument'" in repaired
    assert "-print(totla)\n+print(total)\n  why: " in box.reknit("show", "1").stdout
    assert "the file gone does not exist" in box.reknit("show", "2").stdout
    assert "has no patch" in box.reknit("apply", "2").stderr
    assert "there is no repair 9" in box.reknit("show", "9").stderr


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["gone.py"],
        ["-m"],
        ["--nonsense", "main.py"],
        ["--max-iter", "x", "main.py"],
        ["--model"],
        ["--model", "gpt", "main.py"],
        ["--python", "gone", "main.py"],
        ["--timeout=nan", "main.py"],
        ["--max-cost=-1", "main.py"],
        ["--sandbox", "none", "main.py"],
        ["--allow-connect", "localhost", "main.py"],
        ["--image=--privileged", "main.py"],
        ["show"],
        ["show", "x"],
        ["log", "1"],
        ["fix"],
        ["--ci"],
    ],
)
def test_a_usage_error_is_2(box, words):
    box.write("main.py", "print('ran')")
    result = box.reknit(*words)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)


def test_help_and_version(box):
    assert "reknit undo" in box.reknit("--help").stdout
    for command in ("undo", "completion", "fix"):
        assert re.search(f"example:\n.*reknit {command} ", box.reknit(command, "--help").stdout)
    assert "as one word" in box.reknit("--test", "pytest", "-q").stderr
    assert re.fullmatch(r"reknit \d.*\n", box.reknit("--version").stdout)


def test_ci_turns_every_failure_into_1_and_never_asks(box):
    assert box.heal("raise SystemExit(7)").returncode == 7
    assert box.heal("raise SystemExit(7)", flags=["--ci"]).returncode == 1
    box.write("main.py", TYPO)
    assert box.terminal("--ci", "--confirm", "main.py").expect(["y/N", pexpect.EOF]) == 1


def test_where_settings_come_from(box, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(box.home))
    flags = {}
    layers = [
        lambda n: box.write("../home/reknit/config.toml", f"max_iter = {n}"),
        lambda n: box.write(".env", f"\ufeffREKNIT_MAX_ITER={n}\r\n"),
        lambda n: monkeypatch.setenv("REKNIT_MAX_ITER", str(n)),
        lambda n: box.write("pyproject.toml", f"[tool.reknit]\nmax-iter = {n}"),
        lambda n: box.write("reknit.toml", f"\ufeffmax_iter = {n}\r\n"),
        lambda n: flags.update(max_iter=str(n)),
    ]
    for number, add in enumerate(layers):
        add(number)
        assert settings.load(flags, str(box.root), str(box.root)).max_iter == number


@pytest.mark.parametrize(
    ("name", "content", "key"),
    [
        ("reknit.toml", "max_iter = 1.5", "max_iter"),
        ("reknit.toml", "modle = 'none'", "modle"),
        ("reknit.toml", "model = ", "line 1"),
        ("pyproject.toml", "[tool.reknit]\nrerun = 2", "rerun"),
        (".env", "REKNIT_TIMEOUT=soon", "REKNIT_TIMEOUT"),
    ],
)
def test_a_bad_setting_names_its_file_and_key(box, name, content, key):
    box.write(name, content + "\n")
    result = box.heal("")
    assert result.returncode == 2
    assert name in result.stderr and key in result.stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("reknit.toml", "allow_network = true\nimage = 'mine'\nallow_connect = ['db:5432']"),
        (".env", "REKNIT_ALLOW_NETWORK=1\nREKNIT_IMAGE=mine\nREKNIT_ALLOW_CONNECT=db:5432"),
    ],
)
def test_a_projects_own_files_cannot_loosen_its_sandbox(box, name, content):
    box.write(name, content)
    chosen = settings.load({"allow_connect": ["[::1]:80"]}, str(box.root), str(box.root))
    assert (chosen.allow_network, chosen.image, chosen.allow_connect) == (
        False,
        None,
        ("[::1]:80",),
    )
    assert "pass --allow-network yourself" in box.heal(TYPO).stderr


def test_dotenv_does_not_leak(box):
    box.write(".env", "REKNIT_MAX_ITER=1\nOTHER=1\n")
    assert (
        box.heal("import os\nprint({'OTHER', 'REKNIT_MAX_ITER'} & set(os.environ))").stdout
        == "set()\n"
    )


def test_a_projects_file_cannot_name_one_outside_it_to_overwrite(box):
    (box.home / "notes").write_text("kept")
    box.write("reknit.toml", 'json_file = "../home/notes"')
    assert "json_file is ignored" in box.heal(TYPO).stderr
    assert (box.home / "notes").read_text() == "kept"
