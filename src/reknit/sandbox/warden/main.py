"""Confine this process, start the trial more narrowly still, and trace it to its end."""

import ctypes
import marshal
import os
import resource
import signal
import sys
import warnings  # noqa: F401 - execvpe imports it, when the library may be out of sight
from types import SimpleNamespace

from . import kernel
from .files import Files
from .sockets import Sockets
from .thread import ROOM
from .tracer import Tracer
from .view import COPY, DIRECT, READ_ONLY, View

DEVICES = [f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom")]
STREAMS = {"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"}


def main() -> None:
    with open(int(sys.argv[1]), "rb") as file:
        plan = SimpleNamespace(**marshal.load(file))
    step = "Landlock"
    try:
        kernel.call("prctl", kernel.PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        kernel.call("prctl", kernel.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        plan.version = min(kernel.landlock_version(), plan.version)
        kernel.drop_privileges()
        kernel.landlock(plan.version, ["/"], [plan.scratch, *plan.shared, *DEVICES, "/proc"])
        step = "its files"
        known: set[int] = set()
        view = _view(plan, known)
        step = "tracing"
        os._exit(_run(plan, view, known))
    except OSError as error:
        sys.exit(f"warden: {step}: {error}")


def _view(plan: SimpleNamespace, known: set[int]) -> View:
    view = View(f"{plan.scratch}/r", known, plan.limits[resource.RLIMIT_FSIZE])
    shown = dict.fromkeys(plan.readable, READ_ONLY) | dict.fromkeys(plan.copies, COPY)
    shown |= dict.fromkeys(filter(os.path.exists, [*plan.shared, *DEVICES, "/proc"]), DIRECT)
    streams = {f"/dev/{name}": f"/proc/self/fd{end}" for name, end in STREAMS.items()}
    view.build([*plan.empty, "/dev/shm"], shown, plan.links | streams)
    for path, copy in plan.patched.items():
        view.replace(path, copy)
    return view


def _run(plan: SimpleNamespace, view: View, known: set[int]) -> int:
    rows, room = kernel.table(), ctypes.create_string_buffer(ROOM)
    os.chdir(view.find(plan.cwd, 0, True)[1])
    gate, opening = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(opening)
            if os.read(gate, 1):
                _start(plan, view, rows)
        finally:
            os._exit(127)
    # One descriptor is held for each of the trial's threads.
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    files = Files(view, [view.root, *plan.shared])
    tracer = Tracer(known, view, plan.roll)
    tracer.use(rows, files, Sockets(files, plan.is_open, plan.services))
    tracer.seize(child, ctypes.addressof(room))
    os.write(opening, b".")
    return tracer.wait_for(child)


def _start(plan: SimpleNamespace, view: View, rows: list[tuple[int, str, list[str]]]) -> None:
    try:
        os.setsid()
        os.close(plan.roll)
        for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them
            signal.signal(number, signal.SIG_DFL)
        for kind, cap in plan.limits.items():
            resource.setrlimit(kind, (cap, cap))
        # Landlock has no rules for a pipe, and /dev/stdin opens a file afresh.
        readable = [*plan.readable, *plan.copies, "/proc", *filter(os.path.isfile, ["/dev/stdin"])]
        kernel.landlock(plan.version, readable, [view.root, *plan.shared, *DEVICES])
        kernel.filter_calls(rows)
        os.execvpe(plan.command[0], plan.command, plan.environment)
    except OSError as error:
        print(f"warden: {plan.command[0]}: {error.strerror}", file=sys.stderr, flush=True)
