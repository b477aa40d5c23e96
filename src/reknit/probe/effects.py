"""What the program reads, writes and does to the outside, heard through an audit hook."""

import os
import stat
import sys
from _thread import get_ident

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MAX_PATHS = 10_000
MAX_EFFECTS = 20
INSTALLED = tuple({os.path.join(prefix, "lib", "") for prefix in (sys.prefix, sys.base_prefix)})
HARMLESS_DEVICES = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty")
# Programs that libraries start just to learn about the machine.
HARMLESS_PROGRAMS = ("uname", "ldconfig", "lscpu", "fc-list", "pwd", "date", "whoami", "hostname")
PLAIN_EFFECTS = {
    "socket.bind": "listened on a socket",
    "socket.sendto": "sent a datagram",
    "socket.sendmsg": "sent a message on a socket",
    "os.system": "ran a shell command",
    "os.exec": "ran another program",
    "os.spawn": "ran another program",
    "os.fork": "started a child process",
    "os.forkpty": "started a child process",
    "os.kill": "signalled a process",
    "os.killpg": "signalled a process",
    "os.truncate": "truncated a file",
    "os.link": "made a link",
    "os.symlink": "made a link",
    "os.setxattr": "changed a file's attributes",
    "os.removexattr": "changed a file's attributes",
    "webbrowser.open": "opened a browser",
    "_posixsubprocess.fork_exec": None,  # `subprocess.Popen` has been heard already
}
# These act through native code, which raises no audit event.
SILENT_MODULES = {
    "multiprocessing.popen_spawn_posix": "started a child process",
    "multiprocessing.popen_forkserver": "started a child process",
    **dict.fromkeys(
        ("psycopg2", "psycopg", "MySQLdb", "pyodbc", "oracledb", "pymssql", "duckdb", "lmdb"),
        "used a database driver",
    ),
    **dict.fromkeys(("_gdbm", "_dbm"), "used a dbm database"),
    **dict.fromkeys(
        ("pycurl", "grpc", "zmq", "confluent_kafka", "uvloop", "curl_cffi"),
        "used a native network library",
    ),
}


class Log:
    def __init__(
        self, after_import: "dict[str, Callable[[Any], None]]", suspects: "list[str]"
    ) -> None:
        self.suspects = {path: state_of(path) for path in suspects}
        self.read: dict[str, None] = {}
        self.written: dict[str, bool] = {}  # whether the run created it
        self.identities: set[object] = set()
        self.scratch: set[str] = set()
        self.databases: dict[str, object] = {}
        self.effects: dict[str, None] = {}
        self.noted: Callable[[list[str]], None] = lambda effects: None
        self.asked_password = False
        self.ignored: set[int] = set()
        self.after_import = after_import
        for name in after_import.keys() & sys.modules.keys():
            after_import.pop(name)(sys.modules[name])
        self.inherited = _open_sockets()
        handlers: dict[str, Callable[..., None]] = {
            "open": self.opened,
            "import": self.imported,
            "os.listdir": self.listed,
            "os.scandir": self.listed,
            "os.mkdir": self.made_folder,
            "os.remove": self.removed,
            "os.rmdir": self.removed,
            "shutil.rmtree": self.removed,
            "os.rename": self.moved,
            "socket.connect": self.connected,
            "subprocess.Popen": self.spawned,
            "os.posix_spawn": self.spawned,
            "sqlite3.connect": self.database,
            "ctypes.dlopen": self.loaded_library,
        }
        heard = {*handlers, *PLAIN_EFFECTS}

        def hear(event: str, arguments: "tuple[Any, ...]") -> None:
            if event in heard and get_ident() not in self.ignored:
                if event == "import":
                    self.imported(*arguments)
                elif event not in handlers:
                    self.note(PLAIN_EFFECTS[event])
                else:
                    try:
                        handlers[event](*arguments)
                    except Exception:  # raised from here, it would break the program's own call
                        self.note(f"did something unclassified ({event})")

        sys.addaudithook(hear)

    def ignore_this_thread(self, ignore: bool) -> None:
        (self.ignored.add if ignore else self.ignored.discard)(get_ident())

    def note(self, effect: "str | None") -> None:
        if effect and effect not in self.effects and len(self.effects) < MAX_EFFECTS:
            self.effects[effect] = None
            self.noted(list(self.effects))

    def imported(self, name: str, *_: object) -> None:
        action = self.after_import.pop(name, None)
        if action:
            # There is no event for after an import, so it is done here, a moment early.
            __import__(name)
            action(sys.modules[name])

    def opened(self, file: "Any", mode: object, flags: int) -> None:
        if isinstance(file, int):
            return
        path = _absolute(file)
        self.asked_password |= path == "/dev/tty"
        if "__pycache__" in path or path in HARMLESS_DEVICES or path.startswith("/dev/fd/"):
            return
        if not flags & (os.O_WRONLY | os.O_RDWR):
            if not path.startswith(INSTALLED):
                self.remember_read(path)
        elif not os.path.isdir(path):  # a folder: an unnamed file
            self.opened_to_write(path, flags)

    def remember_read(self, path: str) -> None:
        if len(self.read) < MAX_PATHS:
            self.read[path] = None
            self.identities.add(_identity(path) or path)  # to know it under another name
        else:
            self.note("read more files than Reknit keeps track of")

    def opened_to_write(self, path: str, flags: int) -> None:
        existed = os.path.exists(path)
        was_read = path in self.read or _identity(path) in self.identities
        if existed and not os.path.isfile(path):
            self.note(f"wrote to the device or pipe {path}")
        elif path in self.scratch:
            pass  # a second run would make another
        elif flags & os.O_EXCL and "tempfile" in _opener():
            self.scratch.add(path)
        elif flags & os.O_APPEND:
            if not _is_log(path):
                self.note(f"appended to {path}")
        elif was_read or (existed and not flags & os.O_TRUNC):
            self.note(f"rewrote {path}, which it also reads")
        if len(self.written) < MAX_PATHS:
            self.written.setdefault(path, not existed)
        else:
            self.note("wrote more files than Reknit keeps track of")

    def listed(self, folder: "Any") -> None:
        # The import system lists each folder of the search path; that is not the program reading.
        importing = sys._getframe(2).f_code.co_filename.startswith("<frozen importlib")
        if not isinstance(folder, int) and not importing:
            self.remember_read(_absolute(folder or "."))

    def made_folder(self, folder: "Any", *_: object) -> None:
        path = _absolute(folder)
        if "__pycache__" not in path and not os.path.exists(path):
            self.written[path] = True

    def removed(self, file: "Any", folder: "int | None" = None) -> None:
        if folder not in (None, -1):
            # `shutil.rmtree` works through descriptors, and has been heard with its full path.
            if sys._getframe(2).f_globals.get("__name__") != "shutil":
                self.note(f"deleted {os.fsdecode(file)}")
            return
        path = _absolute(file)
        if os.path.lexists(path) and not self.written.get(path) and "__pycache__" not in path:
            self.note(f"deleted {path}")

    def moved(self, source: "Any", destination: "Any", *_: object) -> None:
        path, target = _absolute(source), _absolute(destination)
        if self.written.get(path):
            self.opened_to_write(target, os.O_TRUNC)
        elif "__pycache__" not in path:
            self.note(f"moved {path}")

    def connected(self, socket: object, address: object) -> None:
        where = ":".join(map(str, address[:2])) if isinstance(address, tuple) else address
        self.note(f"connected to {where}")

    def spawned(self, program: "Any", *_: object) -> None:
        name = os.path.basename(os.fsdecode(program))
        if name not in HARMLESS_PROGRAMS:
            self.note(f"ran {name}")

    def database(self, file: "Any") -> None:
        name = os.fsdecode(file)
        if name.startswith("file:"):
            name = name[5:].partition("?")[0]
        if name not in ("", ":memory:"):
            self.databases.setdefault(_absolute(name), state_of(_absolute(name)))

    def loaded_library(self, name: object) -> None:
        caller = sys._getframe(2)
        while caller.f_back and caller.f_globals.get("__name__", "").startswith("ctypes"):
            caller = caller.f_back
        if name and not caller.f_code.co_filename.startswith(INSTALLED):
            self.note(f"called into the native library {name}")

    def summary(self, with_products: bool) -> "dict[str, object]":
        self.ignore_this_thread(True)
        for path, before in self.databases.items():
            if state_of(path) != before:
                self.note(f"wrote to the database {path}")
        for module, effect in SILENT_MODULES.items():
            if module in sys.modules:
                self.note(effect)
        if not self.effects and _open_sockets() - self.inherited:
            self.note("held a connection open")
        written = [path for path in self.written if os.path.exists(path)]
        return {
            "read": list(self.read),
            "written": [*written, *self.databases],
            "effects": list(self.effects),
            "touched": [path for path, before in self.suspects.items() if state_of(path) != before],
            "asked_password": self.asked_password,
            "products": _digest(written) if with_products else "",
        }


def _absolute(file: "Any") -> str:
    return os.path.abspath(os.fsdecode(file))


def _identity(path: str) -> "tuple[int, int] | None":
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _opener() -> str:
    """The package whose code is opening the file."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def _is_log(path: str) -> bool:
    return path.endswith(".log") or _opener() in ("logging", "loguru")


def state_of(path: str) -> object:
    files = [os.stat(name) for name in (path, path + "-wal") if os.path.exists(name)]
    return [(file.st_size, file.st_mtime_ns) for file in files if file.st_size]


def _open_sockets() -> "set[int]":
    """Sockets with a peer outside the process, such as one that native code opened."""
    found = set()
    for name in os.listdir("/dev/fd") if os.path.isdir("/dev/fd") else ():
        try:
            if stat.S_ISSOCK(os.fstat(int(name)).st_mode) and _has_named_peer(int(name)):
                found.add(int(name))
        except OSError:
            pass
    return found


def _has_named_peer(descriptor: int) -> bool:
    socket = __import__("_socket").socket(fileno=descriptor)
    try:
        return bool(socket.getpeername())
    finally:
        socket.detach()


def _digest(paths: "list[str]") -> str:
    checksum = 0
    for path in paths:
        if os.path.isfile(path) and not path.endswith(".log"):
            with open(path, "rb") as file:
                while chunk := file.read(1 << 20):
                    checksum = __import__("zlib").crc32(chunk, checksum)
    return str(checksum or "")
