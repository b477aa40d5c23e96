"""Each code block of the manual, taken from its page and run or checked: see manual.py."""

import contextlib
import doctest
import functools
import re
import shutil
from http.server import SimpleHTTPRequestHandler

import pexpect
import pytest
from conftest import reserved_port, tool
from manual import PAGES, ROOT, blocks

PROMPT = "<ready>"
QUESTION = r"\[y/N\] |\(Pdb\) "
PROGRAMS = {
    "docs/extending.md": ["lua5.4"],
    "docs/languages.md": ["node"],
    "docs/web.md": ["curl"],
}


def pages_with(language):
    return [page for page in PAGES if any(each.language == language for each in blocks(page))]


def plain(text):
    """Without what differs from run to run, or is drawn over: times, job numbers, progress."""
    lines = [line.rstrip("\r").rpartition("\r")[2].rstrip() for line in text.split("\n")]
    text = re.sub(r"(?m)^\[1\] \d+\n", "", "\n".join(lines))
    return re.sub(r"\(\d+\.\d s\b", "(N s", text).strip("\n") + "\n"


class Terminal:
    def __init__(self, box):
        env = box.env | {"PS1": PROMPT, "TERM": "dumb"}
        words = ["--norc", "--noediting", "+H"]
        self.shell = pexpect.spawn(
            "bash", words, cwd=box.root, env=env, encoding="utf-8", timeout=150
        )
        self.shell.setwinsize(50, 200)
        self.shell.delaybeforesend = None
        self.shell.expect_exact(PROMPT)

    def close(self):
        self.shell.close()

    def type(self, command, answers=()):
        answers, said = list(answers), ""
        self.shell.sendline(command)
        while self.shell.expect([PROMPT, QUESTION]):
            said += self.shell.before + self.shell.after
            assert answers, f"the page shows no answer to:\n{said}"
            self.shell.sendline(answers.pop(0))
        said += self.shell.before
        if command.endswith("&"):  # the workbench, whose token the reader copies
            if "token=" not in said or not said.endswith("\n"):
                self.shell.expect(r"token=\S+\r\n")
                said += self.shell.before + self.shell.after
            self.type("TOKEN=" + re.search(r"token=(\S+)", said)[1])
        return said.partition("\n")[2]

    def follow(self, transcript):
        before, *parts = re.split(r"(?m)^\$ (.*)\n", transcript)
        assert not before
        for command, shown in zip(parts[::2], parts[1::2], strict=True):
            said = plain(self.type(command, re.findall(f"(?:{QUESTION})(.*)", shown)))
            is_as_shown = doctest.OutputChecker().check_output(plain(shown), said, doctest.ELLIPSIS)
            assert is_as_shown and "a rule failed" not in said, f"$ {command}\n{said}"


def change(path, diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    assert path.read_text().count(old) == 1, f"{path.name} no longer has:\n{old}"
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def ports(serve):
    """The ports that pages name, each with one of this test's own in its place."""
    examples = functools.partial(SimpleHTTPRequestHandler, directory=ROOT / "examples")
    with reserved_port() as workbench:
        yield {"7356": str(workbench), "8000": serve(examples).partition(":")[2]}


@pytest.mark.parametrize("page", pages_with("console"))
def test_a_page_shows_what_its_commands_print(box, model, ports, page):
    for name in PROGRAMS.get(page, ()):
        shutil.which(name) or tool(name)
    box.env["REKNIT_MODEL"] = "none"
    model.says("pal.RESULT = sum(prices)", model="qwen2.5-coder")
    if page == "docs/extending.md":  # its reader works in a clone
        half_written = shutil.ignore_patterns("*.pyc.*")  # by another test's import
        for folder in ("src", "examples"):
            shutil.copytree(ROOT / folder, box.root / folder, ignore=half_written)
        box.env["PYTHONPATH"] = str(box.root / "src")
    else:
        shutil.copytree(ROOT / "examples", box.root, dirs_exist_ok=True)

    with contextlib.closing(Terminal(box)) as terminal:
        for language, title, text in blocks(page):
            text = re.sub("|".join(ports), lambda port: ports[port[0]], text)
            if language == "console":
                terminal.follow(text)
            elif title.startswith("examples/"):
                assert text in (ROOT / title).read_text()
            elif language == "diff":
                change(box.root / title, text)
            elif title:
                box.write(title, text)


@pytest.mark.parametrize("page", pages_with("yaml"))
def test_actionlint_takes_a_workflow_and_the_action(box, page):
    for number, block in enumerate(each for each in blocks(page) if each.language == "yaml"):
        box.write(f".github/workflows/{number}.yml", block.text)
    box.write("reknit/action.yml", (ROOT / "action.yml").read_text())
    box.shell("git init -q")
    done = box.execute([tool("actionlint/bin/actionlint")])
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("page", PAGES)
def test_no_block_goes_unchecked(page):
    found = blocks(page)
    for index, block in enumerate(found):
        if block.title:
            assert any(later.language == "console" for later in found[index:]), block.text
        else:
            assert block.language in ("console", "sh", "yaml"), block.text
