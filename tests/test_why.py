"""`reknit why`."""

import json
import re

import pexpect
import pytest
from test_debugger import calls

SORTED = """\
def load():
    rows = [3, 1]
    ranked = rows.sort()
    return ranked
def best(scores):
    return scores[0]
top = load()
print(best(top))
"""


def explained(box, *words, **options):
    lines = box.reknit("why", "--json", *words, **options).stderr.splitlines()
    return next(json.loads(line) for line in lines if '"event": "explained"' in line)


def test_it_names_the_value_its_line_and_its_way_and_changes_nothing(box, python):
    box.write("main.py", SORTED)
    result = box.reknit("why", "--python", python, "main.py")
    said = result.stderr.partition("reknit: observed:\n")[2]
    assert said.startswith("  bad value: scores = None\n  cause: main.py:3: ranked = rows.sort()\n")
    assert re.findall(r"main.py:(\d)", said.partition("its way")[2]) == [*"34786"]
    assert (result.returncode, result.stdout, box.read("main.py")) == (1, "", SORTED)
    assert [each.name for each in box.root.iterdir()] == ["main.py"] and not box.journal.exists()


@pytest.mark.parametrize(
    "source",
    [
        "n = 0  # here\ntotal = 5\nprint(total / n)",
        "import sys\nif sys.argv[1:]:\n    x = None\nelse:\n    x = None  # here\nx.go()",
        "def find(n):\n    if n:  # here\n        return 'a'\nname = find(0)\nname.upper()",
        "def half(n):\n    return n / 2\nhalf(4)\nsize = '8'  # here\nhalf(size)\nhalf('no')",
        "parts = ['a']\nparts.append(\n    3  # here\n)\nprint('-'.join(parts))",
        "class A:\n    def __init__(self):\n        self.rows = []  # here\nprint(A().rows[0])",
        "key = 'b'  # here\ntable = {'a': 1}\ntable[key]",
        "age = -1  # here\nif age < 0:\n    raise ValueError('no')",
        "import sys\nx = []\nif not sys.gettrace():  # a replay that is cut short\n    x = None  # here\nelse:\n    x = f = sys.exit()\nx[0]",
        "total = 1\nprint(totla)  # here",
        "print(1)\nif True  # here\n    pass",
    ],
)
def test_the_marked_line_is_a_cause_and_the_way_starts_there(box, source):
    box.write("main.py", source + "\n")
    found = explained(box, "main.py")
    start = (found["way"] or found["causes"])[0]
    assert start["code"].endswith("# here") and len(found["causes"]) <= 3
    assert start["place"] in [each["place"] for each in found["causes"][:2]]


def test_tests_and_the_last_failure(box):
    box.write(
        "shop.py",
        "def total(prices):\n    count = len(prices) - 1\n    return sum(prices[:count])\n",
    )
    box.write(
        "test_shop.py", "import shop\ndef test_total():\n    assert shop.total([1, 2]) == 3\n"
    )
    found = explained(box, "--test", "pytest -q")
    assert found["causes"][0]["place"] == "shop.py:2" and [*found["bad"].values()] == ["1", "3"]
    assert "- 1" in box.read("shop.py") and box.reknit("why", "--last").returncode == 1

    box.heal("open('ran', 'a').write('x')\n" + SORTED, flags=["--dry-run"])
    assert explained(box, "--last")["causes"][0]["place"] == "main.py:4" and box.read("ran") == "x"


def test_what_is_no_fault_or_no_failure_and_secrets(box):
    box.write("main.py", "open('absent.csv')")
    assert "does not exist" in explained(box, "main.py")["advice"]
    box.write("main.py", "print('fine')")
    result = box.reknit("why", "main.py")
    assert (result.stdout, result.stderr, result.returncode) == (
        "fine\n",
        "reknit: nothing failed\n",
        0,
    )
    box.write("main.py", "password = 'hunter2hunter2'\nheld = password\nheld / 2")
    assert "hunter2" not in box.reknit("why", "main.py").stderr
    assert box.reknit("why").returncode == box.reknit("why", "--last", "main.py").returncode == 2


def test_another_language_gets_what_its_failure_shows_and_no_debugger(box, model):
    model.says("set -u")
    box.write("run.sh", "set -u\ntotal=1\necho $totla\n")
    assert explained(box, "run.sh")["causes"][0]["place"] == "run.sh:3"
    box.write("run.sh", "set -e\necho $((1 / 0))\nfalse\n")
    box.reknit("--debugger", "run.sh")
    assert model.requests and not any("format" in each for each in model.requests)


def test_it_needs_no_sandbox(box):
    box.without_sandbox()
    box.write("main.py", "x = None\nif x is None:\n    x = None\nx.go()\n")
    assert "main.py:3" in [each["place"] for each in explained(box, "main.py")["causes"]]


def test_a_model_adds_a_diagnosis_apart_and_looks_to_answer_questions(box, model):
    box.write("main.py", SORTED)
    model.says("")
    model.replies["small"] = ["It sorts in place."]
    observed, supposed = box.reknit("why", "main.py").stderr.split("supposes (not checked):\n")
    assert supposed == "  It sorts in place.\n" and "cause: main.py:3" in observed

    look = ("evaluate", {"expression": "open('main.py', 'w').write('') + 6 * 7"})
    model.replies["small"] += [*calls(look, ("ready", {})), "It is so."]
    terminal = box.terminal("why", "main.py", NO_COLOR="1")
    terminal.expect_exact("ask about it")
    terminal.sendline("What is it?")
    terminal.expect(
        r"observed, by `evaluate .*`: 42\r\n.*supposes.*\r\n  It is so.\r\n.*ask about it"
    )
    terminal.sendline("")
    terminal.expect(pexpect.EOF)
    assert "What is it?" in model.prompts[-1] and box.read("main.py") == SORTED
