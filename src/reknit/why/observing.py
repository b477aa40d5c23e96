"""What the run and the source show of a failure's cause. No model has a part in this."""

from collections.abc import Collection, Iterator

from reknit.case import Budget, Case
from reknit.languages.python import causes
from reknit.proposers.rules import Rules
from reknit.proposers.search import Search
from reknit.records.events import Explained, Failed, Spot
from reknit.records.evidence import Failure, shown
from reknit.records.repair import SURE, Patch
from reknit.seams import Face, Line, Subject
from reknit.secrets import Masker
from reknit.workspace import UNCHANGED, Unreadable

MAX_CAUSES = 3
MAX_CODE = 160
SEARCH_SECONDS, REPLAY_SECONDS = 8, 10

Blamed = Iterator[tuple[Line, str]]


def case_of(subject: Subject, failure: Failure, masker: Masker) -> Case:
    masker.learn(failure)
    settings = subject.job.settings
    budget = Budget(SEARCH_SECONDS, 0)
    return Case(
        failure, UNCHANGED, subject.workspace, subject.language, budget, masker, settings.bug
    )


def tell(subject: Subject, case: Case, face: Face) -> Explained:
    face.emit(case.masker.mask_all(Failed.of(case.failure)))
    try:
        explained = _explained(subject, case, face)
    except Unreadable as error:
        explained = Explained({}, (), (), str(error))
    explained = case.masker.mask_all(explained)
    face.emit(explained)
    return explained


def _explained(subject: Subject, case: Case, face: Face) -> Explained:
    failure, frame = case.failure, case.failure.frame
    advice = case.language.triage(case) or ""
    if not frame:
        return Explained({}, (), (), advice)
    here = frame.path, frame.line

    readings = [] if advice else [*next(Rules().propose(case))]
    readings.sort(key=lambda each: (-each.support, here not in dict(_edited(case, [each]))))
    blamed = [*_edited(case, [each for each in readings[:1] if each.support >= SURE])][:2]

    def ran(lines: set[Line]) -> Collection[Line]:
        """A replay is worth its time only where no rule has settled the matter."""
        if blamed:
            return lines & dict(blamed).keys() or lines
        if failure.tests or subject.reproduce(failure, face):
            return lines
        trial = subject.attempt(UNCHANGED, UNCHANGED, lines, REPLAY_SECONDS)
        # A long run may be stopped short of the line that matters.
        return trial.ran if trial.ran and trial.failure and not trial.obstacle else lines

    is_python = case.language.name == "python"
    trace = causes.traced(case, ran) if is_python else causes.Trace({}, {}, [])
    bad, way = trace.bad, trace.way
    if failure.tests and failure.error.is_a("AssertionError", "Failed") and not advice:
        blamed += _by_tests(subject, case, face)
        bad = dict(zip(("one side", "the other"), failure.compared, strict=False)) or bad
        way = [line for line, _ in blamed[:1]]
        way += causes.returns_to(case, way[0]) if way and is_python else []
    blamed += [pair for pair in trace.origins.items() if pair[0] != here]
    blamed += _edited(case, readings)
    notes = dict(reversed([*blamed[:1], (here, "it fails here"), *blamed]))
    lines = list(dict.fromkeys(line for line, _ in blamed))[:MAX_CAUSES]
    # The line that fails is always in question, unless it is a test's.
    if here not in lines and (case.may_edit(frame.path) or not lines):
        lines[MAX_CAUSES - 1 :] = [here]
    way = [line for line in dict.fromkeys(way) if line != here]
    return Explained(
        bad,
        tuple(_spot(case, line, notes[line]) for line in lines),
        tuple(_spot(case, line) for line in (*way, here)) if way else (),
        advice,
    )


def _edited(case: Case, patches: Collection[Patch]) -> Blamed:
    """The lines that patches would change; for new lines, the one that they would precede."""
    here = case.failure.frame and (case.failure.frame.path, case.failure.frame.line)
    for patch in patches:
        notes: dict[Line, str] = {}
        for path in case.changed(patch):
            last = case.text(path).rstrip("\n").count("\n")
            for hunk in case.workspace.hunks(path, UNCHANGED, patch):
                lack = "a line is missing here: " * (not hunk.old)
                notes[path, min(hunk.old.start, last) + 1] = lack + patch.changes[-1].reason
        # Other uses of the same thing change with the one that failed, and say less than it.
        yield from sorted(notes.items(), key=lambda pair: pair[0] != here)


def _by_tests(subject: Subject, case: Case, face: Face) -> Blamed:
    with case.budget.paused():
        if subject.reproduce(case.failure, face):
            return
    mending = next(Search(subject, face).propose(case), ())
    # Only with a warm interpreter has the search tried what it proposes.
    for line, reason in _edited(case, mending if subject.bench(UNCHANGED) else ()):
        yield line, f"failing tests pass with one edit here: {reason}"
    for line in case.suspects[:MAX_CAUSES]:
        yield line, "it ranks high by which tests run it"


def _spot(case: Case, line: Line, note: str = "") -> Spot:
    path, number = line
    code = "".join(case.text(path).split("\n")[number - 1 : number]).strip()
    return Spot(f"{shown(path)}:{number}", case.masker.mask(code)[:MAX_CODE], note)
