"""The loop in small, with no sandbox: one run of Node for a failure, and one for each trial."""

import os
import subprocess
from dataclasses import replace

from runtimes import IS_NEWEST, equip, lay, with_packages

from reknit import languages
from reknit.case import Budget, Case
from reknit.languages import loading, report
from reknit.project import Project
from reknit.proof.choose import MARGIN
from reknit.proposers.rules import Rules
from reknit.records.job import Ending, Job, Settings
from reknit.records.repair import SURE
from reknit.secrets import Masker
from reknit.subjects import surroundings
from reknit.workspace import UNCHANGED, Workspace

RUNTIME = {}


def files_of(case):
    """The first is the script. It is given `data.txt` as its argument."""
    files = {"main.js": case} if isinstance(case, str) else case
    return {name: text + "\n" for name, text in files.items()}


class Judge:
    def __init__(self, box, monkeypatch, files):
        lay(equip(box), files)
        if IS_NEWEST and "main.ts" in files:  # else Node would run it, and not tsx
            with_packages(box)
        monkeypatch.setenv("PATH", box.env["PATH"])
        monkeypatch.chdir(box.root)
        root, self.names, self.notes = str(box.root), list(files), []
        self.job = Job(self.names[0], ("data.txt",), "script", root, Settings())
        self.project = Project(root)
        self.launcher = languages.launcher(self.job, self.project, 1)
        self.language = loading.shared(self.launcher.language, self.job, self.project)
        dialect = self.language.dialect
        RUNTIME.update(RUNTIME or dialect.runtime)  # asked of Node only once
        dialect.runtime = RUNTIME
        self.workspace = Workspace(self.project, self.language.encoding)
        for name in self.names:
            self.workspace.text(os.path.join(root, name))
        self.findings = {}
        failure, _ = self.run(UNCHANGED)
        assert failure, "it does not fail"
        self.case = Case(failure, UNCHANGED, self.workspace, self.language, Budget(9, 1), Masker())

    def run(self, patch):
        for name in self.names:
            path = os.path.abspath(name)
            with open(path, "wb") as file:
                file.write(self.workspace.source(path).encoded(self.workspace.text(path, patch)))
        with self.launcher.prepared(None, () if patch is UNCHANGED else None) as run:
            done = subprocess.run(
                run.command,
                pass_fds=[run.descriptor],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=100,
            )
            ending = Ending(done.returncode, 0)
            witness = self.language.witness(self.workspace)
            self.findings = witness.findings(run.report(), done.stderr, ending, patch)
        failure = report.failure(self.findings, ending, self.project, self.job.cwd)
        if failure:
            inputs = surroundings.inputs(report.footprint(self.findings).read, failure, b"")
            failure = replace(failure, inputs=inputs, arguments=self.job.args)
        return failure, done.stdout

    def mended(self):
        """The files after the best patch, unless a rival of like support behaves differently."""
        case, passed = self.case, {}
        self.notes += [case.failure.summary, advice := self.language.triage(case)]
        for patch in next(Rules().propose(case)) if not advice else ():
            best = next(iter(passed.values()), patch)
            if best.support < SURE or best.support - patch.support >= MARGIN - 1e-9:
                break
            objection, output = self.language.masking(case, patch), ""
            if not objection:
                failure, output = self.run(patch)
                objection = (
                    failure.summary if failure else self.language.dialect.nonsense.search(output)
                )
            self.notes.append((patch.support, self.workspace.diff(patch), objection))
            if not objection:
                passed.setdefault(output, patch)
        if len(passed) != 1:
            return None
        (patch,) = passed.values()
        return {name: self.workspace.text(os.path.abspath(name), patch) for name in self.names}
