"""A failure in this very process, as a Subject: of a step, or of the program outside any."""

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from reknit.project import Project
from reknit.records.evidence import Failure
from reknit.records.job import Job, Settings
from reknit.records.repair import SURE, Comparison, Patch, Resumption, Trial
from reknit.seams import Face, Line
from reknit.seams.sandbox import SandboxError
from reknit.secrets import Masker
from reknit.subjects.script import Script
from reknit.subjects.step import (
    heard,
    instructions,
    pickling,
    replay,
    steering,
    swap,
    versions,
)
from reknit.subjects.step.call import Call
from reknit.subjects.step.language import Live
from reknit.workspace import UNCHANGED

if TYPE_CHECKING:
    from reknit.subjects.suite.subject import Suite

REPLAY_SECONDS = 10


class _Running:
    """What the two have in common: trials by a `Script`, under the guards of a live process."""

    def __init__(self, call: Call, script: Script, job: Job) -> None:
        assert script.failure
        self.job, self.workspace = job, script.workspace
        self.language = Live(call.named_by_data)
        self.failure: Failure = replace(script.failure, arguments=call.words or job.args)
        self._call, self._script = call, script
        self._cleanup = contextlib.ExitStack()
        self._cleanup.callback(script.close)

    def close(self) -> None:
        self._cleanup.close()

    def recording(self, masker: Masker) -> tuple[object, bytes]:
        return "it was inside a running program", b""

    def bench(self, base: Patch) -> None:
        return None

    def still_fails(self) -> bool:
        """For a call that began on older code. Its failure is then described by the new lines."""
        trial = self._trial(UNCHANGED, UNCHANGED, (), REPLAY_SECONDS)
        if trial.obstacle or not trial.failure or not trial.failure.frame:
            return False
        self.failure = trial.failure
        return trial.failure.error.type == type(self._call.error).__name__

    def attempt(self, base: Patch, patch: Patch, watch: Collection[Line], seconds: float) -> Trial:
        if reach := steering.reach(self.workspace, base, patch):
            return Trial(None, "", objection=reach)
        trial = self._trial(base, patch, watch, seconds)
        if trial.failure or trial.obstacle:
            return trial
        sources = self.failure.runtime.loaded
        try:
            word = steering.borrowed(self.workspace, patch, sources, self._call)
        except pickling.Uncopyable as error:  # another thread is changing an argument
            return replace(trial, obstacle=str(error))
        if word:
            return replace(trial, obstacle=f"only the step's arguments speak for {word!r}")
        if not self._gate:
            return trial
        try:
            objection = self._gate.refusal(patch)
            return replace(trial, objection=objection, mended=self._gate.failing_unpatched)
        except SandboxError as error:
            return replace(trial, obstacle=str(error))

    def _trial(self, base: Patch, patch: Patch, watch: Collection[Line], seconds: float) -> Trial:
        return self._script.attempt(base, patch, watch, seconds)

    @functools.cached_property
    def _gate(self) -> "Suite | None":
        if not self._call.options.tests:
            return None
        from reknit.subjects.suite.subject import Suite

        project = self.workspace.project
        folder = self.job.cwd if project.is_loose else project.root
        job = Job(self._call.options.tests, (), "test", folder, self.job.settings)
        suite = Suite.as_gate(job, project, replay.runtime(project))
        return self._cleanup.enter_context(contextlib.closing(suite))


class Uncaught(_Running):
    """Its trials run the whole program."""

    def __init__(self, call: Call, project: Project, settings: Settings) -> None:
        main = sys.modules["__main__"]
        words, folder = tuple(sys.argv[1:]), heard.STARTED_IN
        if spec := getattr(main, "__spec__", None):
            job = Job(spec.name, words, "module", folder, settings)
        else:
            # By now Python has taken `__file__` away.
            job = Job(
                getattr(main.__loader__, "path", sys.argv[0]), words, "script", folder, settings
            )
        super().__init__(call, replay.script_of(call, job, project), job)

    def reproduce(self, failure: Failure, face: Face) -> str | None:
        return self._script.reproduce(failure, face)

    def tell_apart(self, one: Patch, other: Patch) -> str | None:
        return self._script.tell_apart(one, other)

    def resume(self, trial: Trial, face: Face) -> Resumption:
        return Resumption("held", "only a step is retried, so this is for the next run")


class Step(_Running):
    """`retried` waits for the caller, since only its thread or task can make the call again."""

    def __init__(
        self, call: Call, project: Project, settings: Settings, retried: Callable[[], Resumption]
    ) -> None:
        self._replay = replay.Replay([call], project, settings)
        job = Job(f"{call.module}.{call.name}", (), "script", os.getcwd(), settings)
        super().__init__(call, self._replay.script, job)
        self._cleanup.callback(self._replay.close)
        self._retried = retried
        self._tried: list[tuple[Trial, Patch]] = []

    def reproduce(self, failure: Failure, face: Face) -> str | None:
        if self._call.has_worked and steering.may_be_the_data(failure):
            return "the step has worked on other arguments, so these may be at fault"
        try:
            self._replay.prepare(UNCHANGED)
        except pickling.Uncopyable as error:
            return str(error)
        obstacle = self._script.reproduce(failure, face)
        if obstacle and "does not repeat" in obstacle:
            taken = self._replay.snapshot
            trial, _ = self._replay.run(UNCHANGED, (), REPLAY_SECONDS)
            if not trial.obstacle and taken is not self._replay.snapshot:  # it had needed more
                return self._script.reproduce(failure, face)
            return trial.obstacle or obstacle
        return obstacle

    def attempt(self, base: Patch, patch: Patch, watch: Collection[Line], seconds: float) -> Trial:
        trial = super().attempt(base, patch, watch, seconds)
        self._tried.append((trial, patch))
        return trial

    def _trial(self, base: Patch, patch: Patch, watch: Collection[Line], seconds: float) -> Trial:
        trial, _ = self._replay.run(patch, watch, seconds)
        taken = {line for line in watch if instructions.is_json(line[0])}
        for path, (before, after) in self._texts(patch).items():
            if not instructions.is_json(path):
                change = swap.between(path, before, after)
                taken |= {(path, line) for line in change.lines}
                if trial.failure and not change.is_whole and patch.support >= SURE:
                    if trial.failure.error.message == self.failure.error.message:
                        return Trial(None, "", ran=None, obstacle="only a new start can take it")
        return trial if trial.ran is None else replace(trial, ran=trial.ran | taken)

    def tell_apart(self, one: Patch, other: Patch) -> str | None:
        first, second = (
            self._replay.run(patch, (), REPLAY_SECONDS, "vary")[1] for patch in (one, other)
        )
        if not first or not second:
            return "no other arguments could be made on which to compare them"
        rows = list(zip(first["calls"], first["results"], second["results"], strict=False))
        calls, *results = zip(*rows, strict=True)
        return Comparison(calls, (), ("",) * len(calls), tuple(results)).difference(0, 1)

    def resume(self, trial: Trial, face: Face) -> Resumption:
        texts = self._texts(next(patch for each, patch in self._tried if each is trial))
        spaces = self._replay.spaces
        self.close()
        try:
            versions.take(spaces, texts, self._call)
        except Exception as error:  # an import, which may do anything
            return Resumption("failed", f"{type(error).__name__}: {error}")
        resumption = self._retried()
        if resumption.result == "failed":
            versions.take(spaces, {path: (new, old) for path, (old, new) in texts.items()})
        elif resumption.result == "finished" and self._call.options.tests:
            return Resumption("verified", f"the tests pass, and {resumption.note}")
        return resumption

    def _texts(self, patch: Patch) -> swap.Texts:
        return {path: (self.workspace.text(path), text) for path, text in patch.texts.items()}
