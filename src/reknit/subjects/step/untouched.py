"""Evidence that a failed attempt changed nothing, so that a retry cannot double anything.

A healthy call copies nothing, so there is no earlier state to compare with. Instead, all of these
must hold: nothing was heard from the real attempt; the code that can have run, a library's too,
uses no iterator of another's and writes only to objects of its own; and a replay changes nothing,
and comes to the failure with the same local values as the real attempt did.
"""

import contextlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from reknit.project import Project
from reknit.records.evidence import shown
from reknit.records.job import Settings
from reknit.records.repair import Patch
from reknit.subjects.step import pickling, versions
from reknit.subjects.step.call import Call
from reknit.subjects.step.replay import Replay
from reknit.subjects.step.watch import Ran
from reknit.subjects.step.writes import Code

SECONDS = 30
SLOWDOWN = 30  # two runs, both traced
UNKNOWN = "nothing shows that the failed attempt changed nothing"


class Finding(NamedTuple):
    doubt: str | None
    printed: str = ""  # what the attempt has already sent to stdout


def examine(calls: Sequence[Call], project: Project, settings: Settings) -> dict[Call, Finding]:
    """The calls have one fault and ran on the same source. One worker serves them all."""
    try:
        with contextlib.closing(Replay(calls, project, settings)) as replay:
            found = _of_copies(replay)
            refused = replay.snapshot.refused
    except pickling.Uncopyable as error:
        return dict.fromkeys(calls, Finding(f"{UNKNOWN}: {error}"))
    return {call: found.get(call) or Finding(f"{UNKNOWN}: {refused.get(call)}") for call in calls}


def _of_copies(replay: Replay) -> dict[Call, Finding]:
    workspace, taken = replay.script.workspace, replay.snapshot
    calls = list(taken.calls)
    then = Patch(versions.outdated(calls[0]))
    if edited := versions.edited(calls[0], workspace, then):
        doubt = f"{UNKNOWN}: {shown(edited)} has changed since it was imported"
        return dict.fromkeys(calls, Finding(doubt))
    paths = {*taken.paths, *(path for call in calls for path in call.paths)}
    code = Code({path: workspace.text(path, then) for path in paths}, replay.spaces, taken.holds)

    def read(call: Call, ran: list[Ran] | None = None) -> Finding | None:
        change = code.first_change(call, taken.calls[call], ran)
        return Finding(f"the failed attempt may have {change}") if change else None

    found = {call: finding for call in calls if (finding := read(call))}
    if len(found) == len(calls):
        return found
    seconds = SECONDS + SLOWDOWN * max(call.seconds for call in calls)
    trial, answer = replay.run(then, (), seconds, "observe")
    unseen = Finding(f"{UNKNOWN}: {trial.obstacle or 'its replay gave no answer'}")
    seen = dict(zip(replay.snapshot.calls, answer.get("seen", ()), strict=False))
    for call in (each for each in calls if each not in found):
        runs = seen.get(call)
        found[call] = read(call, runs[-1]["ran"]) or _of_replay(call, runs) if runs else unseen
    return found


def _of_replay(call: Call, runs: list[dict[str, Any]]) -> Finding:
    if runs[-1]["did"]:
        return Finding(f"the failed attempt {runs[-1]['did'][0]}")
    if len(runs) < 2:
        return Finding(f"{UNKNOWN}: its replay did not end")
    # A `raise` is not reached once its cause has gone. Other work may have been used up.
    if runs[-1]["printed"] is None and not call.is_deliberate:
        return Finding(f"{UNKNOWN}: its replay does not come to the line that failed")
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
    return Finding(None, runs[-1]["printed"] or "")
