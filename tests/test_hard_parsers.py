"""Damaged and very long input to each parser gives an answer, and soon."""

import json
import os
import random
import re
import resource
import subprocess
import sys

import pytest
from forks import forked, status_of

from reknit import diffs
from reknit.batch import jobs
from reknit.case import Budget, Case
from reknit.languages import loading, report
from reknit.languages.bash import failures as bash
from reknit.languages.bash.steps import Steps
from reknit.languages.go import events
from reknit.languages.go import failures as go
from reknit.languages.javascript import failures as node
from reknit.languages.python.launcher import Launcher
from reknit.languages.ruby import failures as ruby
from reknit.llm import prompting
from reknit.project import Project
from reknit.records.evidence import Error, Failure, Frame, Runtime
from reknit.records.job import Ending, Job, Settings, UsageError
from reknit.records.repair import Patch, Unit
from reknit.secrets import Masker
from reknit.subjects.suite.results import Results
from reknit.workspace import Workspace

FAILED = Ending(1, 0.1, False)
NOISE = [
    *(bytes([each]) for each in b"\0\n\r\t\x0c\x1e\x1f\xff \"'\\#:,()[]{}<>`"),
    *(b"None", b"null", b"-1", b"1.5", b"[]", b"{}", b"''", b'""', b"9" * 5000, b"[" * 2000),
    *(b"\\ud800", b"\\u0000", b"\\x00", b"\xe2\x80\xa8", b"\xed\xa0\x80", b'"""', b"```"),
]


@pytest.fixture(params=[250, pytest.param(5000, marks=pytest.mark.full)])
def damaged(request, tmp_path, monkeypatch):
    """Seeded variants of a sample, with pieces cut, moved, doubled and swapped for noise."""
    monkeypatch.chdir(tmp_path)

    def variants(sample):
        chance, pieces = random.Random(10), re.findall(rb"(?s)'[^'\n]*'|\"[^\"\n]*\"|\w+|.", sample)
        for _ in range(request.param):
            mixed = list(pieces)
            for _ in range(chance.choice([1, 1, 2, 6])):
                at, other = (chance.randrange(len(mixed) + 1) for _ in range(2))
                put = chance.choice([[], [chance.choice(NOISE)], mixed[other : other + 1]])
                mixed[at : at + chance.choice([0, 1, 1, 1, 1, 8, 200])] = put
            yield b"".join(mixed)

    return variants


def text(data):
    return data.decode(errors="replace")


def probed(source, folder):
    (folder / "main.py").write_text(source)
    job = Job("main.py", (), "script", str(folder), Settings(python=sys.executable))
    launcher = Launcher("python", job, Project(str(folder)), 1)
    with launcher.prepared() as run:
        subprocess.run(run.command, cwd=folder, env=launcher.environment, pass_fds=[run.descriptor])
        return run.report()


def failure_in(data, folder):
    findings = report.parse(data)
    report.footprint(findings)
    return report.failure(findings, FAILED, Project(str(folder)), str(folder))


def test_a_scripts_report(damaged, tmp_path):
    source = "class A: pass\ntry: {}[1]\nexcept KeyError: A().size"
    sample = probed(source, tmp_path) + b"('ran', ('main.py', 1))\n"
    found = {failure_in(data, tmp_path).summary for data in damaged(sample)}
    assert {
        "SystemExit: 1",
        "main.py:3: AttributeError: 'A' object has no attribute 'size'",
    } <= found


@pytest.mark.parametrize(
    "source",
    [
        "import pathlib, types\nm = types.ModuleType('m', pathlib.Path()); m.__file__ = m.__doc__; m.x",
        "def f(): pass\nf.__doc__ = [1]; f(1)",
        "\nraise type('Odd', (Exception,), {'__module__': None})",
        "\nraise type('MyExceptionGroup', (Exception,), {})",
        "\nraise AttributeError('no', name=b'x')",
        "\nraise OSError(2, 'no', '\\0\\udc80')",
        "\nraise SyntaxError('no', (b'data', 'one', 1, ''))",
        "globals()[1] = {float('nan'): '\\ud800', 10**9999: ...}\nx",
        "x = []; x.append(x)\nx + 1",
        'import os; os.write(64, b\'[1, 2]\\n("error", 3)\\n("ran", 3)\\n\')\nx',
        "x = 1\n" + "x + " * 900 + "y",
    ],
    ids=range(11),
)
def test_odd_values_do_not_hide_the_failure(source, tmp_path):
    failure = failure_in(probed(source, tmp_path), tmp_path)
    assert (failure.kind, failure.frame.line) == ("crash", 2)


def judged(results, folder):
    project = Project(str(folder))
    results.test_files(project)
    results.shortfall(Results(FAILED))
    return results.failure(project, str(folder), []).summary


def test_a_test_runs_report(damaged, tmp_path):
    error = {"type": "E", "message": "", "frames": [{"path": "a.py", "line": 1, "function": "f"}]}
    entries = [("started", ""), ("test", ("t", "failed", 0.5)), ("uncollected", "u")]
    entries += [("runtime", {"loaded": ["a.py"]}), ("error", ("t", error, ["1", "2"]))]
    sample = "\n".join(map(ascii, [*entries, ("supporting", ["a.py"]), ("ended", None)])).encode()
    found = {judged(Results.of(report.entries(data), FAILED), tmp_path) for data in damaged(sample)}
    assert "E (failing: t, u)" in found


JUNIT = b"""<?xml version="1.0" encoding="utf-8"?><!DOCTYPE s [<!ENTITY e "x">]><testsuite>
<testcase classname="c" name="a"><failure>&e;</failure></testcase><testcase name="b"/></testsuite>"""
OUTPUT = b"\x1b[1ma.py:1:2: error: wrong\nE1 unused\n --> a.py:3:4\na.py:5: note: see\n"


def test_junit_and_a_checkers_output(damaged, tmp_path):
    (tmp_path / "a.py").write_text("a\n")
    found = set()
    samples = [JUNIT.replace(b"utf-8", name) for name in (b"none", b"shift_jis")]
    for document, output in zip([*samples, *damaged(JUNIT)], damaged(OUTPUT), strict=False):
        results = Results(FAILED)
        results.read_junit(document)
        results.read_output(text(output), str(tmp_path))
        assert judged(results, tmp_path)
        found.update(results.failing)
    assert {"c.a", "a.py: error: wrong"} < found


REPLIES = {
    "python": ("a.py", "import os\ndef f(a):\n    # why\n    if a:\n        return g('x', [a])\n"),
    "javascript": ("a.js", "function f(a) {\n  // why\n  return g('x', `${a}`);\n}\n"),
    "ruby": ("a.rb", "def f(a)\n  # why\n  g('x', [a])\nend\n"),
    "go": ("a.go", 'func f(a int) int {\n\t// why\n\treturn g("x", a)\n}\n'),
    "bash": ("a.sh", "f() {\n  # why\n  g 'x' \"$1\"\n}\n"),
}


@pytest.mark.parametrize("name", REPLIES)
def test_a_models_reply_changes_only_its_unit(damaged, tmp_path, name):
    path, code = str(tmp_path / REPLIES[name][0]), REPLIES[name][1]
    tail = "\n# the end\n" if "#" in code else "\n// the end\n"
    with open(path, "w") as file:
        file.write(code + tail)
    project = Project(str(tmp_path))
    language = loading.load(name, Job(path, (), "script", str(tmp_path), Settings()), project)
    error = Error("NameError", "", frames=(Frame(path, 3, "f", own=True),))
    first, last = 1 + (name == "python"), code.count("\n")
    units = [Unit(path, first, last), Unit(path, last, last), Unit(path, first, first)]
    reply = f"<think>so</think>Fixed:\n```{name}\n{code.replace('g', 'h')}```\n".encode()
    found = set()
    for number, data in enumerate(damaged(reply)):
        failure = Failure("crash" if number % 4 else "syntax", 1, error, Runtime(version=(3, 9)))
        workspace = Workspace(project, language.encoding)
        case = Case(failure, Patch(), workspace, language, Budget(1, 1), Masker())
        prompting.line_in(text(data))
        if block := prompting.code_in(text(data)):
            found.add(language.merge(case, units[number % 3], block))
    assert all(each.endswith(tail) for each in found)
    assert code.replace("g", "h") + tail in found


def test_a_file_of_jobs(damaged, tmp_path):
    sample = (
        b'{"id": 1, "run": "a.py \'b c\'", "cwd": "~", "stdin": "x"}\n{"test": "t"}\n{"run": ["a"]}'
    )
    refusals = 0
    for data in damaged(sample):
        (tmp_path / "jobs").write_bytes(data)
        try:
            for order in jobs.read("jobs", {}):
                assert b"\0" not in os.fsencode("".join([*order.words, order.test, order.cwd]))
        except UsageError as error:
            refusals += 1
            assert "jobs" in str(error)
    assert refusals


def go_events(data):
    with open("1.events", "wb") as file:
        file.write(b".\n" + data)
    return list(events.entries(".", text(data), ".", lambda cwd, package: None))


def bash_script(data):
    steps = Steps(data, Job("a.sh", (), "script", ".", Settings()))
    return bash.of_script(steps, text(data), FAILED), steps.lines, bash.of_tests(text(data))


PANIC = "panic: runtime error: no\n\ngoroutine 1 [running]:\nmain.f(0x1)\n\t/a.go:3 +0x1\n\n"
EVENT = {"Action": "fail", "Package": "p", "Test": "T", "Output": PANIC, "Elapsed": 1}
TRACEBACKS = {
    "node": (
        lambda data: (node.not_loaded(text(data)), node.PLACE.findall(text(data))),
        "file:///a.js:3\nf(\n^\n\nSyntaxError: no\n    at f (/a.js:1:2)\na.ts(1,2): error TS1: no\n",
    ),
    "ruby": (
        lambda data: (
            ruby.classified({"type": "SyntaxError", "message": ""}, text(data)),
            ruby.PLACE.findall(text(data)),
        ),
        "ruby: a.rb:3: syntax error\n  f(\n   ^~ expected\na.rb:1:in `f'\n",
    ),
    "go": (
        lambda data: (
            go.of_build(text(data), "."),
            go.of_panic(text(data)),
            go.PLACE.findall(text(data)),
        ),
        "# p\n./a.go:1:2: undefined: x\n\tmore\n" + PANIC,
    ),
    "go test": (go_events, json.dumps(EVENT) + "\n"),
    "bash": (
        bash_script,
        "step\0001 0\0f\0003\0a.sh\x1fa.sh\0007\0f\0\x1e\nnot ok 1 t\na.sh: line 3: x: unbound variable\n",
    ),
}


@pytest.mark.parametrize("name", TRACEBACKS)
def test_what_other_runtimes_say(damaged, tmp_path, name):
    read, sample = TRACEBACKS[name]
    (tmp_path / "a.sh").write_text("f\n")
    whole = read(sample.encode())
    assert whole[0] and whole[0] in [read(data)[0] for data in damaged(sample.encode())]


LONG = {
    **TRACEBACKS,
    "output": (lambda data: Results(FAILED).read_output(text(data), "."), text(OUTPUT)),
    "reply": (lambda data: prompting.code_in(text(data)), "<think>a```py\nb ```\n"),
    "secrets": (lambda data: Masker().mask(text(data)), "get('token', --api-key ://a:b eyJa."),
    "report": (report.parse, "('ran', ('a', 1))\n"),
}


@pytest.mark.parametrize("name", LONG)
def test_long_input_takes_no_quadratic_time(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.py").touch()
    read, sample = LONG[name]
    lines = sample.splitlines()
    runs = [("", each) for each in (*". \na/", *lines, *(f"{line}\n" for line in lines)) if each]

    def read_all():
        for start, repeated in [*runs, (lines[0] + "\n", "\n"), (lines[0], "a")]:
            print(repr((start, repeated)), flush=True)
            read((start + repeated * (100_000 // len(repeated))).encode())

    assert status_of(forked(read_all, seconds=12)) == 0


def test_two_far_edits_in_half_a_million_lines():
    def compare():
        resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
        old = list(range(500_000))
        found = diffs.hunks(old, [-1, *old[:-1], -2])
        assert [(len(each.old), len(each.new)) for each in found] == [(0, 1), (1, 1)]

    assert status_of(forked(compare, seconds=20)) == 0
