"""The promises, over all six languages."""

import os
from typing import NamedTuple

import pytest
from runtimes import IS_NEWEST, equip, lay, sides


class Language(NamedTuple):
    name: str
    launcher: str
    frame: str  # a whole program, round `BODY`
    say: str  # prints `WHAT`
    slip: str  # prints 6, once its misspelt `total` is mended
    echo: str  # prints its first argument and a line of stdin
    exit: str  # with status 3
    reject: str
    append: str  # to out.txt
    missing_file: str
    masked: str  # the slip, hidden

    def program(self, *statements):
        return self.frame.replace("BODY", "\n".join(statements))


JS = Language(
    "main.js",
    "node",
    "const fs = require('fs');\nconst total = 6;\nBODY\n",
    "console.log('WHAT');",
    "console.log(«totla¦total»);",
    "console.log(process.argv[2], fs.readFileSync(0, 'utf8').trim(), process.execArgv.join().includes('reknit'));",
    "process.exit(3);",
    "throw new Error('no such plan');",
    "fs.appendFileSync('out.txt', 'x');",
    "fs.readFileSync('absent.txt');",
    "try { console.log(totla); } catch { console.log(); }",
)
LANGUAGES = {
    "python": Language(
        "main.py",
        "python",
        "import sys\ntotal, count = 6, 2\nprint(end='' * count * total)\nBODY\n",
        "print('WHAT')",
        "print(«totla¦total»)",
        "print(sys.argv[1], input())",
        "sys.exit(3)",
        "raise ValueError('no such plan')",
        "print(end='x', file=open('out.txt', 'a'), flush=True)",
        "open('absent.txt')",
        "try:\n    print(totla)\nexcept NameError:\n    print()",
    ),
    "javascript": JS,
    "typescript": JS._replace(
        name="main.ts",
        launcher="node" if IS_NEWEST else "tsx",
        frame=JS.frame.replace("total", "total: number"),
    ),
    "bash": Language(
        "main.sh",
        "bash",
        "set -eu\ntotal=6\nBODY\n",
        "echo WHAT",
        'echo "$«totla¦total»"',
        'read -r line; echo "$1 $line $- ${BASH_ENV-}"',
        "exit 3",
        "echo 'no such plan' >&2; exit 1",
        "printf x >> out.txt",
        "read -r line < absent.txt",
        '(echo "$totla") || true',
    ),
    "ruby": Language(
        "main.rb",
        "ruby",
        "total = 6\nBODY\n",
        "puts 'WHAT'",
        "puts «totla¦total»",
        'puts "#{ARGV[0]} #{$stdin.gets} #{$0}"',
        "exit 3",
        "raise ArgumentError, 'no such plan'",
        "File.write('out.txt', 'x', mode: 'a')",
        "File.read('absent.txt')",
        "puts totla rescue nil",
    ),
    "go": Language(
        "main.go",
        "go run",
        'package main\n\nimport (\n\t"fmt"\n\t"os"\n)\n\nvar total, seen, out = 6, map[string]int(nil), os.Stdout\n\nfunc main() {\nfmt.Fprint(out, "")\nBODY\n}\n',
        'fmt.Println("WHAT")',
        "fmt.Println(«totla¦total»)",
        "var line string\nfmt.Scan(&line)\nfmt.Println(os.Args[1], line)",
        "os.Exit(3)",
        'panic("no such plan")',
        'file, _ := os.OpenFile("out.txt", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)\nfile.WriteString("x")',
        'if _, err := os.Open("absent.txt"); err != nil {\npanic(err)\n}',
        "defer func() { recover() }()\nfmt.Println(total)",
    ),
}


@pytest.fixture(params=LANGUAGES)
def language(request, box):
    equip(box)
    return LANGUAGES[request.param]


def run(box, language, *statements, words=(), flags=(), **options):
    lay(box, {language.name: language.program(*statements)})
    return box.reknit(*flags, language.name, *words, **options)


def late_slip(language):
    """A slip in Go stops the build, so to fail after it has done something it needs a panic."""
    if language.name != "main.go":
        return language.slip
    return "sizes := []int{total}\nfor i := 0; i «<=¦<» len(sizes); i++ {\nfmt.Println(sizes[i])\n}"


def test_a_healthy_run_is_a_plain_run(box, language):
    result = run(box, language, language.echo, words=["1.10 --x"], stdin="typed\n")
    plain = box.shell(f"{language.launcher} {language.name} '1.10 --x'", stdin="typed\n")
    assert "1.10 --x typed" in result.stdout
    assert (result.stdout, result.stderr, result.returncode) == (plain.stdout, "", 0)
    assert os.listdir(box.root) == [language.name]


def test_a_repair_is_written_with_the_files_own_bytes_and_undone(box, language):
    ending = "\n" if language.name == "main.sh" else "\r\n"
    before, after = (
        side.replace("\n", ending).encode() for side in sides(language.program(language.slip))
    )
    path = box.write(language.name, before)
    result = box.reknit(language.name)
    assert (result.verdict, result.returncode, result.stdout) == ("repaired", 0, "6\n"), (
        result.stderr
    )
    assert path.read_bytes() == after
    box.reknit("undo")
    assert path.read_bytes() == before


def test_a_chosen_exit_is_left_with_its_true_status(box, language):
    result = run(box, language, language.exit)
    assert (result.verdict, result.returncode) == ("left", 3)


@pytest.mark.parametrize(
    "cause, said", [("reject", "no such plan"), ("missing_file", "absent.txt")]
)
def test_what_is_no_bug_is_left(box, language, cause, said):
    result = run(box, language, getattr(language, cause))
    assert result.verdict == "left" and result.returncode and said in result.stderr


def test_masking_is_refused(box, language, model):
    source, masked = (
        language.program(body).replace("totla", "nowhere").replace("-eu", "-eu; f() { nowhere=1; }")
        for body in (sides(language.slip)[0], language.masked)
    )
    model.says(masked)
    box.write(language.name, source)
    result = box.reknit("--json", "--max-iter", "1", language.name)
    assert result.returncode and "it hides the failure" in result.stderr
    assert box.read(language.name) == source


def test_an_effect_is_not_repeated_and_no_trial_has_one(box, language):
    result = run(box, language, language.append, late_slip(language))
    assert (result.verdict, result.returncode) == ("repaired", 3), result.stderr
    assert box.read("out.txt") == "x"


def test_output_is_sent_once(box, language):
    result = run(box, language, language.say, late_slip(language))
    assert (result.stdout, result.returncode) == ("WHAT\n6\n", 0), result.stderr


def test_with_no_sandbox_there_is_still_a_suggestion(box, language):
    path = box.env["PATH"]
    box.without_sandbox()
    box.env["PATH"] += os.pathsep + path
    (box.home / "bin/bwrap").symlink_to("/bin/false")
    result = run(box, language, language.slip)
    assert result.verdict == "suggested" and "not run" in result.last_line
    assert "totla" in box.read(language.name)


def test_the_last_failure_can_be_taken_up(box, language):
    assert run(box, language, language.slip, flags=["--dry-run"]).verdict == "suggested"
    assert box.reknit("fix", "--last").verdict == "repaired"


@pytest.mark.parametrize(
    "name, step", [("a.js", "nodejs"), ("a.rb", "install ruby"), ("a.go", "go.dev")]
)
def test_a_missing_runtime_is_left_with_the_way_to_install_it(box, name, step):
    box.write(name, "")
    result = box.reknit(name, PATH=str(box.home))
    assert (result.verdict, result.returncode) == ("left", 127) and step in result.last_line


@pytest.mark.parametrize("name", ["javascript", "bash", "ruby"])
def test_a_script_with_no_suffix_is_known_by_its_first_line(box, name):
    language = LANGUAGES[name]
    lay(
        equip(box),
        {"tool": f"#!/usr/bin/env {language.launcher}\n{language.program(language.slip)}"},
    )
    assert box.reknit("tool").stdout == "6\n"


def test_a_script_of_another_language_is_refused_by_name(box):
    box.write("tool", "#!/usr/bin/perl\nprint 1;\n")
    result = box.reknit("tool")
    assert result.returncode == 2 and "perl" in result.stderr


def test_a_shell_script_that_removes_files_never_does_so_in_a_trial(box):
    box.write("old.txt", "kept\n")
    lay(equip(box), {"main.sh": 'set -eu\nstale=old.txt\necho "$«stael¦stale»"\nrm "$stale"\n'})
    result = box.reknit("main.sh")
    assert (result.verdict, result.returncode) == (
        "repaired",
        3,
    ) and "may have run rm" in result.last_line
    assert box.read("old.txt") == "kept\n"


def test_rivals_that_differ_only_in_a_file_that_they_write_are_suggested(box):
    source = 'set -u\nrate=1\nrats=2\necho "$rat" > out.txt\necho done\n'
    lay(equip(box), {"main.sh": source})
    assert box.reknit("main.sh").verdict == "suggested"
