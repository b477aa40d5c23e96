"""A script that failed, as a Subject."""

import contextlib
import functools
import hashlib
import os
import shlex
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from reknit.languages import loading, report
from reknit.project import Project
from reknit.records.events import Rerunning, Working
from reknit.records.evidence import Failure, Footprint
from reknit.records.job import Ending, Job, Settings
from reknit.records.repair import Patch, Resumption, Trial
from reknit.running.stdin import MAX_RECORDED, Input
from reknit.running.stdout import would_differ
from reknit.seams import Face, Line, Witness
from reknit.seams.debugger import Hookup
from reknit.seams.sandbox import Enclosure, SandboxError
from reknit.secrets import Masker
from reknit.subjects import replays, surroundings, variants
from reknit.subjects.real_run import Outcome, Program
from reknit.subjects.stage import Stage
from reknit.workspace import UNCHANGED, Workspace

COLD_SECONDS = 120  # for the first trial, which may have to fill a build cache
VARIANT_SECONDS = 4  # one that is cut short shows no difference, so load must not cut it
# How many times the real run a trial may last. With a patch, it has further to go.
SLOWDOWN, PATCHED_SLOWDOWN = 3, 10


class Script:
    def __init__(self, program: Program, findings: report.Findings, ending: Ending) -> None:
        self.job = program.job
        self.language = loading.load(program.launcher.language, program.job, program.project)
        self.workspace = Workspace(program.project, self.language.encoding)
        self._program = program
        self._ending = ending
        self._stage = Stage(self.job, program.project, self._enclosure)
        self._replay = Trial(None, "")
        self._replayed = Footprint()
        self._has_unused_replay = False
        self._lacks_input = False
        self._is_steady: bool | None = None
        self._varied: dict[object, str | None] = {}
        self._last_findings: report.Findings = {}
        self._believe(findings)

    def _believe(self, findings: report.Findings) -> None:
        self._findings, self._footprint = findings, report.footprint(findings)
        self.failure = self._failure(findings, self._ending, self._footprint)

    @functools.cached_property
    def _witness(self) -> Witness:
        return self.language.witness(self.workspace)

    def _findings_of(self, outcome: Outcome) -> report.Findings:
        errors = self._program.stdout.errors.decode(errors="replace")
        return self._witness.findings(outcome.report, errors, outcome.ending, UNCHANGED)

    def _look_closer(self) -> None:
        """Replay before triage, for what was too dear to collect in the real run.

        The failure may yet be left, so this replay must have no effects.
        """
        real = self.failure
        if (
            not real
            or real.kind == "signal"
            or not real.runtime.executable
            or self._ending.seconds > surroundings.LONG_REPLAY_SECONDS
        ):
            return
        with self._stage.offline() as is_like_others, contextlib.suppress(SandboxError):
            self._replay_failure()
            self._has_unused_replay = is_like_others

    def _replay_failure(self) -> None:
        real, is_terse = self.failure, self._witness.is_terse
        self._replay, self._replayed = self._trial(UNCHANGED, (), COLD_SECONDS if is_terse else 10)
        again = None if self._replay.obstacle else self._replay.failure
        if is_terse and real and again and replays.tells_more(real, again):
            self._believe(self._last_findings)

    @classmethod
    def after(cls, program: Program, outcome: Outcome) -> "Script":
        program.stdout.complete()
        script = cls(program, {"ran": []}, outcome.ending)
        findings = script._findings_of(outcome)
        seen = findings.get("footprint", {})
        program.stdin.complete(seen.pop("typed", b""))
        if seen and not script._witness.is_terse:
            folders = (program.project.root, program.job.cwd)
            findings["changed"] = surroundings.changed_files(
                folders, outcome.started, seen["written"]
            )
        script._believe(findings)
        if script._witness.is_terse:
            script._look_closer()
        return script

    @classmethod
    def recorded(cls, description: Any, stdin: bytes, root: str, settings: Settings) -> "Script":
        """Take up a failure from what `recording` gave."""
        surroundings.require_unchanged(description["sources"])
        target, arguments, kind, cwd = description["job"]
        settings = settings._replace(
            python=settings.python or description["python"] or None,
            editable=(*settings.editable, *description["editable"]),
            timeout=settings.timeout or description["timeout"],
        )
        job = Job(target, tuple(arguments), kind, cwd, settings)
        program = Program(job, Project(root, settings.editable), description["seed"], stdin)
        script = cls(program, description["findings"], Ending(*description["ending"]))
        script._lacks_input = description["is_cut"]
        return script

    def close(self) -> None:
        self._stage.close()

    def recording(self, masker: Masker) -> tuple[object, bytes]:
        stdin = self._program.stdin.whole()
        if not self.failure or not self.failure.frame:
            return "it shows no place in the project's code", b""
        # A stream that is open but untouched may be no input at all. Only a rerun could tell.
        if stdin is None and (self._program.stdin.recorded or self._program.stdin.overflowed):
            return "not all of its input could be recorded", b""
        if stdin and self._footprint.asked_password and not self._program.stdin.is_terminal:
            return "its input may hold a password, which Reknit never records", b""
        if masker.mask(shlex.join(self.job.args)) != shlex.join(self.job.args):
            return "its arguments hold a secret, which Reknit does not record", b""
        description = {
            "job": self.job[:-1],
            "is_cut": stdin is None,
            "python": self._program.launcher.executable,
            "editable": self.job.settings.editable,
            "timeout": self.job.settings.timeout,
            "seed": self._program.launcher.seed,
            "ending": self._ending,
            "findings": masker.mask_findings(self._findings),
            "sources": surroundings.stamps(self.failure.runtime.loaded),
        }
        return description, stdin or b""

    def reproduce(self, failure: Failure, face: Face) -> str | None:
        if self._program.stdin.overflowed:
            return f"its input was over the {MAX_RECORDED >> 20} MB that Reknit records"
        if self._footprint.asked_password:
            return "it asks for a password, which Reknit never records"
        if too_long := surroundings.too_long(self._ending.seconds, face):
            return too_long
        if self._has_unused_replay:
            self._has_unused_replay = False
        else:
            face.emit(Working("replaying the failure in the sandbox"))
            try:
                self._replay_failure()
            except SandboxError as error:
                return str(error)
        again = self._replay.failure
        if self._witness.is_terse:  # the replay may have told more
            failure = self.failure or failure
        if again and replays.same(failure, again):
            return None
        if self._replay.obstacle:
            return self._replay.obstacle
        effects = (
            f" after the first run {self.effects()[0]}"
            if self.effects()
            else ", which hides home and the network"
        )
        return f"the failure does not repeat in the sandbox{effects}"

    def bench(self, base: Patch) -> None:
        return None

    def attempt(self, base: Patch, patch: Patch, watch: Collection[Line], seconds: float) -> Trial:
        try:
            trial = self._trial(patch, watch, seconds)[0]
            if nonsense := self._new_nonsense(trial):
                return replace(trial, objection=f"it prints `{min(nonsense)}`")
            if trial.failure or trial.output.startswith(self._replay.output):
                return trial
            if self._is_steady is None:  # output with the time in it differs by itself
                self._is_steady = self._trial(UNCHANGED, (), 10)[0].output == self._replay.output
            return replace(trial, diverges=self._is_steady)
        except SandboxError as error:
            return Trial(None, "", obstacle=str(error))

    def _new_nonsense(self, trial: Trial) -> set[str]:
        """Such as `NaN`, where neither the failed run nor its input had it."""
        pattern = self._witness.nonsense
        if not pattern or not self.failure:
            return set()
        known = [self._replay.output.decode(errors="replace"), *self.failure.inputs.values()]
        printed = pattern.findall(trial.output.decode(errors="replace"))
        return set(printed) - set(pattern.findall("\n".join(known)))

    def debug(self, patch: Patch, hookup: Hookup) -> None:
        enclosure, program = self._stage.enclosure, self._program
        with program.launcher.prepared(None, ()) as run, program.stdin.for_trial() as stdin:
            hookup.run(
                enclosure, run.command, self.workspace.encoded(patch), stdin, [run.descriptor]
            )

    def tell_apart(self, one: Patch, other: Patch) -> str | None:
        assert self.failure
        stdin = bytes(self._program.stdin.recorded)
        for number, variant in enumerate(variants.of(stdin, self.failure.inputs)):
            for patch in (one, other):
                if (patch.key, number) not in self._varied:
                    self._varied[patch.key, number] = self._behaviour_on(patch, variant)
            results = {self._varied[patch.key, number] for patch in (one, other)}
            if len(results) > 1 and None not in results:
                return variant.description
        return None

    def resume(self, trial: Trial, face: Face) -> Resumption:
        if self._lacks_input:
            return Resumption("held", "what was to come on its stdin was never recorded")
        sent = self._program.stdout.sent(self._replay.output)
        if sent is None or would_differ(sent, trial.output):
            return Resumption("held", "its output would not start with what is already sent")
        if (effects := self.effects()) and not self.job.settings.rerun:
            did = ", ".join(effects[:3]) + " and more" * (len(effects) > 3)
            if not face.ask(f"The failed run {did}. Run it again all the same?"):
                note = f"the failed run {did}, which a second might repeat (--rerun allows it)"
                return Resumption("held", note)
        face.emit(Rerunning())
        outcome = self._program.run(skipping=sent)
        if outcome.ending.signalled:
            return Resumption("held", "the rerun was interrupted")
        findings = self._witness.findings(outcome.report, "", outcome.ending, UNCHANGED)
        failure = self._failure(findings, outcome.ending, report.footprint(findings))
        if failure and not failure.error.is_a("BrokenPipeError"):
            return Resumption("failed", failure.summary)
        if failure or self._program.stdout.diverged:
            return Resumption("held", "the rerun's output did not follow on from what was sent")
        return Resumption("finished", "the run finished")

    def effects(self) -> list[str]:
        """What the real run did that a second might double."""
        # A file that the replay did not write has a new name each time, so a rerun adds another.
        novel = [path for path in self._footprint.written if path not in self._replayed.written]
        novel = [path for path in novel if os.path.isfile(path) and not path.endswith(".log")]
        effects = [*self._footprint.effects, *(f"wrote {path}" for path in novel)]
        # In the sandbox only the program can have changed them.
        effects += [f"changed {path} through native code" for path in self._replayed.touched]
        return [effect.replace(f" {self.job.cwd}{os.sep}", " ") for effect in effects]

    def _failure(
        self, findings: report.Findings, ending: Ending, seen: Footprint
    ) -> Failure | None:
        failure = report.failure(findings, ending, self._program.project, self.job.cwd)
        if not failure:
            return None
        read = filter(self._program.project.may_see, seen.read)
        inputs = surroundings.inputs(read, failure, self._program.stdin.recorded)
        return replace(failure, inputs=inputs, arguments=self.job.args)

    def _enclosure(self, also: Sequence[str]) -> Enclosure:
        assert self.failure
        launcher = self._program.launcher
        if not self._witness.is_terse or not self._program.project.seal:  # a seal names a Python
            launcher.executable = self.failure.runtime.executable or launcher.executable
        return surroundings.enclosure(
            self.job,
            self._program.project,
            launcher.environment,
            self.failure.runtime,
            self._footprint,
            also,
        )

    def _trial(
        self,
        patch: Patch,
        watch: Collection[Line],
        seconds: float,
        variant: variants.Variant | None = None,
    ) -> tuple[Trial, Footprint]:
        session = self._stage.session
        slowdown = PATCHED_SLOWDOWN if watch else SLOWDOWN
        limit = self.job.settings.timeout or max(seconds, slowdown * self._ending.seconds)
        files = {**self._witness.files(patch, watch), **(variant.files if variant else {})}
        stdin = Input(variant.stdin) if variant else self._program.stdin
        prepared = self._program.launcher.prepared(None, watch, self._findings.get("changed", ()))
        with prepared as run, stdin.for_trial() as descriptor:
            result = session.run(run.command, files, descriptor, [run.descriptor], limit)
            findings = self._witness.findings(run.report(), result.errors, result.ending, patch)
        self._last_findings = findings
        footprint = report.footprint(findings)
        failure = self._failure(findings, result.ending, footprint)
        if failure and self._stage.widen_for(failure.error):
            return self._trial(patch, watch, seconds, variant)

        obstacle = (
            replays.obstacle(failure.error, self._program, self._stage.also_shown)
            if failure
            else None
        )
        if result.exceeded:
            obstacle = f"the trial used {result.exceeded}"
        elif result.ending.timed_out and not self.job.settings.timeout:
            obstacle = f"the trial did not finish in {limit:.0f} s"
        elif self._program.stdin.overflowed:
            obstacle = f"its input is over the {MAX_RECORDED >> 20} MB that Reknit records"
        # Where no probe hears what a run writes, two patches that print alike may still differ.
        unheard = patch.key if self._witness.is_terse and self._footprint.effects else ()
        produced = (result.digest, footprint.products, unheard, replays.state(failure))
        behaviour = hashlib.sha256(repr(produced).encode()).hexdigest()
        is_silent = not (result.output.strip() or footprint.products)
        return Trial(
            failure, behaviour, result.output, is_silent, footprint.ran, obstacle=obstacle
        ), footprint

    def _behaviour_on(self, patch: Patch, variant: variants.Variant) -> str | None:
        trial, _ = self._trial(patch, (), VARIANT_SECONDS, variant)
        if trial.obstacle:
            return None
        return "fails" if trial.failure else trial.behaviour
