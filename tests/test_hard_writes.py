"""Kills, full disks, read-only folders and crowds: no byte of source is lost."""

import contextlib
import os
import random
import signal
import sqlite3
import sys
import tempfile
import time
from pathlib import Path

import pytest
from conftest import MENDED, REKNIT, TYPO
from forks import forked, status_of
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reknit import database, files, journal
from reknit.cli import commands, healing, main  # noqa: F401  (each fork starts warm)
from reknit.languages.python.language import Python
from reknit.project import Project
from reknit.records.repair import Patch
from reknit.workspace import Workspace

WRITING_CODE = {module.__file__ for module in (database, files, journal)}
FILLER = b"".join(b"# line %d\n" % number for number in range(3000))
SIDES = {
    "plain.py": (b"a = 1\n" + FILLER, b"a = 22\n" + FILLER),
    "grows.py": (b"b = 1\n" + FILLER, b"import os\nb = 1\n" + FILLER * 2),
    "shrinks.py": (b"import os\nc = 1\n" + FILLER, b"c = 1\n" + FILLER),
}
BEFORE, AFTER = ({name: sides[index] for name, sides in SIDES.items()} for index in (0, 1))


@pytest.fixture
def inside(box, monkeypatch):
    """This process is the box's Reknit."""
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)
    for name, value in box.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(box.root)
    return box


def saved(root, contents):
    with contextlib.closing(journal.Journal()) as history:
        entry = journal.Entry(str(root), "main.py", "NameError", "suggested")
        return history.add(entry, contents, (None, b""))


def killed(words, chance, seconds):
    """Run a command, and kill it at a random call of the writing code or at a random time."""
    left = chance.randrange(1, 2 ** chance.randrange(5, 9))
    delay = chance.uniform(1e-4, seconds) * chance.randrange(2)

    def count(frame, event, _):
        nonlocal left
        if event == "c_call" and frame.f_code.co_filename in WRITING_CODE:
            left -= 1
            if not left:
                os.kill(os.getpid(), signal.SIGKILL)

    def work():
        signal.signal(signal.SIGALRM, signal.SIG_DFL)  # as sudden as SIGKILL, even inside SQLite
        signal.setitimer(signal.ITIMER_REAL, delay)
        sys.setprofile(None if delay else count)
        return main.run(words)

    status = status_of(forked(work))
    assert status <= 0
    return status < 0


@pytest.mark.parametrize("kills", [40, pytest.param(1000, marks=pytest.mark.full)])
def test_kills_in_apply_undo_and_recovery(inside, kills):
    for name, content in BEFORE.items():
        inside.write(name, content)
    for name in ("grows.py", "shrinks.py"):  # a file with two names is written in place
        os.link(name, inside.home / name)
    saved(inside.root, {str(inside.root / name): sides for name, sides in SIDES.items()})
    started = time.monotonic()
    assert status_of(forked(lambda: main.run(["apply", "1"]))) == 0
    chance, seconds, is_applied = random.Random(10), time.monotonic() - started, True
    while kills > 0:
        if killed(["undo" if is_applied else "apply", "1"], chance, seconds):
            kills -= 1
            killed(["log"], chance, seconds)
        with contextlib.closing(journal.Journal()) as history:
            is_applied = history.entry(1).state == "applied"
        found = {path.name: path.read_bytes() for path in inside.root.iterdir()}
        is_whole = found == (AFTER if is_applied else BEFORE)
        assert is_whole, (kills, {name: len(content) for name, content in found.items()})
    assert sqlite3.connect(inside.journal).execute("PRAGMA integrity_check").fetchone() == ("ok",)


@pytest.mark.parametrize("old, new", [(b"abcdef", b"aXc"), (b"abc", b"aXcYZ!"), (b"abc", b"XbY")])
def test_each_stop_of_a_write_in_place_and_of_its_rollback_is_known(old, new):
    def stops(current, wanted):
        return [wanted[:at] + current[at:] for at in range(len(wanted) + 1)] + [wanted]

    assert all(
        files.is_torn(each, old, new) for torn in stops(old, new) for each in stops(torn, old)
    )
    assert not any(files.is_torn(each, old, new) for each in (b"", b"a", old + b"#", b"#" + new))


def mounted(box, mounts, script):
    """Run a shell script with mounts that only it sees. `fill FOLDER` takes all the room there."""
    fill = 'fill() { cat /dev/zero > "$1/filler" 2>&-; }; '
    command = ["bwrap", "--dev-bind", "/", "/", *map(str, mounts), "--chdir", str(box.root)]
    result = box.execute([*command, "bash", "-c", fill + script])
    assert 'reknit/cli/main.py"' not in result.stderr, result.stderr
    return result


def small_disk(folder):
    return ["--size", 1 << 20, "--tmpfs", folder]


@pytest.mark.parametrize("link", ["", "ln main.py other;"])
def test_a_full_disk_under_the_project(inside, link):
    before, after = SIDES["grows.py"]
    (inside.home / "before").write_bytes(before)
    saved(inside.root, {str(inside.root / "main.py"): (before, after)})
    script = f"cp ~/before main.py; {link} fill .; reknit apply 1; cmp main.py ~/before && ls -A"
    result = mounted(inside, small_disk(inside.root), script + "; rm filler; reknit apply 1 >&2")
    assert result.stdout.split() == ["filler", "main.py", *["other"] * bool(link)]
    assert "cannot write main.py: No space left" in result.stderr
    assert result.returncode == 0


def test_a_full_disk_under_the_journal_still_gets_the_diff(box):
    box.write("main.py", TYPO)
    script = "reknit forget; fill ~; reknit --patch fix.patch main.py; reknit log"
    result = mounted(box, small_disk(box.home), script)
    assert (result.returncode, box.read("main.py")) == (0, TYPO)
    assert result.verdict == "suggested" and "disk is full" in result.last_line
    assert "+print(total)" in result.stderr and "+print(total)" in box.read("fix.patch")


def test_with_no_room_anywhere_a_healthy_run_is_plain_and_a_failure_is_explained(box):
    box.write("good.py", MENDED)
    box.write("main.py", TYPO)
    mounts = ["--ro-bind", "/", "/", "--dev", "/dev"]
    result = mounted(box, mounts, "reknit good.py && reknit main.py")
    assert (result.stdout, result.returncode, box.read("main.py")) == ("6\n", 1, TYPO)
    assert "temporary directory" in result.last_line


def test_a_read_only_folder_gets_a_suggestion(box):
    box.write("main.py", TYPO)
    result = mounted(box, ["--ro-bind", box.root, box.root], "reknit main.py")
    assert (result.verdict, box.read("main.py")) == ("suggested", TYPO)
    assert box.reknit("apply", "1").returncode == 0
    assert box.read("main.py") == MENDED


def test_a_set_that_cannot_be_rolled_back_yet_stops_only_further_writes(inside):
    path = inside.write("main.py", TYPO)
    saved(inside.root, {str(path): (TYPO.encode(), MENDED.encode())})

    def die_after_the_write():
        replace = files.replace
        files.replace = lambda *words: (replace(*words), os._exit(9))
        main.run(["apply", "1"])

    assert status_of(forked(die_after_the_write)) == 9
    script = "reknit main.py && reknit log >&2 && reknit apply 1"
    result = mounted(inside, ["--ro-bind", inside.root, inside.root], script)
    assert (result.stdout, result.last_line) == ("6\n", "reknit: error: main.py is read-only")
    inside.reknit("log")
    assert inside.read("main.py") == TYPO


def test_writers_with_journals_of_their_own_share_a_folder(box):
    def flip(path):
        for number in range(40):
            old, new = (b"%s %d" % (bytes(path), each) for each in (number, number + 1))
            files.replace(str(path), old, new)

    paths = [box.root / f"{number}.py" for number in range(20)]
    for path in paths:
        path.write_bytes(bytes(path) + b" 0")
    children = [forked(lambda path=path: flip(path)) for path in paths]
    assert list(map(status_of, children)) == [0] * 20
    assert all(path.read_bytes() == bytes(path) + b" 40" for path in box.root.iterdir())


def test_twenty_at_once_apply_and_undo_in_one_file(inside):
    def text(mended):
        return b"".join(b"x%d = %d\n#\n" % (line, line in mended) for line in range(20))

    path = inside.write("main.py", text(()))
    numbers = [saved(inside.root, {str(path): (text(()), text([line]))}) for line in range(20)]
    for command, mended in (("apply", range(20)), ("undo", ())):
        orders = [[command, str(number)] for number in numbers]
        children = [forked(lambda words=words: main.run(words)) for words in orders]
        assert list(map(status_of, children)) == [0] * 20
        assert path.read_bytes() == text(mended)


@pytest.mark.full
def test_twenty_runs_at_once(box):
    box.write("common.py", TYPO)
    names = [box.write(f"job{number}.py", "import common\n" + TYPO).name for number in range(20)]
    result = box.shell("".join(f"{REKNIT} {name} & " for name in names) + "wait")
    assert "reknit: error" not in result.stderr and 'cli/main.py"' not in result.stderr
    assert box.read("common.py") == MENDED
    for name in names:  # those that found the common file changed under them
        assert box.reknit(name).returncode == 0
    while not box.reknit("undo").returncode:
        pass
    assert {box.read(name) for name in names} == {"import common\n" + TYPO}
    assert box.read("common.py") == TYPO


ALPHABETS = {
    "utf-8": "é表\u2028\x85🙂",
    "utf-8-sig": "é\ufeff",
    "latin-1": "é\x85\xa0",
    "cp1252": "€é",
    "koi8-r": "жЯ",
    "shift_jis": "表ソ",
    "euc-kr": "한",
    "gb18030": "表🙂",
    "iso2022_jp": "表",
}
NAMES = st.binary(min_size=1, max_size=20).map(lambda name: name.translate(None, b"/\0") + b".py")


@settings(
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.sampled_from(list(ALPHABETS)), NAMES | st.just(b"n" * 252 + b".py"), st.data())
def test_apply_then_undo_is_the_identity(inside, encoding, name, data):
    line = st.text("a \t\x0c" + ALPHABETS[encoding], max_size=3)
    ending = st.sampled_from(["\n", "\r\n", "\r"])
    lines = data.draw(st.lists(st.tuples(line, ending).map("".join), max_size=6))
    heading = f"# coding: {encoding.removesuffix('-sig')}{data.draw(ending)}#{data.draw(ending)}"
    before = (heading + "".join(lines) + data.draw(line)).encode(encoding)
    root = tempfile.mkdtemp(dir=inside.root)
    path = os.path.join(root, os.fsdecode(name))
    Path(path).write_bytes(before)

    workspace = Workspace(Project(root), Python().encoding)
    edited = workspace.text(path).split("\n")
    start = data.draw(st.integers(2, len(edited)))
    edited[start : start + data.draw(st.integers(0, 2))] = data.draw(st.lists(line, max_size=2))
    patch = Patch({path: "\n".join([*edited, "end"])})
    number = saved(root, workspace.contents(patch, Patch()))
    with contextlib.closing(journal.Journal()) as history:
        history.apply(number)
        assert Workspace(Project(root), Python().encoding).text(path) == patch.texts[path]
        history.undo(number)
    assert [each.read_bytes() for each in Path(root).iterdir()] == [before]
