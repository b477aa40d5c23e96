"""The one loop: failure -> triage -> propose -> prove -> apply -> rerun."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from reknit.case import Budget, Case
from reknit.journal import Entry, Journal
from reknit.proof import latent
from reknit.proof.choose import choose, worth_trying
from reknit.proof.prove import Prover, is_entangled
from reknit.proposers import cheapest_first
from reknit.records.events import Event, Failed, Finished, Notice, Proposed, Tied, Tried, Working
from reknit.records.evidence import Failure
from reknit.records.job import ReknitError
from reknit.records.repair import NOT_RERUN, Attempt, Choice, Patch, Verdict
from reknit.sandbox import network
from reknit.seams import Face, Proposer, Subject
from reknit.secrets import Masker
from reknit.workspace import UNCHANGED, Unreadable

MAX_FAULTS = 12
MAX_RIVALS = 3


def heal(subject: Subject, failure: Failure, face: Face, journal: Journal) -> Finished:
    """Take a failure to its verdict. Every face calls this, and renders the events."""
    return _Loop(subject, failure, face, journal).run()


class _Loop:
    """It is also the Face of its parts: it masks what they say, and stops the clock to ask."""

    def __init__(self, subject: Subject, failure: Failure, face: Face, journal: Journal) -> None:
        self.subject, self.failure, self.face, self.journal = subject, failure, face, journal
        self.settings = subject.job.settings
        self.budget = Budget(self.settings.time_limit, self.settings.max_iter)
        self.masker = Masker()
        self.tried = 0
        self.first: int | None = None  # of the patches that this run has saved

    def emit(self, event: Event) -> None:
        self.face.emit(self.masker.mask_all(event))

    def ask(self, question: str) -> bool | None:
        with self.budget.paused():
            return None if self.settings.ci else self.face.ask(self.masker.mask(question))

    def run(self) -> Finished:
        case = self.case(self.failure)
        self.emit(Failed.of(self.failure))
        for note in self.settings.ignored:
            self.emit(Notice(note))
        try:
            if end := self.triage(case):
                return end
            if warning := network.warning(self.settings):
                self.emit(Notice(warning))
            known = self.subject.failure
            with self.budget.paused():
                obstacle = self.subject.reproduce(self.failure, self)
            if (closer := self.subject.failure) and closer is not known:  # the replay told more
                self.failure, case = closer, self.case(closer)
                if end := self.triage(case):
                    return end
            proposers = cheapest_first(self.subject, self, self.journal, not obstacle)
            choice = self.repair(case, Prover(self.subject, obstacle), proposers)
        except Unreadable as error:
            return self.finish("left", str(error), self.save("left"))
        except KeyboardInterrupt:
            return self.finish("unfixed", "interrupted; nothing was changed", self.save("unfixed"))
        if not choice:
            note = f"no repair found; {self.tried} tried"
            if obstacle:
                note += f"; not run: {obstacle}"
            return self.finish("unfixed", note, self.save("unfixed"))
        return self.settle(choice)

    def triage(self, case: Case) -> Finished | None:
        """The verdict, where there is nothing for Reknit to mend."""
        if advice := case.language.triage(case):
            if not case.failure.status:
                advice = f"the program carried on after a thread or task failed; {advice}"
            return self.finish("left", advice, self.save("left"))
        if not any(map(case.may_edit, case.sources)) and not case.failure.tests:
            note = "no source of the project's ran that Reknit may edit (see --editable)"
            return self.finish("unfixed", note, self.save("unfixed"))
        return None

    def case(self, failure: Failure, patch: Patch = UNCHANGED) -> Case:
        self.masker.learn(failure)
        subject = self.subject
        return Case(
            failure,
            patch,
            subject.workspace,
            subject.language,
            self.budget,
            self.masker,
            self.settings.bug,
        )

    def repair(self, case: Case, prover: Prover, proposers: Sequence[Proposer]) -> Choice | None:
        """Mend one fault after another. Doubt about any of them is doubt about the whole."""
        while choice := self.mend(case, prover, proposers):
            # Models are asked only where the rules leave doubt, so one that survives has decided.
            survivors = [each.patch for each in case.attempts if each.result != "rejected"]
            if self.settings.distrust and any(each.guessed for each in survivors):
                choice = replace(choice, doubt=choice.doubt or self.settings.distrust)
            trial = choice.best.trial
            if not trial or not trial.failure:
                return choice
            following = self.case(trial.failure, choice.best.patch)
            advice = following.language.triage(following)
            may_go_on = not advice and len(following.patch.changes) < MAX_FAULTS
            if may_go_on and (rest := self.repair(following, prover, proposers)):
                tie = rest if rest.rivals else choice
                return replace(tie, best=rest.best, doubt=rest.doubt or choice.doubt)
            if advice or not is_entangled(case, choice.best):
                return replace(
                    choice, doubt=f"partial: {choice.best.note}" + f"; {advice}" * bool(advice)
                )
            prover.rule_out(case, choice.best.patch)
            case.attempts.clear()
        return None

    def mend(self, case: Case, prover: Prover, proposers: Sequence[Proposer]) -> Choice | None:
        """Ask the proposers, cheapest first, until one patch is beyond doubt."""
        choice = None
        for proposer in proposers:
            for patches in proposer.propose(case):
                for patch in patches:
                    if not patch.guessed and not worth_trying(patch.support, case.attempts):
                        continue
                    if self.budget.seconds <= 0 and not patch.guessed:
                        # Rivals are left untried, so nothing is settled.
                        choice = choose(case.attempts, self.subject)
                        return choice and replace(choice, doubt="the time limit ended the search")
                    self.emit(Working("trying a repair in the sandbox"))
                    attempt = prover.prove(case, patch)
                    case.attempts.append(attempt)
                    self.tried += 1
                    self.emit(_tried(case, attempt))
                choice = choose(case.attempts, self.subject)
                if choice and (not choice.doubt or choice.best.result == "unproved"):
                    return choice
        return choice

    def settle(self, choice: Choice) -> Finished:
        """Apply and rerun, or keep the patch as a suggestion and say why."""
        best = choice.best
        number = self.propose(best)
        rivals = [self.propose(rival) for rival in choice.rivals[:MAX_RIVALS]]
        if rivals:
            self.emit(Tied((number, *rivals), choice.difference))
        doubt = best.note if best.result == "unproved" else choice.doubt
        if reason := doubt or self.withheld():
            others = "".join(f" or {rival}" for rival in rivals)
            message = f"{reason}; to take it: reknit apply {number}{others}"
            if self.journal.problem:  # the number would name some other repair
                message = f"{reason}; it is not saved: {self.journal.problem}"
            return self.finish("suggested", message, number, reason=reason, proved=not doubt)

        assert best.trial
        try:
            self.journal.apply(number, exactly=True)
        except ReknitError as error:
            return self.finish("suggested", str(error), number)
        self.journal.conclude(number, "repaired", "")
        with self.budget.paused():
            resumption = self.subject.resume(best.trial, self)
        if resumption.result != "failed":
            self.look_ahead(best)
        undo = f"to undo: reknit undo {number}"
        if resumption.result in ("finished", "verified"):
            verdict: Verdict = "verified" if resumption.result == "verified" else "repaired"
            return self.finish(verdict, f"{resumption.note}; {undo}", number, 0)
        if resumption.result == "held":
            return self.finish(
                "repaired", f"not rerun: {resumption.note}; {undo}", number, NOT_RERUN
            )
        self.journal.undo(number, "saved")
        return self.finish(
            "suggested", f"rolled back, as the rerun failed: {resumption.note}", number
        )

    def withheld(self) -> str | None:
        """Why a proved patch is not to be written, if it is not."""
        if self.settings.dry_run:
            return "proved, but this is a dry run"
        if self.settings.confirm and not self.ask("Apply this repair?"):
            return "proved, but not confirmed"
        return None

    def look_ahead(self, repair: Attempt) -> None:
        for failure, attempt in latent.suggestions(
            self.subject, self.case(self.failure, repair.patch)
        ):
            self.emit(Notice(f"not reached yet, and not changed: {failure.summary}"))
            number = attempt and self.propose(attempt, failure, repair.patch)
            if number and not self.journal.problem:
                self.emit(Notice(f"to take that too: reknit apply {number}"))

    def propose(
        self, attempt: Attempt, foreseen: Failure | None = None, base: Patch = UNCHANGED
    ) -> int:
        workspace, patch = self.subject.workspace, attempt.patch
        changes, diff, proof = self.masker.mask_all(
            (patch.changes[len(base.changes) :], workspace.diff(patch, base), attempt.note)
        )
        entry = replace(
            self.entry("suggested", foreseen or self.failure),
            changes=changes,
            diff=diff,
            proof=proof,
            beside=self.first,
        )
        recording = (None, b"") if foreseen else self.subject.recording(self.masker)
        number = self.journal.add(entry, workspace.contents(patch, base), recording)
        self.first = self.first or number
        self.emit(Proposed(number, diff, changes, proof))
        return number

    def save(self, verdict: Verdict) -> int:
        return self.journal.add(
            self.entry(verdict, self.failure), {}, self.subject.recording(self.masker)
        )

    def entry(self, verdict: Verdict, failure: Failure) -> Entry:
        what = (
            f"{failure.frame.place}: {failure.error.type}" if failure.frame else failure.error.type
        )
        return Entry(
            self.subject.workspace.project.root,
            self.masker.mask(shlex.join(self.subject.job.words)),
            what,
            verdict,
        )

    def finish(
        self,
        verdict: Verdict,
        message: str,
        number: int,
        status: int | None = None,
        reason: str = "",
        proved: bool = False,
    ) -> Finished:
        message = self.masker.mask(message)
        self.journal.conclude(number, verdict, message)
        status = self.failure.status if status is None else status
        budget = self.budget
        cost = None if budget.has_unknown_cost else budget.cost
        finished = Finished(
            verdict,
            status,
            message,
            number,
            round(budget.spent, 2),
            budget.tokens,
            cost,
            self.masker.mask(reason or message) if verdict == "suggested" else "",
            proved,
        )
        self.face.emit(finished)
        return finished


def _tried(case: Case, attempt: Attempt) -> Tried:
    patch, trial = attempt.patch, attempt.trial
    failure = Failed.of(trial.failure) if trial and trial.failure else None
    diff, tests = case.workspace.diff(patch, case.patch), trial.tests if trial else ()
    return Tried(patch.changes[-1], attempt.result, attempt.note, diff, tests, failure, patch.told)
