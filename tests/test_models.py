"""The model proposer's control flow, with a scripted model."""

import pexpect
import pytest

SOURCE = "def main():\n    print(area(2, 3))\n\n\nmain()\n"
AREA = "def area(a, b):\n    return a * b"
SHOUT = '''\
def other():
    return "not the model's business"


def shout(text):
\t"""Say it loudly."""
\t# Both ends.
\tloud = text.make_big( )  # the point
\tprice = 2 * 3

\treturn (loud +
\t        '!' * price)


print(shout("a"))
'''.replace('    return "not', '\treturn "not')


def test_a_missing_function_is_added_with_what_it_imports(box, model):
    model.says("import math\n\ndef area(a, b):\n    return math.prod([a, b])\n\nprint(area(1, 1))")
    result = box.heal(SOURCE)
    assert (
        box.read("main.py")
        == "import math\ndef area(a, b):\n    return math.prod([a, b])\n\n\n" + SOURCE
    )
    assert "add `def area(a, b):`" in result.stderr and "(ollama/small)" in result.stderr
    assert result.last_line.endswith("s, 80 tokens, $0)")


def test_comments_and_layout_stay_and_needless_changes_are_dropped(box, model):
    model.says(
        'def shout(text):\n    # Fixed!\n    loud = text.upper()\n    price = 2 + 3\n    return (loud + "!" * price)'
    )
    assert box.heal(SHOUT).stdout == "A!!!!!!\n"
    assert box.read("main.py") == SHOUT.replace("make_big", "upper")
    assert "business" not in model.prompts[0].partition("The part to work on")[2]


def test_asked_for_syntax_it_may_not_rewrite_a_formula(box, model):
    source = "price = 2 * 3\nif price > 1 then\n    print(price)\n"
    model.says("price = 2 * 30\nif price > 1:\n    print(price)")
    assert box.heal(source).stdout == "6\n"


def test_the_unit_may_be_in_another_file(box, model):
    box.write("stock.py", "def load():\n    return {'tea': 2}.keys()\n")
    model.says("def load():\n    return {'tea': 2}.copy()")
    assert (
        box.heal(
            "import stock\n\ndef main():\n    print(stock.load().get('tea'))\n\nmain()\n"
        ).stdout
        == "2\n"
    )
    assert "copy" in box.read("stock.py")


def test_it_is_told_what_the_trial_showed_and_no_patch_is_tried_twice(box, model):
    model.says(
        "def shout(text):\n    loud = text.big()\n    price = 2 * 3\n    return (loud + '!' * price)"
    )
    result = box.heal(SHOUT)
    assert any("text.big" in prompt and "no attribute 'big'" in prompt for prompt in model.prompts)
    assert (result.verdict, result.stderr.count("`big` for `make_big`")) == ("unfixed", 1)


def test_a_stall_moves_up_the_cascade_even_with_a_timestamp_in_the_output(box, model):
    model.says("def area(a, b):\n    return a.times(b)")
    model.says(AREA, model="large")
    result = box.heal(
        "import sys, time\nprint(time.time(), file=sys.stderr)\n" + SOURCE,
        flags=["--model", "ollama/small,ollama/large"],
    )
    assert result.stdout == "6\n"
    assert [request["model"] for request in model.requests] == ["small"] * 3 + ["large"] * 2


@pytest.mark.parametrize(
    ("first", "says"),
    [
        ("ollama/absent", "run `ollama pull absent`"),
        ("gone.gguf", "No such file"),
        ("main.gguf", "not a GGUF file"),
        pytest.param("hf/some/repo", "cannot download it", marks=pytest.mark.full),
    ],
)
def test_an_unusable_model_moves_up_the_cascade(box, model, first, says):
    box.write("main.gguf", "text")
    model.says(AREA)
    result = box.heal(SOURCE, flags=["--model", f"{first},ollama/small"])
    assert says in result.stderr
    assert result.stdout == "6\n"


def test_a_server_that_is_down_is_named(box):
    result = box.heal(SOURCE, flags=["--model", "ollama/small"])
    assert "start it with `ollama serve`" in result.stderr
    assert (result.verdict, result.returncode) == ("unfixed", 1)


def test_the_budget_holds(box, model):
    model.says("nothing of use")
    box.heal(SOURCE, flags=["--max-iter", "2"])
    assert len(model.requests) == 2
    box.heal(SOURCE, flags=["--time-limit", "0.000001"])
    assert len(model.requests) == 2


def test_a_repair_by_rule_asks_no_model(box, model):
    model.says(AREA)
    assert box.heal("total = 6\nprint(totla)\n").verdict == "repaired"
    assert model.requests == []


def test_with_none_named_a_local_code_model_is_used(box, model):
    del box.env["REKNIT_MODEL"]
    model.says("no", model="chat:14b", details={"parameter_size": "14B"})
    model.says("no", model="code-embed", details={"parameter_size": "30B"})
    model.says(AREA, model="coder:7b")
    assert box.heal(SOURCE).verdict == "repaired"
    assert {request["model"] for request in model.requests} == {"coder:7b"}
    assert model.requests[0]["truncate"] is False


def test_with_no_model_and_no_terminal_it_says_how_to_add_one(box):
    del box.env["REKNIT_MODEL"]
    assert "add one with --model" in box.heal(SOURCE).stderr


def test_the_download_is_offered_once(box):
    del box.env["REKNIT_MODEL"]
    box.write("main.py", SOURCE)
    terminal = box.terminal("main.py")
    terminal.expect_exact("Apache-2.0")
    terminal.sendline("n")
    terminal.expect_exact("add one with --model")
    assert box.terminal("main.py").expect(["Download", pexpect.EOF]) == 1


def test_fix_last_takes_up_the_failure_without_running_it_first(box, model):
    source = "open('ledger', 'a').write('x')\nside = int(input())\nprint(area(side, 3))\n"
    assert box.heal(source, flags=["--model", "none"], stdin="2\n").verdict == "unfixed"
    model.says(AREA)
    result = box.reknit("fix", "--last", "--rerun", cwd=box.root.parent)
    assert (result.verdict, result.stdout, box.read("ledger")) == ("repaired", "6\n", "xx")
    assert "repaired already" in box.reknit("fix", "--last").stderr


def test_fix_last_refuses_evidence_about_older_source(box):
    box.heal(SOURCE)
    box.write("main.py", "# new\n" + SOURCE)
    assert "has changed since that failure" in box.reknit("fix", "--last").stderr


@pytest.mark.parametrize(("count", "says"), [(10_000, "50005000\n"), (1_000_000, "")])
def test_fix_last_has_all_of_the_input_or_refuses(box, count, says):
    box.write(
        "main.py",
        "import sys\ntotal = 0\nfor line in sys.stdin:\n    total += int(lien)\nprint(total)\n",
    )
    box.shell(f"seq {count} | reknit --time-limit 0.000001 main.py")
    result = box.reknit("fix", "--last")
    assert result.stdout == says
    assert says or "not all of its input" in result.stderr


def test_fix_last_means_the_last_in_this_project(box):
    box.heal("total = 6\nprint(totla)\n", flags=["--dry-run"])
    assert "no failure is on record here" in box.reknit("fix", "--last", cwd=box.home).stderr
    box.write("other.py", "import os\nos._exit(4)\n")
    box.reknit("other.py")
    assert "cannot be taken up" in box.reknit("fix", "--last").stderr


def test_a_secret_that_is_also_in_a_path_does_not_spoil_the_recording(box):
    box.heal("total = 6\nprint(totla)\n", flags=["--dry-run"], DB_PASSWORD="project")
    assert box.reknit("fix", "--last", DB_PASSWORD="project").stdout == "6\n"


SLIP = "for x, y in [(3, 4)]:\n    print(x * x + y * q)\n"


@pytest.mark.parametrize(
    ("odds", "output"), [({" y": 0.9, " x": 0.05}, "25\n"), ({" y": 0.5, " x": 0.4}, "")]
)
def test_clear_odds_choose_among_a_rules_readings(box, model, odds, output):
    model.says("pass")
    model.odds = odds
    assert box.heal(SLIP).stdout == output


def test_a_small_model_that_agrees_only_with_itself_gives_a_suggestion(box, model):
    model.says("pass")
    model.parameters, model.lines = 1e9, ["print(sizes[1] // 2)"] * 8
    result = box.heal("sizes = [4, 6]\nprint(sizes // 2)\n")
    assert result.verdict == "suggested"
    assert "+print(sizes[1] // 2)" in result.stderr
