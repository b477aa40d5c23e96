"""`--patch`, `--report`, the GitHub Action, and shell completion."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import shop
import yaml
from conftest import MENDED, TYPO
from hypothesis import given, settings
from hypothesis import strategies as st

from reknit import diffs

ACTION = Path(__file__).parents[1] / "action.yml"


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_git_takes_the_patch(box, flags):
    name, broken = (
        'tools/caf\u00e9 "1".py',
        b"# coding: latin-1\r\ntotal = '\xe9'\r\nprint(len(totla))",
    )
    path = box.write(name, broken)
    box.shell("git init -q")
    box.reknit(*flags, "--patch", "../fix.patch", path.name, cwd=path.parent)
    path.write_bytes(broken)
    assert not box.shell("git apply fix.patch").returncode
    assert path.read_bytes() == broken.replace(b"totla", b"total")


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(
        st.lists(st.sampled_from([b"a\n", b"b\r\n", b"\n", b"\xff", b"--- \n"]), max_size=25),
        min_size=2,
        max_size=2,
        unique_by=b"".join,
    )
)
def test_git_takes_any_patch(tmp_path_factory, sides):
    path, (before, after) = tmp_path_factory.mktemp("git") / "a b", map(b"".join, sides)
    path.write_bytes(before)
    patch = diffs.for_git({str(path): (before, after)}, str(path.parent))
    subprocess.run(
        ["git", "apply", "--whitespace=nowarn"], input=patch, cwd=path.parent, check=True
    )
    assert path.read_bytes() == after


def test_an_old_patch_does_not_outlive_a_healthy_run(box):
    box.write("fix.patch", "old")
    box.heal(MENDED, flags=["--patch", "fix.patch", "--report", "report.md"])
    assert (box.read("fix.patch"), box.read("report.md").split("\n")[0]) == (
        "",
        "## Reknit: healthy",
    )


def test_a_file_option_that_is_taken_for_a_switch_costs_no_source(box):
    box.write("sales.csv", "")
    box.write("report.py", TYPO)
    done = box.reknit("--report", "report.py", "sales.csv")
    assert (done.returncode, box.read("report.py")) == (2, TYPO)


@pytest.mark.parametrize("flags", [["--patch", "-"], ["--patch", "out", "--report", "./out"]])
def test_each_export_needs_a_file_of_its_own(box, flags):
    done = box.heal(TYPO, flags=flags)
    assert done.returncode == 2 and "a file of their own" in done.stderr
    assert os.listdir(box.root) == ["main.py"]


def test_the_report_has_cause_diff_evidence_and_cost_and_no_markup_of_the_programs(box):
    box.heal(f"# ```\n{TYPO}", "<b>@all", flags=["--report", "report.md"])
    report = box.read("report.md")
    assert [line for line in report.splitlines() if line.startswith("### ")] == [
        "### Cause",
        "### Diff",
        "### Evidence",
        "### Cost",
    ]
    assert (
        "````diff\n" in report
        and "+print(total)" in report
        and "` reknit main.py '<b>@all' `" in report
    )


@pytest.mark.parametrize("source, status", [(shop.WRONG, 1), (shop.RIGHT, 0)], ids=["red", "green"])
def test_the_actions_script(box, source, status):
    step = next(
        each
        for each in yaml.safe_load(ACTION.read_text())["runs"]["steps"]
        if each.get("id") == "run"
    )
    box.write("app/shop.py", source)
    box.write("app/test_shop.py", shop.TESTS)
    (box.home / "reknit").symlink_to(sys.prefix)
    inputs = {
        "INPUT_TEST": f"{shop.PYTEST}\nprintf done\n",
        "INPUT_MODEL": "none",
        "INPUT_BUG": '"; touch run; $(touch run)',
        "INPUT_TIME_LIMIT": "",
    }
    files = {name: str(box.home / name) for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    assert inputs.keys() == step["env"].keys() and "${{" not in step["run"]
    done = box.shell(
        step["run"],
        cwd=box.root / "app",
        RUNNER_TEMP=str(box.home),
        GITHUB_WORKSPACE=str(box.root),
        **inputs,
        **files,
    )
    outputs = dict(
        line.split("=", 1) for line in Path(files["GITHUB_OUTPUT"]).read_text().splitlines()
    )
    assert (done.returncode, bool(outputs["patch"]), box.read("app/shop.py")) == (
        status,
        bool(status),
        source,
    )
    assert not (box.root / "app/run").exists()
    if status:
        assert "\n::error file=app/test_shop.py,line=4," in done.stdout
        assert "::warning file=app/shop.py,line=2," in done.stdout
        assert "sum(prices) + tip" in Path(files["GITHUB_STEP_SUMMARY"]).read_text()
        assert not box.execute(["git", "apply", outputs["patch"]], cwd=box.root / "app").returncode


def test_completion_in_bash(box):
    box.write("docs", "")
    offers = {
        "--dry": "--dry-run",
        "do": "doctor docs",
        "--sandbox la": "landlock",
        "--model none serve --po": "--port",
        "batch --te": "",
        "main.py --dry": "",
    }
    line = 'eval "$(reknit completion bash)"; while read -ra COMP_WORDS; do COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _reknit; echo ${COMPREPLY[@]}; done'
    typed = "".join(f"reknit {words}\n" for words in offers)
    assert box.shell(line, stdin=typed).stdout.splitlines() == list(offers.values())
