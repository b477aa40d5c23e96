"""What each thread or task last did to the outside, heard through an audit hook.

A replay cannot show this: a file that the failed attempt deleted is not there to be deleted again.
The command line's probe keeps a whole run's log; a service runs for ever, so here only the latest
of each kind is kept, with its time.
"""

import os
import sys
import time
from _contextvars import ContextVar

from reknit.probe import effects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STARTED = time.time()
try:
    STARTED_IN = os.getcwd()
except FileNotFoundError:
    STARTED_IN = os.sep
KEPT = 20
ON_PATHS = {
    "open": "wrote",
    "os.mkdir": "made",
    "os.remove": "deleted",
    "os.rmdir": "deleted",
    "shutil.rmtree": "deleted",
    "os.rename": "moved",
    "os.chmod": "changed the mode of",
    "os.utime": "touched",
    "os.chdir": "moved into",
    "subprocess.Popen": "ran",
    "os.posix_spawn": "ran",
}
PLAIN = {
    **effects.PLAIN_EFFECTS,
    **dict.fromkeys(("os.putenv", "os.unsetenv"), "changed the environment"),
    "socket.connect": "made a connection",
    "builtins.input": "read a line of input",
}
READS = ("os.listdir", "os.scandir")
HEARD = frozenset((*ON_PATHS, *PLAIN, *READS, "sqlite3.connect"))

_change: "ContextVar[tuple[float, str]]" = ContextVar("change", default=(0.0, ""))
_reads: "ContextVar[tuple[tuple[float, str], ...]]" = ContextVar("reads", default=())
_databases: "ContextVar[tuple[tuple[float, str, object], ...]]" = ContextVar("opened", default=())
is_repairing = ContextVar("repairing", default=False)
_latest = (0.0, "")  # in any thread or task
_is_listening = False


def listen() -> None:
    global _is_listening
    if not _is_listening:
        _is_listening = True
        sys.addaudithook(_hear)


def since(started: float) -> tuple[str | None, str | None, list[str]]:
    """Since a monotonic time: a change by this thread or task, one by any, and what it has read."""
    changes = [
        f"wrote to the database {path}"
        for when, path, state in _databases.get()
        if when >= started and effects.state_of(path) != state
    ]
    when, change = _change.get()
    changes += [change] * (when >= started)
    read = [os.path.abspath(path) for when, path in _reads.get() if when >= started]
    return next(iter(changes), None), _latest[1] if _latest[0] >= started else None, read


def _hear(event: str, arguments: "tuple[Any, ...]") -> None:
    global _latest
    if event in HEARD and not is_repairing.get():
        try:
            change = PLAIN[event] if event in PLAIN else _on_path(event, *arguments)
        except Exception:  # raised from here, it would break the program's own call
            change = f"did something unclassified ({event})"
        if change:
            _change.set(_latest := (time.monotonic(), change))


def _on_path(event: str, file: "Any", *details: "Any") -> str | None:
    if isinstance(file, int):
        return None
    path, caller = os.fsdecode(file or "."), sys._getframe(2).f_globals.get("__name__", "")
    if caller.startswith(("importlib", "_frozen_importlib", "logging", "loguru", "tokenize")):
        return None
    if event == "sqlite3.connect":
        path = os.path.abspath(path.removeprefix("file:").partition("?")[0])
        opened = (time.monotonic(), path, effects.state_of(path))
        _databases.set((*_databases.get()[-KEPT:], opened))
    elif event in READS or (event == "open" and not details[1] & (os.O_WRONLY | os.O_RDWR)):
        _reads.set((*_reads.get()[-KEPT:], (time.monotonic(), path)))
    elif not (
        (event == "open" and (path.endswith(".log") or path == os.devnull))
        or (event == "os.mkdir" and os.path.exists(path))
    ):
        return f"{ON_PATHS[event]} {path}"
    return None
