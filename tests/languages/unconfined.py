"""Triage, rules and proof on a real runtime, with no sandbox: quick, for programs with no effects."""

import subprocess
from dataclasses import replace

from runtimes import sides

from reknit import languages
from reknit.case import Budget, Case
from reknit.languages import loading, report
from reknit.project import Project
from reknit.proof.choose import choose, worth_trying
from reknit.proof.prove import Prover
from reknit.proposers.rules import Rules
from reknit.records.job import Ending, Job, Settings
from reknit.records.repair import Patch, Trial
from reknit.secrets import Masker
from reknit.subjects import surroundings
from reknit.workspace import UNCHANGED, Workspace

RUNTIMES = {}


class Program:
    """The first file is the script, and `words` are its arguments."""

    def __init__(self, folder, files, words=()):
        self.folder, self.files, self.name = folder, files, next(iter(files))
        for name, marked in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(sides(marked)[0])
        self.job = Job(self.name, tuple(words), "script", str(folder), Settings())
        self.project = Project(str(folder))
        self.launcher = languages.launcher(self.job, self.project, 1)
        self.language = loading.load(self.launcher.language, self.job, self.project)
        dialect = self.language.dialect
        dialect.runtime = RUNTIMES.get(dialect.name) or RUNTIMES.setdefault(
            dialect.name, dialect.runtime
        )
        dialect.findings = lambda paths, confine: []
        self.workspace = Workspace(self.project, self.language.encoding)
        self.witness = self.language.witness(self.workspace)

    def attempt(self, base, patch, watch, seconds):
        shown = self.witness.files(patch, watch)
        self._write(shown)
        with self.launcher.prepared(None, watch) as run:
            done = subprocess.run(
                run.command,
                cwd=self.folder,
                input=b"",
                capture_output=True,
                pass_fds=[run.descriptor],
                timeout=120,
            )
            probed = run.report()
        self._write({path: self.workspace.source(path).data for path in shown})
        ending = Ending(done.returncode, 0)
        findings = self.witness.findings(probed, done.stderr.decode(), ending, patch)
        failure = report.failure(findings, ending, self.project, self.job.cwd)
        self.footprint = report.footprint(findings)
        if failure:
            inputs = surroundings.inputs(self.footprint.read, failure, b"")
            failure = replace(failure, inputs=inputs, arguments=self.job.args)
        behaviour = repr((done.stdout, failure and failure.summary))
        return Trial(failure, behaviour, done.stdout, ran=self.footprint.ran)

    def _write(self, files):
        for path, data in files.items():
            (self.folder / path).write_bytes(data)

    def tell_apart(self, one, other):
        return None

    def case(self, failure, patch):
        return Case(failure, patch, self.workspace, self.language, Budget(600, 1), Masker())

    def heal(self):
        """The patch that would be applied, or else the words of the verdict."""
        patch, failure = UNCHANGED, self.attempt(UNCHANGED, UNCHANGED, (), 0).failure
        assert failure, "the program does not fail"
        while failure:
            case = self.case(failure, patch)
            if advice := self.language.triage(case):
                return f"left: {advice}"
            for each in next(Rules().propose(case)):
                if worth_trying(each.support, case.attempts):
                    case.attempts.append(Prover(self, None).prove(case, each))
            choice = choose(case.attempts, self)
            if not choice or choice.doubt or len(patch.changes) > 8:
                notes = [(each.patch.changes[-1].reason, each.note) for each in case.attempts]
                return f"not repaired: {failure.summary}: {notes}"
            patch, failure = choice.best.patch, choice.best.trial.failure
        return patch


def objection(folder, name, before, after):
    """What the guards say to a model's patch."""
    program = Program(folder, {name: before})
    failure = program.attempt(UNCHANGED, UNCHANGED, (), 0).failure
    case = program.case(failure, UNCHANGED)
    return program.language.masking(case, Patch({str(folder / name): after}))


def effects(folder, name, source):
    dialect = Program(folder, {name: source}).language.dialect
    return list(dialect.effects(dialect.tree(str(folder / name), source), []))


def laid(name, case):
    """A case is a source; or that, its data by file name, and its arguments."""
    source, data, *words = (case, {}) if isinstance(case, str) else case
    return {name: source + "\n", **data}, words


def assert_mends(folder, name, case):
    files, words = laid(name, case)
    patch = Program(folder, files, words).heal()
    assert not isinstance(patch, str), patch
    assert patch.texts == {
        str(folder / name): sides(text)[1] for name, text in files.items() if "«" in text
    }


def verdict(folder, name, case):
    result = Program(folder, *laid(name, case)).heal()
    assert isinstance(result, str), result.texts
    return result
