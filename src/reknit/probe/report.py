"""The probe's end of the report file: orders come in its first line, findings follow it.

Each line is one Python literal, which needs no import to write.
"""

import atexit
import os
import sys

from . import effects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType, ModuleType, TracebackType
    from typing import Any

HERE = os.path.dirname(__file__)
STDLIB = os.path.dirname(os.__file__)
TIMED_OUT = 124
INHERITED = dict(os.environ)
PASSWORDS: "list[str]" = []  # what was typed unseen, so that it can be masked under any name


class Outlet:
    """A file that Reknit has handed down. Trouble with it is never the program's."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.identity = os.fstat(descriptor)
        os.set_inheritable(descriptor, False)

    def write(self, data: bytes) -> None:
        try:
            # The program may have closed the descriptor, and its number may be a file of theirs.
            if os.path.samestat(os.fstat(self.descriptor), self.identity):
                os.write(self.descriptor, data)
        except OSError:
            pass


class Reporter:
    def __init__(self, descriptor: int) -> None:
        self.file = Outlet(descriptor)
        # Reknit wrote this line itself.
        self.orders = eval(os.pread(descriptor, self.file.identity.st_size, 0))
        self.pid = os.getpid()
        self.failed = False
        self.typed = bytearray()
        self.logged: dict[str, object] = {}
        self.shared_lines = ""
        self.reserve = bytes(2 << 20)  # never touched, so it takes only address space
        for name in self.orders["unset"]:
            del os.environ[name]

        if self.orders["typed"] is not None:
            from . import typing_in

            typing_in.record(self.typed, self.orders["typed"], self.heard_password)
        if self.orders["alarm"]:
            __import__("_signal").signal(self.orders["alarm"], self.ran_too_long)
        self.hear_threads()
        after_import = {
            "random": self.seed,
            "getpass": self.hear_passwords,
            "asyncio.base_events": self.hear_tasks,
            "traceback": self.hear_tracebacks,
        }
        if self.orders["watch"]:
            from . import lines

            lines.watch(self.orders["watch"], lambda line: self.write("ran", line))
            after_import["multiprocessing"] = self.watch_workers
        self.effects = effects.Log(after_import, self.orders["suspects"])
        # Registered first, so it runs last: after other threads and the program's own handlers.
        atexit.register(self.finish)

    def write(self, kind: str, content: object) -> None:
        try:
            self.file.write(ascii((kind, content)).encode() + b"\n")
        except MemoryError:
            pass

    def seed(self, random: "ModuleType") -> None:
        if getattr(random, "__file__", "").startswith(STDLIB):
            random.seed(self.orders["seed"])

    def hear_passwords(self, getpass: "ModuleType") -> None:
        if getattr(getpass, "__file__", "").startswith(STDLIB):
            from . import typing_in

            vars(getpass)["getpass"] = typing_in.overheard(getpass.getpass, self.heard_password)

    def heard_password(self, password: str) -> None:
        self.effects.asked_password = True
        PASSWORDS.append(password)

    def hear_threads(self) -> None:
        def hook(arguments: "Any") -> None:
            if not isinstance(arguments.exc_value, SystemExit):
                self.record(lambda capture: capture.raised(arguments.exc_value))
            original(arguments)

        # `threading` takes its hook from `_thread` when it is first imported.
        low_level, threading = vars(__import__("_thread")), sys.modules.get("threading")
        original = threading.excepthook if threading else low_level["_excepthook"]
        low_level["_excepthook"] = hook
        if threading:
            vars(threading)["excepthook"] = hook

    def hear_tasks(self, base_events: "ModuleType") -> None:
        def handler(loop: object, context: "dict[str, Any]") -> None:
            error = context.get("exception")
            # A transport reports its lost connections here too, and those are routine.
            if isinstance(error, Exception) and ("future" in context or "handle" in context):
                self.record(lambda capture: capture.raised(error))
            original(loop, context)

        original = base_events.BaseEventLoop.default_exception_handler
        base_events.BaseEventLoop.default_exception_handler = handler

    def hear_tracebacks(self, traceback: "ModuleType") -> None:
        def heard(error: BaseException, status: str) -> None:
            # It is described at once: to keep it would keep all that its frames hold.
            self.looking(lambda capture: self.logged.update({status: capture.raised(error)}))

        if getattr(traceback, "__file__", "").startswith(STDLIB):
            from . import logged

            logged.hear(traceback, heard)

    def watch_workers(self, _: "ModuleType") -> None:
        from . import lines

        self.effects.ignore_this_thread(True)
        try:
            variables = lines.share(self.orders["watch"])
        except OSError:
            return
        finally:
            self.effects.ignore_this_thread(False)
        os.environ.update(variables)
        INHERITED.update(variables)
        self.shared_lines = variables["REKNIT_LINES"]

    def main_raised(self, error: BaseException) -> None:
        if isinstance(error, SystemExit):
            if error.code not in (0, None):
                self.record(lambda capture: self.explained(error, capture.raised(error)))
            return
        if not self.failed and os.getpid() == self.pid:
            # With its memory or its descriptors used up, the program may let no more be said.
            if isinstance(error, MemoryError):
                self.reserve = b""
                self.write("error", {"type": "MemoryError", "message": ""})
            elif type(error) is OSError:
                self.write("error", {"type": "OSError", "message": str(error.strerror)})
        flush()
        self.record(lambda capture: capture.raised(error))
        original = sys.excepthook

        def hook(kind: "Any", value: BaseException, trace: "TracebackType | None") -> None:
            sys.excepthook = original
            while trace and trace.tb_frame.f_code.co_filename.startswith(HERE):
                trace = trace.tb_next
            original(kind, value.with_traceback(trace), trace)

        sys.excepthook = hook

    def explained(self, leaving: SystemExit, described: "Any") -> object:
        """An exit's cause may be the error whose handler returned its status."""
        for status, error in self.logged.items() if isinstance(leaving.code, int) else ():
            if not status.isdigit() or int(status) == leaving.code:
                return {"cause": error, **(described or {})}
        return described

    def ran_too_long(self, number: int, frame: "FrameType") -> None:
        self.record(lambda capture: capture.stuck(frame))
        flush()
        self.finish()
        os._exit(TIMED_OUT)

    def record(self, describe: "Callable[[Any], object]") -> None:
        """Report the first failure only: later ones mostly follow from it."""
        if self.failed or os.getpid() != self.pid:
            return
        self.failed = True

        def tell(capture: "Any") -> None:
            self.write("runtime", capture.runtime())
            self.write("error", describe(capture))

        self.looking(tell)

    def looking(self, look: "Callable[[Any], None]") -> None:
        self.effects.ignore_this_thread(True)
        try:
            look(import_capture().Capture(self.orders["editable"]))
        except Exception as trouble:
            self.write("trouble", type(trouble).__name__)
        finally:
            self.effects.ignore_this_thread(False)

    def finish(self) -> None:
        if os.getpid() == self.pid and (self.failed or self.orders["trial"]):
            try:
                seen = {**self.effects.summary(self.orders["trial"]), "typed": bytes(self.typed)}
            except (OSError, MemoryError):
                return  # with no footprint, a run is taken to have had effects
            self.write("footprint", seen)
            if self.shared_lines:
                from . import lines

                for line in lines.entries(self.shared_lines)[1:]:
                    self.write("ran", line)
            # A `__del__` may still act, as the interpreter is taken down.
            self.effects.noted = lambda now: self.write("footprint", {**seen, "effects": now})
            self.effects.ignore_this_thread(False)


def flush() -> None:
    for stream in (sys.stderr, sys.stdout):
        try:
            stream.flush()
        except Exception:
            pass


def import_capture() -> "Any":
    """Import with the real standard library, even where the project shadows part of it."""
    standard = {name.partition(".")[0] for name in os.listdir(STDLIB)} - {"__main__"}
    shadows = {}
    for name in standard & sys.modules.keys():
        path = vars(sys.modules[name]).get("__file__") if sys.modules[name] else None
        if path and not path.startswith(STDLIB + os.sep):
            shadows[name] = sys.modules.pop(name)
    path, sys.path = sys.path, [STDLIB, os.path.join(STDLIB, "lib-dynload"), *sys.path]
    # A program that lowered the limit, or ran into it, leaves no room to look around.
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000))
    try:
        from . import capture

        return capture
    finally:
        sys.path = path
        sys.modules.update(shadows)
