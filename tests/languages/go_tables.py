"""Go's rules on the real compiler's and runtime's words, with no sandbox, which is far quicker."""

import os
import re
import subprocess
import textwrap
from dataclasses import replace

import pytest
from runtimes import equip, sides

from reknit.case import Budget, Case
from reknit.languages import loading, report
from reknit.project import Project
from reknit.proof.choose import MARGIN
from reknit.proposers.rules import Rules
from reknit.records.job import Ending, Job, Settings
from reknit.records.repair import SURE
from reknit.secrets import Masker
from reknit.workspace import UNCHANGED, Workspace

PACKAGES = "bufio encoding/json errors fmt log math os sort strconv strings sync time"


def program(code):
    """Statements go into `main`, but for those above a `---`. Each side has the imports it needs."""
    if code.startswith("package"):
        return code
    top, _, body = textwrap.dedent(code).strip("\n").rpartition("---\n")
    text = f"{top}func main() {{\n{textwrap.indent(body, '    ')}\n}}\n".replace("    ", "\t")
    imports = ""
    for path in PACKAGES.split():
        name = path.rpartition("/")[2]
        old, new = (f'\t"{path}"\n' * bool(re.search(rf"\b{name}\.", side)) for side in sides(text))
        imports += f"«{old}¦{new}»"
    return f"package main\n\nimport (\n{imports})\n\n{text}"


class Go:
    def __init__(self, box):
        self.box, self.path = box, str(box.root / "main.go")

    def case(self, source, data=None, words=()):
        """What fails. With `data`, which is its stdin, a program is run; else it is only compiled."""
        root = str(self.box.root)
        self.box.write("main.go", source.encode())
        command = ["go", "list", "-export"] if data is None else ["go", "run"]
        done = subprocess.run(
            [*command, "main.go", *words],
            input=data or "",
            cwd=root,
            capture_output=True,
            text=True,
        )
        errors = re.sub(r"exit status \d+\n\Z", "", done.stderr)
        ending, project = Ending(int(bool(errors)), 0), Project(root)
        job = Job("main.go", tuple(words), "script", root, Settings())
        language = loading.shared("go", job, project)
        workspace = Workspace(project, language.encoding)
        if not errors:
            return None
        findings = language.witness(workspace).findings(b"", errors, ending, UNCHANGED)
        failure = report.failure(findings, ending, project, root)
        failure = replace(failure, inputs={"stdin": data} if data else {}, arguments=tuple(words))
        return Case(failure, UNCHANGED, workspace, language, Budget(60, 1), Masker())

    def sure(self, case):
        """The patches that would be applied, if the trial let only them through."""
        patches = next(Rules().propose(case))
        patches = [each for each in patches if not case.language.masking(case, each)]
        best = max((each.support for each in patches), default=0)
        return [each for each in patches if best >= SURE and best - each.support < MARGIN - 1e-9]

    def mends(self, code, data=None):
        source, expected = sides(program(code))
        for _ in range(8):
            if not (case := self.case(source, data)):
                break
            assert not (advice := case.language.triage(case)), advice
            patches = self.sure(case)
            assert len(patches) == 1, (case.failure.summary, [each.changes for each in patches])
            source = patches[0].texts[self.path]
        assert source == expected, source
        assert not case, case.failure.summary

    def leaves(self, code, data=None):
        case = self.case(sides(program(code))[0], data)
        assert case.failure.frame
        assert not self.sure(case), case.failure.summary

    def advice(self, code, data=None, words=()):
        case = self.case(sides(program(code))[0], data, words)
        return case.language.triage(case)


@pytest.fixture
def go(box, monkeypatch, caplog):
    for name in [name for name in os.environ if name.startswith("GO")]:
        monkeypatch.delenv(name)
    for name, value in (equip(box).env | {"GOPROXY": "off"}).items():
        monkeypatch.setenv(name, value)
    yield Go(box)
    assert not caplog.get_records("call")  # no rule failed


def table(text):
    """Rows start with `# name`. What follows a `<<<` is the program's input."""
    rows = []
    for name, row in re.findall(r"(?ms)^# (.+?)\n(.*?)(?=^# |\Z)", text):
        code, is_run, data = row.rstrip("\n").partition("\n<<<")
        data = data.strip(" ").replace("\\n", "\n") if is_run else None
        rows.append(pytest.param(code, data, id=name))
    return pytest.mark.parametrize("code, data", rows)
