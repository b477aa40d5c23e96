"""Evidence that a failed attempt changed nothing, so that a retry cannot double anything.

A healthy call copies nothing, so there is no earlier state to compare with. Instead, all of these
must hold: nothing was heard from the real attempt; the code that can have run uses no iterator of
another's, and writes only to objects of its own; and a replay changes nothing, and comes to the
failure with the same local values as the real attempt did.
"""

import contextlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from reknit.project import Project
from reknit.records.evidence import shown
from reknit.records.job import Settings
from reknit.records.repair import Patch
from reknit.subjects.step import snapshot, versions
from reknit.subjects.step.call import Call
from reknit.subjects.step.replay import Replay
from reknit.subjects.step.writes import Code

SECONDS = 30
SLOWDOWN = 8  # two runs, and one of them is profiled
UNKNOWN = "nothing shows that the failed attempt changed nothing"


class Finding(NamedTuple):
    doubt: str | None
    printed: str = ""  # what the attempt has already sent to stdout


def examine(calls: Sequence[Call], project: Project, settings: Settings) -> dict[Call, Finding]:
    """The calls have one fault and ran on the same source. One worker serves them all."""
    spaces = snapshot.spaces_of(project, calls)
    found, iterators = {}, {}
    for call in calls:
        try:
            iterators[call] = snapshot.check_arguments(call, spaces)
        except snapshot.Uncopyable as error:
            found[call] = Finding(f"{UNKNOWN}: {error}")
    if iterators:
        try:
            with contextlib.closing(Replay(list(iterators), project, settings)) as replay:
                found |= _of_copies(iterators, replay)
        except snapshot.Uncopyable as error:
            found |= dict.fromkeys(iterators, Finding(f"{UNKNOWN}: {error}"))
    return found


def _of_copies(iterators: Mapping[Call, list[str]], replay: Replay) -> dict[Call, Finding]:
    """Each call comes with those of its arguments that hold an iterator."""
    calls, workspace, taken = list(iterators), replay.script.workspace, replay.snapshot
    then = Patch(versions.outdated(calls[0]))
    if edited := versions.edited(calls[0], workspace, then):
        doubt = f"{UNKNOWN}: {shown(edited)} has changed since it was imported"
        return dict.fromkeys(calls, Finding(doubt))
    paths = {*taken.paths, *(path for call in calls for path in call.paths)}
    code = Code({path: workspace.text(path, then) for path in paths}, replay.spaces, taken.holds)
    found = {
        call: Finding(f"the failed attempt may have {change}")
        for call in calls
        if (change := code.first_change(call.own, [*iterators[call], *taken.iterators]))
    }
    if len(found) == len(calls):
        return found
    seconds = SECONDS + SLOWDOWN * max(call.seconds for call in calls)
    trial, answer = replay.run(then, (), seconds, "observe")
    unseen = Finding(f"{UNKNOWN}: {trial.obstacle or 'its replay gave no answer'}")
    seen = dict(zip(calls, answer.get("seen", ()), strict=False))
    return {
        call: _of_replay(call, seen[call]) if seen.get(call) else unseen for call in calls
    } | found


def _of_replay(call: Call, runs: list[dict[str, Any]]) -> Finding:
    if runs[-1]["did"]:
        return Finding(f"the failed attempt {runs[-1]['did'][0]}")
    if len(runs) < 2:
        return Finding(f"{UNKNOWN}: its replay did not end")
    failures = [run["failure"] for run in runs]
    real = call.values
    # A replay that gets to the end has shown that even the whole step changes nothing.
    for failure in filter(None, failures):
        places = [[(name, line) for name, line, _ in stack] for stack in (real, failure[1])]
        if failure[0] != type(call.error).__name__ or places[0] != places[1]:
            return Finding(f"{UNKNOWN}: its replay fails in another way")
    if all(failures):
        for (*_, values), (*_, first), (*_, second) in zip(
            real, *(each[1] for each in failures), strict=True
        ):
            for name in sorted({*values, *first}):
                # What differs between two replays, such as the time, shows nothing.
                if values.get(name) != first.get(name) == second.get(name):
                    return Finding(
                        f"the failed attempt may have used something up to make `{name}`"
                    )
    return Finding(None, runs[0]["printed"] if all(failures) else "")
