"""Promises 2, 5 and 10: nothing unproven is written, doubt is said, and there is always an answer."""

import subprocess
from http.server import BaseHTTPRequestHandler

import pexpect
import pytest
from conftest import MENDED, TYPO
from ty import find_ty_bin

from reknit.languages.python import latent, static
from reknit.records.job import Ending
from reknit.subjects import script


def assert_suggested(box, result, source, why):
    assert result.verdict == "suggested", result.stderr
    assert why in result.last_line
    assert (result.returncode, box.read("main.py")) == (1, source)


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (["--dry-run"], "dry run"),
        (["--confirm"], "not confirmed"),
        (["--confirm", "--ci"], "not confirmed"),
    ],
)
def test_a_proved_repair_can_be_held_back_and_applied_later(box, flags, why):
    assert_suggested(box, box.heal(TYPO, flags=flags, stdin="y\n"), TYPO, why)
    assert box.reknit("apply", "1").returncode == 0
    assert box.read("main.py") == MENDED


@pytest.mark.parametrize(("answer", "after"), [("y", MENDED), ("", TYPO), ("no", TYPO)])
def test_confirm_shows_the_diff_and_asks(box, answer, after):
    box.write("main.py", TYPO)
    terminal = box.terminal("--confirm", "main.py")
    terminal.expect_exact("+print(total)")
    terminal.expect_exact("[y/N]")
    terminal.sendline(answer)
    terminal.expect(pexpect.EOF)
    assert box.read("main.py") == after


def test_a_repair_of_only_the_first_fault_is_not_written(box):
    source = TYPO + "print(total.explain())\n"
    assert_suggested(box, box.heal(source), source, "partial")


def test_a_repair_is_rolled_back_if_the_real_rerun_fails(box):
    (box.home / "marker").touch()
    source = TYPO + "import os\nif os.path.exists(os.path.expanduser('~/marker')):\n    1 / 0\n"
    assert_suggested(box, box.heal(source), source, "rolled back")


def test_readings_that_behave_differently_are_suggestions(box):
    source = "prices, priced = 1, 2\nprint(prices + priced)\nprint(pricex)\n"
    result = box.heal(source)
    assert_suggested(box, result, source, "2 repairs fit the evidence")
    assert "+print(prices)" in result.stderr and "+print(priced)" in result.stderr


def test_readings_that_agree_only_on_this_input_are_suggestions(box):
    source = "prices, priced = map(int, input().split())\nassert prices + priced\nprint(pricex)\n"
    assert_suggested(box, box.heal(source, stdin="4 4\n"), source, "2 repairs fit")


def test_an_edit_that_merely_fits_is_a_suggestion(box):
    source = "width, depth = 2, 3\nprint(width * depth)\nprint(width * height)\n"
    assert box.heal(source).verdict == "suggested"
    assert box.read("main.py") == source


MISSING = "def main():\n    print(area(2, 3))\n\n\nmain()\n"


def test_one_sample_of_a_model_is_not_enough(box, model):
    model.says(
        *(f"def area(a, b):\n    return a {sign} b" for sign in ("*", "+", "-", "/", "%", "**"))
    )
    assert_suggested(box, box.heal(MISSING), MISSING, "behave differently")


def test_a_second_sample_that_behaves_the_same_is(box, model):
    model.says(
        "def area(a, b):\n    return a * b", "def area(width, height):\n    return height * width"
    )
    assert box.heal(MISSING).stdout == "6\n"


def test_a_new_static_error_rejects_a_patch(box, model):
    model.says("def area(a, b):\n    if a < 0:\n        return complain(a)\n    return a * b")
    result = box.heal(MISSING)
    assert result.verdict == "unfixed"
    assert "a new static error" in result.stderr


def test_with_no_sandbox_nothing_runs_and_the_diff_is_suggested(box):
    box.without_sandbox()
    source = "open('runs', 'a').write('x')\n" + TYPO
    result = box.heal(source)
    assert_suggested(box, result, source, "not run: there is no sandbox")
    assert "+print(total)" in result.stderr
    assert box.read("runs") == "x"


def test_a_program_that_needs_a_service_gets_a_suggestion(box, serve):
    visits = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            visits.append(1)
            self.send_response(204)
            self.end_headers()

    call = f"import urllib.request\nurllib.request.urlopen('http://{serve(Handler)}')\n"
    assert_suggested(box, box.heal(call + TYPO), call + TYPO, "not run: it needs the network")
    assert visits == [1]
    assert_suggested(
        box, box.heal(TYPO + call), TYPO + call, "not run to the end: it needs the network"
    )
    assert visits == [1]


def test_a_program_that_moved_its_input_gets_a_suggestion(box):
    box.write("inbox", "")
    source = "import os\nos.rename('inbox', 'done')\n" + TYPO
    assert_suggested(
        box,
        box.heal(source),
        source,
        "does not repeat in the sandbox after the first run moved inbox",
    )


def test_a_file_that_the_sandbox_hides_is_not_called_missing(box):
    (box.home / "notes").touch()
    source = TYPO + "import os\nopen(os.path.expanduser('~/notes'))\n"
    assert_suggested(box, box.heal(source), source, "which trials cannot see")


def test_too_much_input_to_replay(box):
    source = "import sys\nsys.stdin.buffer.read()\n" + TYPO
    box.write("main.py", source)
    assert_suggested(
        box, box.shell("head -c 40000000 /dev/zero | reknit main.py"), source, "over the 32 MB"
    )


def test_a_long_replay_is_asked_for(box, monkeypatch):
    class Refusing:
        def ask(self, question):
            self.question = question
            return False

    box.write("main.py", TYPO)
    monkeypatch.chdir(box.root)
    job = script.Job("main.py", (), "script", str(box.root), script.Settings())
    program = script.Program(job, script.Project(str(box.root)), recorded=b"")
    subject, face = script.Script(program, {"ran": []}, Ending(1, 3600)), Refusing()
    assert "ran for 3600 s" in subject.reproduce(subject.failure, face)
    assert "3600 s" in face.question


def test_a_journal_that_cannot_be_kept_still_gets_an_answer(box):
    (box.home / "file").touch()
    result = box.heal(TYPO, XDG_STATE_HOME=str(box.home / "file"))
    assert_suggested(box, result, TYPO, "journal")
    assert "+print(total)" in result.stderr


def test_the_static_check_knows_each_finding_by_its_name():
    explained = subprocess.check_output([find_ty_bin(), "explain", "rule"], text=True).splitlines()
    for name in {*static.ANYWHERE, *static.WHERE_EDITED, *latent.ERRORS} - {"invalid-syntax"}:
        assert f"# {name}" in explained
