"""What lets a repair into a running program: tests, a confirmation, or a trusted model."""

import sys

import pexpect
import pytest
from live import again, prepare, run, shown, verdicts

DRIFT = """
    @reknit.heal(confirm=True)
    def step(value):
        return lib.read_text(value)
    show(step, 4)
"""


@pytest.mark.parametrize("check, verdict", [("== 8", "verified"), ("== 9", "unfixed")])
def test_the_projects_tests_are_the_gate(box, check, verdict):
    step = 'import lib, reknit\n@reknit.heal(tests="python -m unittest")\ndef step(n):\n    return lib.read_text(n)\n'
    box.write("steps.py", step)
    test = f"import unittest, steps\nopen('ran', 'w').close()\nclass Test(unittest.TestCase):\n    def test(self):\n        assert steps.step(4) {check}\n"
    box.write("test_steps.py", test)
    (result,) = shown(run(box, "import steps\nshow(steps.step, 1)"))
    assert verdicts(box) == [verdict]
    assert (result == 2) == (verdict == "verified") == ("read_all" in box.read("steps.py"))
    assert not (box.root / "ran").exists()


def test_confirm_asks_at_the_terminal_and_no_answer_is_no(box):
    prepare(box, DRIFT)
    assert "not confirmed" in shown(again(box))[0]
    options = {"cwd": box.root, "env": box.env, "encoding": "utf-8", "timeout": 120}
    with pexpect.spawn(sys.executable, ["main.py"], **options) as terminal:
        terminal.expect(r"\+    return lib.read_all.*Apply this repair\? \[y/N\]")
        terminal.sendline("y")
        terminal.expect("\n8\r\n")


GUESS = """
    @reknit.heal{options}
    def step(sides, scale=None):
        return area(sides) * 2

    def perimeter(sides):
        return sum(sides)

    print(perimeter([1]))
    show(step, [2, 3])
"""


@pytest.mark.parametrize(
    "options", ["", '(model="ollama/small")', "(confirm=lambda diff: 'def area' in diff)"]
)
def test_a_models_patch_is_only_suggested_unless_it_is_let_through(box, model, options):
    model.says("def area(sides):\n    return sides[0] * sides[1]")
    _, result = shown(run(box, GUESS.format(options=options)))
    assert ("def area" in box.read("main.py")) == bool(options)
    assert result == 12 if options else "suggested: it rests on a model" in result


@pytest.mark.parametrize(
    "other, is_applied", [("sides[1] * sides[0]", True), ("sum(sides)", False)]
)
def test_samples_agree_only_if_they_do_on_other_arguments_too(box, model, other, is_applied):
    model.says(
        *(f"def area(sides):\n    return {code}" for code in ("sides[0] * sides[1]", other)), "pass"
    )
    source = GUESS.format(options='(model="ollama/small")').replace("[2, 3]", "[2, 2]")
    _, result = shown(run(box, source, REKNIT_MAX_ITER="2"))
    assert result == 8 if is_applied else "behave differently: step([" in result


def test_samples_that_differ_deep_in_a_slow_steps_result_do_not_agree(box, model):
    codes = ("[each * each for each in sides]", "[each * each % 1000 for each in sides]")
    model.says(*(f"def area(sides):\n    return {code}" for code in codes), "pass")
    source = GUESS.format(options='(model="ollama/small")').replace("[2, 3]", "[*range(120_000)]")
    source = source.replace("return area(", "lib.work_for(0.06)\n        return area(")
    assert "differently: this call gives" in shown(run(box, source, REKNIT_MAX_ITER="2"))[1]


def test_a_repair_that_changes_what_a_closure_captures_is_suggested(box):
    source = """
        def maker(factor):
            @reknit.heal
            def step(n):
                return n * factr
            return step
        show(maker(2), 4)
    """
    assert "suggested: not run to the end: only a new start" in shown(run(box, source))[0]


def test_a_suggestion_that_is_applied_reaches_the_running_process(box):
    source = (
        DRIFT.replace("(confirm=True)", "(confirm=lambda diff: False)")
        + """
    import subprocess
    subprocess.run(["reknit", "apply", "1"], capture_output=True, check=True)
    show(step, 4)
    """
    )
    note, result = shown(run(box, source))
    assert "not confirmed" in note and result == 8


def test_one_sample_is_enough_where_it_makes_a_failing_test_pass(box, model):
    model.says("def area(sides):\n    return sides[0] * sides[1]", "pass")
    box.write(
        "steps.py",
        'import reknit\n@reknit.heal(tests="python check.py")\ndef step(sides):\n    return area(sides)\n',
    )
    box.write("check.py", "import steps\nassert steps.step([3, 4]) == 12\n")
    assert shown(run(box, "import steps\nshow(steps.step, [2, 3])")) == [6]


def test_without_a_sandbox_a_repair_is_only_suggested(box):
    box.without_sandbox()
    (note,) = shown(run(box, DRIFT.replace("(confirm=True)", ""), REKNIT_SANDBOX="bubblewrap"))
    assert "suggested: not run" in note and "read_all" not in box.read("main.py")
