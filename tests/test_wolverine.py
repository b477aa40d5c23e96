"""The drop-in for Wolverine and wolverine-x, and the faults that were seen in them."""

import sys
from pathlib import Path

import pexpect
import pytest
from conftest import MENDED, TYPO
from hosts import AREA, SOURCE

from reknit import settings
from reknit.cli import wolverine_settings
from wolverine.command import split

WOLVERINE = str(Path(sys.executable).with_name("wolverine"))


@pytest.fixture
def wolverine(box):
    box.write("main.py", TYPO)
    return lambda *words, **options: box.execute([WOLVERINE, *words], **options)


@pytest.mark.parametrize("command", ["wolverine", "wlvr", "python -m wolverine"])
def test_each_command_repairs_and_leaves_no_backup(box, command):
    box.write("main.py", TYPO)
    box.write("random.py", "raise SystemExit('mistaken for the standard module')\n")
    result = box.shell(f"{command} main.py")
    assert (result.stdout, result.returncode, box.read("main.py")) == ("6\n", 0, MENDED)
    assert not (box.root / "main.py.bak").exists()


@pytest.mark.parametrize(
    ("line", "own", "arguments"),
    [
        ("a.py x --model m/n y", "--model=m/n", "x y"),
        ("--model=m/n --max_iter 2 a.py --max-iter=3", "--model=m/n --max-iter=2 --max-iter=3", ""),
        ("--confirm a.py --ci x", "--confirm=True --ci=True", "x"),
        (
            "a.py --confirm False --noci --revert=True",
            "--confirm=False --ci=False --revert=True",
            "",
        ),
        ("-v a.py --dry-run -h --no-ci --mode=x", "", "-v --dry-run -h --no-ci --mode=x"),
        ("--input rows.csv a.py -1", "", "--input rows.csv -1"),
        ("--rerun --timeout 5 a.py", "--rerun --timeout=5", ""),
        ("a.py x -- --ci -- --model", "", "x --ci -- --model"),
        ("--ci -- a.py --revert", "--ci=True", "--revert"),
    ],
)
def test_flags_go_anywhere_and_unknown_ones_to_the_script(line, own, arguments):
    assert split(line.split()) == (own.split(), "a.py", arguments.split())


def test_arguments_arrive_as_typed(box, wolverine):
    box.write("main.py", "import sys\nprint(sys.argv[1:])\n")
    words = ["1.10", "0x10", "[1,2]", "", "--verbose", "a b"]
    assert wolverine("main.py", *words, "--ci").stdout == f"{words}\n"


@pytest.mark.parametrize(
    "line",
    [
        "",
        "gone.py",
        "main.py --model",
        "main.py --max_iter=x",
        "main.py --confirm=maybe",
        "--dry-run --revert main.py",
    ],
)
def test_a_usage_error_is_2(wolverine, line):
    result = wolverine(*line.split())
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)


def test_help(wolverine):
    assert "--revert" in wolverine("--help").stdout


def test_where_settings_come_from(box, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(box.home))
    flags, root = {}, str(box.root)

    def load():
        return settings.load(flags, root, root, wolverine_settings.dialect(root)[0])

    assert (load().model, load().max_iter) == (("ollama/qwen2.5-coder:14b",), 10)
    layers = [
        lambda name: box.write(".env", f"DEFAULT_MODEL={name}\nWOLVERINE_MAX_ITER=4"),
        lambda name: monkeypatch.setenv("DEFAULT_MODEL", name),
        lambda name: box.write("wolverine.toml", f'\ufeff[wolverine]\r\nmodel = "{name}"\r\n'),
        lambda name: flags.update(model=name),
    ]
    for number, add in enumerate(layers):
        add(f"ollama/m{number}, gpt-4o")
        assert (load().model, load().max_iter) == ((f"ollama/m{number}", "gpt-4o"), 4)


@pytest.mark.parametrize("content", ["[wolverine", "wolverine = 1", "[wolverine]\nmax_iter = 'x'"])
def test_a_bad_file_is_warned_of_and_skipped(box, wolverine, content):
    box.write("wolverine.toml", content)
    box.write("main.py", MENDED)
    result = wolverine("main.py")
    assert (result.stdout, result.returncode) == ("6\n", 0)
    assert "wolverine.toml" in result.stderr and "skipped" in result.stderr


def test_a_variable_that_is_the_programs_own_does_not_stop_it(box, wolverine):
    box.write(".env", "DEFAULT_MODEL=mistral")
    box.write("main.py", MENDED)
    result = wolverine("main.py")
    assert (result.stdout, result.returncode) == ("6\n", 0)
    assert "DEFAULT_MODEL must be" in result.stderr and "skipped" in result.stderr


def test_a_file_of_no_known_language_is_not_taken_for_python(box, wolverine):
    box.write("tool", "console.log(6)\n")
    result = wolverine("tool")
    assert result.returncode == 2 and "#! line" in result.stderr


@pytest.mark.parametrize("variable", ["OLLAMA_API_BASE", "OLLAMA_BASE_URL"])
def test_the_default_model_at_an_address_from_dotenv(box, model, wolverine, variable):
    model.says(AREA, model="qwen2.5-coder:14b")
    box.write(".env", f"{variable}=http://{box.env['OLLAMA_HOST']}\n")
    box.write("main.py", SOURCE)
    assert wolverine("main.py", REKNIT_MODEL="", OLLAMA_HOST="").stdout == "6\n"


@pytest.mark.parametrize(
    ("file", "tries", "requests"),
    [("max_json_retry = 5", "2", 5), ("", "0", 1), ("max_iter = 6", "-1", 6)],
)
def test_replies_with_no_code_are_retried_as_often_as_set(
    box, model, wolverine, file, tries, requests
):
    model.says("")
    box.write("wolverine.toml", f"[wolverine]\n{file}")
    box.write("main.py", SOURCE)
    result = wolverine("main.py", VALIDATE_JSON_RETRY=tries)
    assert (len(model.requests), result.returncode) == (requests, 1)


def test_the_patch_of_the_last_round_is_run(box, model, wolverine):
    model.says(AREA)
    box.write("main.py", SOURCE)
    assert wolverine("main.py", "--max-iter", "1").stdout == "6\n"


@pytest.mark.parametrize(("answer", "after", "status"), [("y", MENDED, 0), ("n", TYPO, 1)])
def test_confirm_in_the_file_asks(box, wolverine, answer, after, status):
    box.write("wolverine.toml", "[wolverine]\nconfirm = true")
    terminal = pexpect.spawn(WOLVERINE, ["main.py"], cwd=box.root, env=box.env, timeout=120)
    terminal.expect_exact("[y/N]")
    terminal.sendline(answer)
    terminal.expect(pexpect.EOF)
    assert (terminal.wait(), box.read("main.py")) == (status, after)


def test_giving_up_is_never_0(box, wolverine):
    box.write("main.py", "raise SystemExit(7)")
    assert [wolverine("main.py", *flags).returncode for flags in ([], ["--ci"])] == [7, 1]


def test_input_is_kept_and_an_append_is_not_repeated(box, wolverine):
    adding = "import sys\ntotal = sum(map(int, sys.stdin))\nprint(totla)\n"
    box.write("main.py", adding)
    assert wolverine("main.py", stdin="1\n2\n3\n").stdout == "6\n"
    box.write("main.py", "open('ledger', 'a').write('x')\n" + TYPO)
    assert (wolverine("main.py").returncode, box.read("ledger")) == (3, "x")


def test_another_language_by_its_suffix_in_any_case(box, wolverine):
    box.write("MAIN.JS", "const total = 6;\nconsole.log(totla);\n")
    assert wolverine("MAIN.JS", "--ci").stdout == "6\n"


def test_a_missing_runtime_is_not_sent_to_the_model(box, model, wolverine):
    box.without_sandbox()
    box.write("main.rb", "puts 6\n")
    model.says("puts 6")
    result = wolverine("main.rb")
    assert "apt install ruby" in result.stderr
    assert (result.verdict, result.returncode, model.requests) == ("left", 127, [])


def test_revert_uses_the_journal_and_keeps_later_edits(box, wolverine):
    box.write("main.py.bak", "stale")
    wolverine("main.py")
    box.write("main.py", "# mine\n" + MENDED)
    assert wolverine("--revert", "main.py").returncode == 0
    assert (box.read("main.py"), box.read("main.py.bak")) == ("# mine\n" + TYPO, "stale")


def test_revert_reaches_the_scripts_modules_and_no_other_scripts(box, wolverine):
    box.write("pyproject.toml", "")
    for folder in "ab":
        box.write(f"{folder}/main.py", "import helper\n")
        box.write(f"{folder}/helper.py", TYPO)
        wolverine("main.py", cwd=box.root / folder)
    assert wolverine("main.py", "--revert", cwd=box.root / "a").returncode == 0
    assert (box.read("a/helper.py"), box.read("b/helper.py")) == (TYPO, MENDED)


def test_revert_restores_an_old_backup_and_journals_what_it_overwrites(box, wolverine):
    old = b"\xef\xbb\xbfprint('caf\xe9')\r\n"
    box.write("main.py.bak", old)
    assert "reknit undo 1" in wolverine("main.py", "--revert").stderr
    assert wolverine("main.py", "--revert").returncode == 0
    assert (box.root / "main.py").read_bytes() == old
    assert "restored from main.py.bak" in box.reknit("log").stdout
    box.reknit("undo")
    assert box.read("main.py") == TYPO


def test_revert_with_nothing_to_restore_is_1(box, wolverine):
    result = wolverine("main.py", "--revert")
    assert (result.returncode, box.read("main.py")) == (1, TYPO)
    assert "no backup main.py.bak" in result.stderr


def test_a_healthy_run_loads_no_model_and_no_journal(box, wolverine):
    box.write("main.py", MENDED)
    imports = wolverine("main.py", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "wolverine.command" in imports
    assert not any(name in imports for name in ("reknit.llm", "sqlite3", "dotenv", "dataclasses"))
