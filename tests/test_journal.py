"""Promise 7: nothing is lost."""

import os
import signal
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import MENDED, TYPO
from hypothesis import given, settings
from hypothesis import strategies as st

from reknit import diffs
from reknit.workspace import Source

DIES_AT_A_WRITE = """
import os, sys
from reknit import files
from reknit.cli.main import main
replace, left = files.replace, int(sys.argv.pop(1))
def dying(*arguments):
    global left
    if not left:
        os.kill(os.getpid(), 9)
    replace(*arguments)
    left -= 1
    if not left:
        os.kill(os.getpid(), 9)
files.replace = dying
main()
"""


def test_undo_and_apply_go_back_and_forth(box):
    box.heal(TYPO)
    for words, content in [
        (["undo"], TYPO),
        (["apply", "1"], MENDED),
        (["undo", "main.py"], TYPO),
        (["apply", "1"], MENDED),
        (["undo", "1"], TYPO),
    ]:
        assert box.reknit(*words).returncode == 0
        assert box.read("main.py") == content
    assert "no repair is applied here" in box.reknit("undo").stderr


def test_undo_keeps_a_later_edit(box):
    box.heal(TYPO)
    box.write("main.py", "# mine\n" + MENDED + "print('mine')\n")
    box.reknit("undo")
    assert box.read("main.py") == "# mine\n" + TYPO + "print('mine')\n"


def test_undo_refuses_where_the_same_line_was_edited(box):
    box.heal(TYPO)
    box.write("main.py", "total = 6\nprint(total + 1)\n")
    result = box.reknit("undo")
    assert (result.returncode, box.read("main.py")) == (1, "total = 6\nprint(total + 1)\n")
    assert "edited meanwhile" in result.stderr


def test_undo_stays_in_this_project(box):
    box.heal(TYPO)
    (box.home / "other").mkdir()
    assert box.reknit("undo", cwd=box.home / "other").returncode == 1
    assert box.read("main.py") == MENDED


def test_a_repair_does_not_overwrite_an_edit_made_meanwhile(box):
    box.write("main.py", TYPO)
    terminal = box.terminal("--confirm", "main.py")
    terminal.expect_exact("[y/N]")
    box.write("main.py", TYPO + "# mine\n")
    terminal.sendline("y")
    terminal.expect_exact("suggested: main.py was edited meanwhile")
    assert box.read("main.py") == TYPO + "# mine\n"


@pytest.mark.parametrize("writes", [0, 1, 2])
@pytest.mark.parametrize("command", ["apply", "undo"])
def test_the_next_start_rolls_back_an_interrupted_set(box, command, writes):
    box.write("helper.py", TYPO)
    box.write("empty.py", "")
    box.heal("import helper\n" + TYPO, flags=["--dry-run"] * (command == "apply"))
    before = box.read("main.py"), box.read("helper.py")
    assert (
        box.execute([sys.executable, "-c", DIES_AT_A_WRITE, str(writes), command, "1"]).returncode
        == -9
    )
    box.reknit("empty.py")
    assert (box.read("main.py"), box.read("helper.py")) == before
    assert box.reknit(command, "1").returncode == 0
    assert box.read("helper.py") == (MENDED if command == "apply" else TYPO)


def test_a_set_with_an_unwritable_file_changes_nothing(box):
    box.write("a.py", TYPO)
    box.write("z.py", TYPO).chmod(0o444)
    assert box.heal("import a, z\n").verdict == "suggested"
    assert box.read("a.py") == TYPO


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_stopping_in_a_trial_leaves_the_source(box, number):
    source = TYPO + "import time\ntime.sleep(600)\n"
    box.write("main.py", source)
    with box.start("--json", "main.py") as process:
        while "trying a repair" not in process.stderr.readline():
            assert process.poll() is None
        os.killpg(process.pid, number)
        process.communicate(timeout=60)
    assert box.read("main.py") == source
    assert os.listdir(box.root) == ["main.py"]


def test_runs_at_once(box):
    names = [f"job{number % 3}.py" for number in range(6)]
    for name in names:
        box.write(name, TYPO)
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(box.reknit, names))
    assert not any("reknit: error" in result.stderr for result in results)
    assert [box.read(name) for name in names] == [MENDED] * 6
    for name in names[:3]:
        box.reknit("undo", name)
    assert [box.read(name) for name in names] == [TYPO] * 6


def test_it_is_private_and_has_a_version(box):
    box.heal(TYPO)
    assert (box.journal.stat().st_mode & 0o777, box.journal.parent.stat().st_mode & 0o777) == (
        0o600,
        0o700,
    )
    database = sqlite3.connect(box.journal)
    assert database.execute("PRAGMA user_version").fetchone() == (2,)
    database.execute("PRAGMA user_version = 99")
    assert "from a newer Reknit" in box.reknit("log").stderr


@pytest.mark.parametrize("way", ["forget", "forget 1", "age"])
def test_recordings_go_and_undo_stays(box, way):
    box.heal("word = input()\n" + TYPO, stdin="confidential\n")
    assert b"confidential" in box.journal.read_bytes()
    if way == "age":
        with sqlite3.connect(box.journal) as database:
            database.execute("UPDATE recordings SET created = created - 8 * 86400")
    box.reknit(*("log" if way == "age" else way).split())
    assert b"confidential" not in box.journal.read_bytes()
    assert box.reknit("undo").returncode == 0


def journal_of_format_1(box):
    box.journal.parent.mkdir(parents=True)
    with open(os.path.join(os.path.dirname(__file__), "journal-1.sql")) as dump:
        sqlite3.connect(box.journal).executescript(dump.read())
    return sqlite3.connect(box.journal)


def test_a_journal_of_format_1_opens_whole(box):
    with journal_of_format_1(box) as database:
        database.execute("UPDATE files SET path = ?", (bytes(box.write("main.py", MENDED)),))
    assert "+print(total)" in box.reknit("show", "1").stdout
    box.reknit("undo", "1")
    assert box.read("main.py") == TYPO
    assert "reknit undo 2" in box.reknit("main.py").stderr
    with sqlite3.connect(box.journal) as database:
        found = "SELECT id, outcome FROM history WHERE instr(words, 'print(totla)')"
        assert database.execute(found).fetchall() == [(1, "repaired"), (2, "repaired")]


def test_an_upgrade_that_stops_halfway_leaves_the_earlier_format(box):
    database = journal_of_format_1(box)
    with database:
        database.execute("UPDATE repairs SET details = 'unreadable'")
    before = list(database.iterdump())
    assert "cannot use the journal" in box.reknit("log").stderr
    assert list(database.iterdump()) == before
    assert database.execute("PRAGMA user_version").fetchone() == (1,)


LINES = st.lists(st.sampled_from(["a", "b", "", " é", "\x0c"]), max_size=8)


@settings(derandomize=True, deadline=None, database=None)
@given(
    LINES,
    LINES,
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "latin-1"]),
)
def test_new_text_is_saved_as_the_file_was(old, new, ending, encoding):
    before, after = ("".join(f"{line}\n" for line in ["#", *lines]) for lines in (old, new))
    source = Source(before.replace("\n", ending).encode(encoding), encoding, before)
    assert source.encoded(after) == after.replace("\n", ending).encode(encoding)


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 9), st.integers(0, 9))
def test_a_merge_keeps_both_changes_or_refuses(ours, theirs):
    def edited(changes):
        return b"".join(changes.get(number, b"%d" % number) + b"\n" for number in range(10))

    merged = diffs.merged(edited({}), edited({ours: b"ours"}), edited({theirs: b"theirs"}))
    assert merged == (None if ours == theirs else edited({ours: b"ours", theirs: b"theirs"}))
