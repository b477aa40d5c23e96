"""One repair at a time, however many calls meet the fault, and a memory of those not healed."""

import contextlib
import contextvars
import functools
import logging
import os
import sys
import threading
import time
from concurrent.futures import Future
from typing import NamedTuple

from reknit import collector, files, settings
from reknit.live.threads import spawn, would_block
from reknit.project import Project
from reknit.records.job import ReknitError, Settings
from reknit.records.repair import Resumption
from reknit.subjects.step import heard, instructions
from reknit.subjects.step.call import Call
from reknit.subjects.step.options import Options

REMEMBERED_SECONDS = 600
MAX_IN_VAIN = 3
BLOCKING = "to wait here would block the event loop"
NOT_WAITED = Resumption("held", BLOCKING)
TAKEN = "repaired: the source was repaired after this call began"
IDEMPOTENT = "idempotent=True allows a retry"
UNWATCHED = "it rests on a model, which a running program takes only by tests=, confirm= or model="

_turn = threading.Lock()
_unhealed: dict[object, "Memory"] = {}
_mended: set[object] = set()
_under_way: dict[object, threading.Event] = {}
_corrected: set[str | None] = set()  # names that instructions used to have
_in_vain: dict[object, list[float]] = {}
_waiting: list[Call] = []
_findings: dict[Call, tuple[str | None, str]] = {}


class Memory(NamedTuple):
    """It fades: the first call with a fault may have had bad input too, or met a busy model."""

    verdict: str
    source: object
    since: float
    seconds: float


class Repair:
    """What came of asking for one."""

    def __init__(self, note: str, is_taken: bool = False) -> None:
        self.note, self.is_taken, self.is_written = note, is_taken, is_taken
        self.retried: Future[Resumption] = Future()
        self.finished: Future[str] | None = None  # while the loop waits to hear of the retry

    @property
    def is_own(self) -> bool:
        """Whether it was made for this very call."""
        return self.finished is not None

    def conclude(self, outcome: Resumption) -> Future[str]:
        """Say what became of the retry, and get the note for the exception."""
        if not self.retried.done():
            self.retried.set_result(outcome)
        note: Future[str] = Future()
        note.set_result(self.note + f"; not rerun: {outcome.note}" * self.is_taken)
        return self.finished or note


def repair(call: Call, may_wait: bool = True) -> Repair:
    if call.is_deliberate or os.environ.get("REKNIT_TRIAL"):
        return Repair("")
    try:
        return _shared(
            call, may_wait and not would_block(), *_setup(call.options, call.project.root)
        )
    except (ReknitError, OSError, RuntimeError) as error:  # the last: no thread can be started
        return Repair(f"error: {error}")


def _shared(call: Call, may_wait: bool, project: Project, chosen: Settings) -> Repair:
    """The first call with a fault makes the repair, and the others wait for it."""
    key = _key(call, project)
    mine = threading.Event()
    while not (known := _recalled(key, call)):
        if not may_wait:
            if key not in _under_way:
                spawn(lambda: repair(call).conclude(NOT_WAITED).result(), daemon=False)
            return Repair(f"a repair is sought for later calls, since {BLOCKING}")
        if (ahead := _under_way.setdefault(key, mine)) is mine:
            try:
                with _turn, collector.calmed():
                    return _recalled(key, call) or _made(call, key, project, chosen)
            finally:
                _under_way.pop(key).set()
        ahead.wait()
    return known


def _made(call: Call, key: object, project: Project, chosen: Settings) -> Repair:
    """Return once the loop has ended, or has swapped a repair in and waits to hear of the retry."""
    made = Repair("")
    reached: Future[None] = Future()

    def retried() -> Resumption:
        made.is_taken = True
        reached.set_result(None)
        if made.retried.result().result == "failed":  # so that no other call starts on it anew
            held.enter_context(_turn)
        return made.retried.result()

    def work() -> str:
        heard.is_repairing.set(True)
        with held:
            try:
                from reknit.live import face

                made.note, is_written = face.heal(call, project, chosen, retried)
            except Exception as error:
                made.note, is_written = f"error: {error}", False
                trace = not isinstance(error, ReknitError)
                logging.getLogger("reknit").error("reknit: %s", made.note, exc_info=trace)
            made.is_written = is_written
            if not is_written or not call.function:
                _remember(key, call, made.note)
            if not reached.done():
                made.is_taken = is_written and bool(call.function)
                reached.set_result(None)
            return made.note

    held = contextlib.ExitStack()
    finished = spawn(work)
    try:
        reached.result()
    except BaseException:
        made.conclude(Resumption("held", "the wait for the repair was interrupted"))
        raise
    if made.is_taken:
        _mended.add(key)
        _corrected.add(call.named_by_data)
        made.finished = None if made.note else finished
    return made


def may_retry(call: Call, is_repaired: bool) -> tuple[str | None, str]:
    """Why not, if not, and what the failed attempt has printed."""
    if call.options.idempotent:
        return None, ""
    if doubt := _doubt_at_once(call, is_repaired):
        return f"{doubt} ({IDEMPOTENT})", ""
    call.was_replayed = True
    _waiting.append(call)
    with _turn, collector.calmed():
        if call not in _findings:
            contextvars.copy_context().run(_examine, call)
        reason, printed = _findings.pop(call)
    return reason and f"{reason} ({IDEMPOTENT})", printed


def _doubt_at_once(call: Call, is_repaired: bool) -> str | None:
    if call.change:
        return f"the failed attempt {call.change}"
    latest = _in_vain.get(call.fault, [])
    if not is_repaired and sum(time.monotonic() < each for each in latest) >= MAX_IN_VAIN:
        return "to look for evidence has not helped earlier calls that failed here"
    return BLOCKING if would_block() else None


def was_in_vain(call: Call) -> None:
    """A handler's retries each cost a replay, and a flood of bad requests must not."""
    until = time.monotonic() + REMEMBERED_SECONDS
    _in_vain[call.fault] = [until, *_in_vain.get(call.fault, [])][:MAX_IN_VAIN]


def _examine(call: Call) -> None:
    """Together with every waiting call that is like it."""
    heard.is_repairing.set(True)  # or an outer step would be blamed for what Reknit itself does
    batch = [call]
    try:
        from reknit.subjects.step import untouched, versions

        alike = [each for each in _waiting.copy() if each.fault == call.fault]
        batch = [each for each in alike if versions.outdated(each) == versions.outdated(call)]
        _findings.update(untouched.examine(batch, *_setup(call.options, call.project.root)))
    except Exception as error:
        doubt = f"the failed attempt could not be examined ({type(error).__name__}: {error})"
        _findings.update(dict.fromkeys(batch, (doubt, "")))
    for each in batch:
        _waiting.remove(each)


@functools.lru_cache(maxsize=256)
def _setup(options: Options, root: str) -> tuple[Project, Settings]:
    if absent := [path for path in options.editable if not os.path.exists(path)]:
        raise ReknitError(f"editable= names {absent[0]}, which does not exist")
    given = {
        "model": options.model,
        "editable": list(options.editable),
        "confirm": bool(options.confirm),
    }
    chosen = settings.load({key: value for key, value in given.items() if value}, root, root)
    is_trusted = bool(options.model or options.tests or chosen.confirm)
    return Project(root, chosen.editable), chosen._replace(distrust="" if is_trusted else UNWATCHED)


def _key(call: Call, project: Project) -> object:
    """Each stale instruction is a fault of its own. Names that requests make up are all one."""
    name = call.named_by_data
    texts = _instructions(project.editable, int(time.monotonic())) if name else b""
    return call.fault, name if name in _corrected or f'"{name}"'.encode() in texts else None


@functools.lru_cache(maxsize=4)
def _instructions(editable: tuple[str, ...], second: int) -> bytes:
    """Read once a second at most, however many requests make up names."""
    return b"".join(files.read(path) or b"" for path in instructions.files_in(editable))


def _remember(key: object, call: Call, note: str) -> None:
    seconds = 4 * _unhealed[key].seconds if key in _unhealed else REMEMBERED_SECONDS
    # Not the whole note, which may quote this caller's values.
    _unhealed[key] = Memory(note.partition(":")[0], _stamps(call), time.monotonic(), seconds)


def _recalled(key: object, call: Call) -> Repair | None:
    """A change of the source, as by `reknit apply`, is worth another look."""
    memory = _unhealed.get(key)
    if (
        memory
        and memory.source == _stamps(call)
        and time.monotonic() < memory.since + memory.seconds
    ):
        return Repair(f"{memory.verdict}: as for an earlier failure here; see `reknit log`")
    if key in _mended:
        from reknit.subjects.step import versions

        return Repair(TAKEN, True) if versions.outdated(call) else None
    return None


def _stamps(call: Call) -> object:
    with contextlib.suppress(OSError):
        return [os.stat(path).st_mtime_ns for path in call.paths]
    return None


def _start_afresh() -> None:
    global _turn
    _turn = threading.Lock()  # whichever thread held it is not in the child
    _under_way.clear()
    _waiting.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_start_afresh)
