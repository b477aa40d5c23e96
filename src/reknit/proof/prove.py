"""Put one patch through the guards, a trial and the static check."""

from dataclasses import replace

from reknit import diffs
from reknit.case import Case
from reknit.proof import describe
from reknit.proof.trim import trimmed
from reknit.records.evidence import Failure, shown
from reknit.records.repair import SURE, Attempt, Patch
from reknit.seams import CheckError, Line, Subject
from reknit.secrets import MASK
from reknit.workspace import UNCHANGED

PROOF = "the same run finishes in the sandbox, with no masking and no new static error"
TESTED = "the command passes from a cold start in the sandbox, and no test is lost or skipped"
GUESS_SECONDS = 3
# With less support than this, a new error where the patch is must be taken as the patch's own.
BEYOND_BLAME = 0.7
# The output before the failure is likely right, so short of certainty, changing it costs support.
CERTAIN, DIVERGENCE = 0.8, 0.3


class Prover:
    def __init__(self, subject: Subject, obstacle: str | None) -> None:
        self._subject = subject
        self._obstacle = obstacle
        self._known: dict[object, Attempt] = {}

    def prove(self, case: Case, patch: Patch) -> Attempt:
        attempt = self._judge(case, patch)
        if not patch.changes[-1].reason:  # a model's own, not a reading that it favours
            attempt = trimmed(case, attempt, lambda part: self._judge(case, part))
            change = replace(patch.changes[-1], reason=describe.reason(case, attempt.patch))
            attempt = replace(
                attempt, patch=replace(attempt.patch, changes=(*patch.changes[:-1], change))
            )
        if attempt.result in ("passed", "unproved"):
            try:
                seen = attempt.trial.ran if attempt.trial else frozenset()
                ran = _edited_lines(case, UNCHANGED, attempt.patch) if seen is None else seen
                errors = case.language.new_errors(case, attempt.patch, ran)
            except CheckError as error:
                return replace(attempt, result="unproved", note=f"not checked: {error}")
            if errors:
                return replace(attempt, result="rejected", note=f"a new static error: {errors[0]}")
        return attempt

    def rule_out(self, case: Case, patch: Patch) -> None:
        self._known[case.patch.key, patch.key] = Attempt(patch, "rejected", "it leads nowhere")

    def _judge(self, case: Case, patch: Patch) -> Attempt:
        key = (case.patch.key, patch.key)
        if key not in self._known:
            self._known[key] = self._try(case, patch)
        trial = self._known[key].trial
        if trial and trial.failure and not trial.mended:  # no test bears it out yet
            patch = replace(patch, support=patch.support - case.corroboration)
        if trial and trial.mended and not case.failure.tests:  # the tests of a step's gate
            patch = replace(patch, support=max(patch.support, SURE))
        if trial and trial.diverges and patch.support < CERTAIN:
            patch = replace(patch, support=patch.support - DIVERGENCE)
        return replace(self._known[key], patch=patch)

    def _try(self, case: Case, patch: Patch) -> Attempt:
        if objection := _objection(case, patch):
            return Attempt(patch, "rejected", objection)
        if self._obstacle:
            return Attempt(patch, "unproved", f"not run: {self._obstacle}")

        failing, edited = _failing_lines(case, patch), _edited_lines(case, case.patch, patch)
        # A line such as a declaration never runs, so the one after it stands in.
        nearby = edited | {(path, line + 1) for path, line in edited}
        seconds = case.budget.seconds / 3 if patch.support >= SURE else GUESS_SECONDS
        watched = failing | nearby | _edited_lines(case, UNCHANGED, patch)
        trial = self._subject.attempt(case.patch, patch, watched, seconds)
        if trial.objection:
            return Attempt(patch, "rejected", trial.objection, trial)
        # A file that did not compile had no line that ran, and now it has compiled.
        is_evident = trial.ran is None or case.failure.kind == "syntax"
        reached = is_evident or all(
            lines & (trial.ran or set()) for lines in (failing or edited, nearby)
        )
        if trial.obstacle:
            if reached and (patch.support >= SURE or "did not finish" not in trial.obstacle):
                return Attempt(patch, "unproved", f"not run to the end: {trial.obstacle}")
            return Attempt(patch, "rejected", trial.obstacle, trial)
        if (
            trial.failure
            and not trial.mended
            and (fault := _same_fault(case, patch, trial.failure, failing, edited))
        ):
            return Attempt(patch, "rejected", f"{fault}: {trial.failure.summary}", trial)
        if not reached:
            return Attempt(
                patch, "rejected", "the failing or the changed code no longer runs", trial
            )
        if trial.failure:
            return Attempt(patch, "advanced", f"it gets further, to {trial.failure.summary}", trial)
        if trial.is_silent and patch.support < BEYOND_BLAME and case.language.has_output(case):
            return Attempt(patch, "rejected", "the run finishes with no output at all", trial)
        proof = TESTED if trial.ran is None else PROOF + _not_run(case, patch, trial.ran)
        return Attempt(patch, "passed", proof, trial)


def _not_run(case: Case, patch: Patch, ran: frozenset[Line]) -> str:
    """Other uses of the same thing are mended with the one that failed, and may not have run."""
    edited = _edited_lines(case, UNCHANGED, patch)
    idle = [
        f"{shown(path)}:{line}"
        for path, line in sorted(edited - ran)
        if case.language.is_executable(case, path, patch.texts[path], line)
    ]
    return f"; no trial ran {', '.join(idle)}" if idle else ""


def _objection(case: Case, patch: Patch) -> str | None:
    changed = case.changed(patch)
    if not changed:
        return "it changes nothing"
    for path in changed:
        text = patch.texts[path]
        if not case.may_edit(path):
            return f"{shown(path)} is not the project's source to edit"
        if len(MASK.findall(text)) > len(MASK.findall(case.text(path))):
            return "it holds the mask of a secret"
        try:
            case.workspace.source(path).encoded(text)
        except UnicodeEncodeError:
            return "it has a character that the file's encoding lacks"
        # Where the file did not parse before, the trial tells whether an error is a later one.
        if case.failure.kind != "syntax" and (
            error := case.language.syntax_error(case, path, text)
        ):
            return f"it does not parse: {error}"
    how = case.language.masking(case, patch)
    return how and f"it hides the failure: {how}"


def _failing_lines(case: Case, patch: Patch) -> set[Line]:
    frame = case.failure.frame
    if not frame:
        return set()
    changes = case.workspace.hunks(frame.path, case.patch, patch)
    return {(frame.path, index + 1) for index in diffs.counterpart(changes, frame.line - 1)}


def _edited_lines(case: Case, before: Patch, after: Patch) -> set[Line]:
    return {
        (path, index + 1)
        for path in after.texts
        for hunk in case.workspace.hunks(path, before, after)
        for index in hunk.new or [hunk.new.start]
    }


def is_entangled(case: Case, attempt: Attempt) -> bool:
    """Whether the next failure is at the patch or the last failure, and so may be its doing."""
    frame = attempt.trial and attempt.trial.failure and attempt.trial.failure.frame
    lines = _failing_lines(case, attempt.patch) | _edited_lines(case, case.patch, attempt.patch)
    return bool(
        frame
        and not (attempt.trial and attempt.trial.mended)
        and (frame.path, frame.line) in lines
        and attempt.patch.support < 0.85
    )


def _same_fault(
    case: Case, patch: Patch, new: Failure, failing: set[Line], edited: set[Line]
) -> str | None:
    """Why a trial's failure is not a later fault of its own, if it is not."""
    old = case.failure
    if not new.frame or new.kind in ("signal", "timeout"):
        return "it ends badly"
    if old.tests and old.error.is_a("AssertionError", "Failed", "Finding"):
        return "no failing test passes"
    place = (new.frame.path, new.frame.line)
    if place in failing and (new.error.type, new.error.message) == (
        old.error.type,
        old.error.message,
    ):
        return "the error stays"
    if old.is_unparsed and old.frame:
        later = place[0] != old.frame.path or place[1] > max(line for _, line in edited)
        return "it still does not parse" if new.is_unparsed and not later else None
    if place in failing | edited and patch.support < BEYOND_BLAME:
        return "it fails there in a new way"
    return None
