"""Failed calls in the sandbox. The worker is a script like any other, so `Script` runs it."""

import contextlib
import io
import json
import linecache
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import cloudpickle

from reknit.folders import inside
from reknit.probe.capture import Capture
from reknit.project import Project
from reknit.records.job import Ending, Job, Settings
from reknit.records.repair import Patch, Trial
from reknit.seams import Line
from reknit.subjects.real_run import Outcome, Program
from reknit.subjects.script import Script
from reknit.subjects.step import instructions, origin, restore, snapshot, swap
from reknit.subjects.step.call import Call
from reknit.subjects.step.pickling import Pickler, Uncopyable
from reknit.subjects.step.snapshot import Snapshot
from reknit.workspace import UNCHANGED

WORKER = "reknit.subjects.step.worker"
START_SECONDS = 5  # the worker imports the libraries that the program had loaded long before
SECONDS_A_BYTE = 1e-6  # to load the state, and to see whether a call has changed it
MAX_WIDENINGS = 10
MAX_PATH = 1000


def runtime(project: Project) -> dict[str, Any]:
    found = Capture(list(project.editable)).runtime()
    found["loaded"] = [path for path in found["loaded"] if origin.is_source(project, path)]
    found["search_path"] += [os.path.dirname(each) for each in (origin.OURS, *cloudpickle.__path__)]
    return found | {"search_path": list(dict.fromkeys(found["search_path"]))}


def script_of(call: Call, job: Job, project: Project) -> Script:
    """As if `job` had run under the probe, and failed as the call did."""
    linecache.checkcache()
    error = Capture(list(project.editable)).raised(call.error)
    error["frames"] = [
        each for each in error["frames"] if not inside(os.path.realpath(each["path"]), origin.OURS)
    ]
    footprint = {"read": call.read, "written": [], "effects": []}
    findings = {"runtime": runtime(project), "error": error, "footprint": footprint}
    report = "".join(ascii(each) + "\n" for each in findings.items()).encode()
    outcome = Outcome(Ending(1, max(call.seconds, START_SECONDS)), report, time.time())
    job = job._replace(settings=job.settings._replace(python=sys.executable))
    return Script.after(Program(job, project, recorded=b""), outcome)


class Replay:
    def __init__(self, calls: Sequence[Call], project: Project, settings: Settings) -> None:
        self._calls = calls
        self._folder = tempfile.TemporaryDirectory(prefix="reknit-")
        self._orders = os.path.join(self._folder.name, "orders")
        self._also: set[str] = set()
        self._snapshot: Snapshot | None = None
        self.spaces = snapshot.spaces_of(project, calls)
        # As for a command, the sandbox shows a copy of each file that an argument names.
        given = [each for call in calls for each in (*call.args, *call.kwargs.values())]
        words = [os.fsdecode(each) for each in given if isinstance(each, str | os.PathLike)]
        files = [each for each in words if len(each) < MAX_PATH and os.path.isfile(each)]
        job = Job(WORKER, (self._orders, *dict.fromkeys(files)), "module", os.getcwd(), settings)
        self.script = script_of(calls[0], job, project)

    def close(self) -> None:
        self.script.close()
        self._folder.cleanup()

    @property
    def snapshot(self) -> Snapshot:
        """Raises Uncopyable."""
        if not self._snapshot:
            self._snapshot = Snapshot(self._calls, self.spaces, self._also)
        return self._snapshot

    def prepare(
        self, patch: Patch, watch: Collection[Line] = (), purpose: str = "trial", seconds: float = 0
    ) -> None:
        """Leave the worker its orders. Raises Uncopyable."""
        workspace = self.script.workspace
        texts = {path: (workspace.text(path), text) for path, text in patch.texts.items()}
        for path, pair in texts.items():
            if not instructions.is_json(path):
                old, new = (set(swap.version(path, text).codes) for text in pair)
                known = {(code.co_qualname, name) for code in old for name in code.co_names}
                self._widen(
                    [
                        name
                        for code in new
                        for name in code.co_names
                        if (code.co_qualname, name) not in known
                    ]
                )
        # A watched line gets its mark as it is compiled, so its file is swapped even if unchanged.
        watched = {path: (workspace.text(path), workspace.text(path)) for path, _ in watch}
        grafts = io.BytesIO()
        Pickler(grafts.write, {}).copy(swap.grafts(self.spaces, watched | texts), "the repair")
        orders = {"outline": self.snapshot.outline, "data": self.snapshot.data, "texts": texts}
        orders["grafts"] = grafts.getvalue()
        with open(self._orders, "wb") as file:
            place = self._calls[0].place
            pickle.dump(orders | {"purpose": purpose, "seconds": seconds, "place": place}, file)

    def run(
        self, patch: Patch, watch: Collection[Line], seconds: float, purpose: str = "trial"
    ) -> tuple[Trial, dict[str, Any]]:
        """Also the worker's own answer, if it gave one."""
        for _ in range(MAX_WIDENINGS):
            try:
                allowed = seconds + len(self.snapshot.data) * SECONDS_A_BYTE
                self.prepare(patch, watch, purpose, allowed)
            except Uncopyable as error:
                return Trial(None, "", ran=None, obstacle=str(error)), {}
            limit = allowed * (len(self._calls) + (purpose != "trial"))
            trial = self.script.attempt(UNCHANGED, patch, watch, limit)
            answer = _answer(trial.output)
            if "needs" not in answer:
                break
            # It looked a global up by a name that its code does not show.
            module, name = answer["needs"]
            refusal = self.snapshot.refused.get((module, name))
            answer["obstacle"] = refusal or f"it needs `{name}`, which was not copied"
            if refusal or not self._widen([name]):
                break
        if "obstacle" in answer:
            return replace(trial, ran=None, obstacle=answer["obstacle"]), {}
        if failure := trial.failure:  # the orders are no input or argument of the step's
            inputs = {path: text for path, text in failure.inputs.items() if path != self._orders}
            failure = replace(failure, inputs=inputs, arguments=self._calls[0].words)
        return replace(trial, failure=failure), answer

    def _widen(self, names: Collection[str]) -> bool:
        new = {name for space in self.spaces.values() for name in names if name in space}
        if is_wider := not new <= self._also:
            self._also |= new
            self._snapshot = None
        return is_wider


def _answer(output: bytes) -> dict[str, Any]:
    with contextlib.suppress(IndexError, ValueError):
        return dict(json.loads(output.split(restore.MARK.encode())[1]))
    return {}
