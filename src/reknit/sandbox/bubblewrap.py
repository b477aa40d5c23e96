"""bubblewrap 0.11+: an empty root with only what the run needs, and a copy-on-write project."""

import contextlib
import glob
import json
import os
import resource
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence

from reknit.folders import home, inside
from reknit.running.process import ALARM
from reknit.sandbox.supervise import supervise
from reknit.seams.sandbox import Confined, Enclosure, SandboxError

MAX_PROCESSES = 256
MAX_MEMORY = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2
MAX_FILE = 1 << 30
SYSTEM = ("/usr", "/bin", "/sbin", "/lib*", "/etc", "/opt", "/sys", "/nix/store", "/snap")
ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
INSTALL = "install bubblewrap 0.11 or later, as in `sudo apt install bubblewrap`"


class Bubblewrap:
    def open(self, enclosure: Enclosure) -> "Session":
        program = shutil.which("bwrap")
        if not program:
            raise SandboxError(f"there is no sandbox; {INSTALL}")
        return Session(program, enclosure)


class Session:
    def __init__(self, program: str, enclosure: Enclosure) -> None:
        self._program = program
        self._enclosure = enclosure
        self._scratch = tempfile.TemporaryDirectory(prefix="reknit-")

    def close(self) -> None:
        self._scratch.cleanup()

    def run(
        self,
        command: Sequence[str],
        files: Mapping[str, bytes],
        stdin: int,
        keep: Sequence[int],
        seconds: float,
    ) -> Confined:
        with contextlib.ExitStack() as stack:
            opened: list[int] = []
            mounts = [*self._mounts(opened), *self._patched(files)]
            (info, info_end), (gate_end, gate) = os.pipe(), os.pipe()
            stack.callback(os.close, gate)
            info_file = stack.enter_context(open(info, "rb"))
            opened += [info_end, gate_end]
            options = [*ISOLATION, *mounts, "--info-fd", str(info_end), "--block-fd", str(gate_end)]
            try:
                process = subprocess.Popen(
                    [self._program, *options, "--chdir", self._enclosure.cwd, "--", *command],
                    env=self._enclosure.environment,
                    stdin=stdin,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    pass_fds=(*keep, *opened),
                )
            finally:
                for descriptor in opened:
                    os.close(descriptor)
            stack.enter_context(process)
            stack.callback(process.kill)
            # The sandbox waits at the gate, so that its limits are set before the program starts.
            init = json.loads(info_file.read() or "{}").get("child-pid")
            if init:
                with contextlib.suppress(ProcessLookupError, BrokenPipeError):
                    _limit(init)
                    os.write(gate, b"go")
            result = supervise(process, seconds, lambda: _alarm(init), lambda: _exceeded_cap(init))
        if result.errors.startswith("bwrap: "):
            problem = result.errors.splitlines()[0]
            advice = f"; {INSTALL}" if "Unknown option" in problem else ""
            raise SandboxError(f"the sandbox could not start ({problem}){advice}")
        return result

    def _mounts(self, opened: list[int]) -> Iterator[str]:
        enclosure = self._enclosure
        system = [path for pattern in SYSTEM for path in glob.glob(pattern)]
        for link in filter(os.path.islink, system):
            yield from ("--symlink", os.readlink(link), link)
        yield from ("--dev", "/dev", "--proc", "/proc", "--size", str(MAX_FILE), "--tmpfs", "/tmp")
        system = [path for path in system if not os.path.islink(path)]
        for path in system:
            yield from ("--ro-bind", path, path)
        if any(inside(home(), path) for path in system):
            yield from ("--tmpfs", home())
        for folder in enclosure.empty:
            if not any(inside(os.path.realpath(folder), path) for path in system):
                yield from ("--dir", os.path.realpath(folder))

        # A folder with another mount inside cannot be overlaid, and stays read-only.
        mounted = _mount_points()
        copies = _outermost(enclosure.writable, ["/sys"])
        plain = [
            path for path in copies if any(each != path and inside(each, path) for each in mounted)
        ]
        copies = [path for path in copies if path not in plain and path not in system]
        covered = [path for path in system if not inside(home(), path)] + copies
        readable = _outermost([*enclosure.readable, *plain], covered)
        for path in sorted(readable + copies):  # parents first
            if path in readable:
                yield from ("--ro-bind", path, path)
            elif os.path.isdir(path):
                yield from ("--overlay-src", path, "--tmp-overlay", path)
            elif os.path.getsize(path) <= MAX_FILE and os.access(path, os.R_OK):
                opened.append(os.open(path, os.O_RDONLY))
                is_read_only = any(inside(path, folder) for folder in system + readable)
                yield from ("--bind-data" if is_read_only else "--file", str(opened[-1]), path)
        if enclosure.shared:
            yield from ("--bind", enclosure.shared, enclosure.shared)
        visible = covered + readable
        for link in _links((*enclosure.readable, *enclosure.writable, *enclosure.empty)):
            if not any(inside(link, path) for path in visible) and link not in glob.glob("/[bsl]*"):
                yield from ("--symlink", os.path.realpath(link), link)
        # A read-only mount does not stop a connection to a socket in it. An overlay does.
        for socket in _host_sockets():
            if any(inside(socket, path) for path in system + readable):
                yield from ("--ro-bind", "/dev/null", socket)

    def _patched(self, files: Mapping[str, bytes]) -> Iterator[str]:
        for number, (path, content) in enumerate(files.items()):
            copy = os.path.join(self._scratch.name, f"{threading.get_ident()}-{number}")
            with contextlib.suppress(FileNotFoundError):
                os.unlink(copy)  # a run that is still going may have it mounted
            with open(copy, "wb") as file:
                file.write(content)
            original = os.stat(path)
            os.chmod(copy, original.st_mode & 0o755 | 0o600)
            # With the original's size and time, it would be run from a stale .pyc.
            os.utime(copy, (original.st_atime, original.st_mtime + 3600))
            yield from ("--ro-bind", copy, path)


def _outermost(paths: Sequence[str], covered: Sequence[str]) -> list[str]:
    """The files and folders that exist and lie in no other."""
    kept: list[str] = []
    for path in sorted(
        {os.path.realpath(path) for path in paths}, key=lambda path: path.split(os.sep)
    ):
        if not any(inside(path, other) for other in (*covered, *kept[-1:], "/dev", "/proc")):
            kept += [path] * (os.path.isfile(path) or os.path.isdir(path))
    return kept


def _links(paths: Sequence[str]) -> set[str]:
    """The symbolic links on the way to the paths, each named by its real folder."""
    links = set()
    waiting = [path for path in paths if os.path.realpath(path) != path]
    while waiting:
        folder, name = os.path.split(waiting.pop())
        link = os.path.join(os.path.realpath(folder), name)
        if name and link not in links and not link.startswith(("/dev/", "/proc/")):
            waiting.append(folder)
            if os.path.islink(link):
                links.add(link)
                waiting.append(os.path.join(os.path.dirname(link), os.readlink(link)))
    return links


def _mount_points() -> list[str]:
    with open("/proc/self/mounts", "rb") as table:
        return [os.fsdecode(row.split()[1].replace(b"\\040", b" ")) for row in table]


def _host_sockets() -> set[str]:
    with open("/proc/net/unix", "rb") as table:
        names = {os.fsdecode(row.split(maxsplit=7)[-1].strip()) for row in table}
    return {os.path.realpath(name) for name in names if name[:1] == "/" and os.path.exists(name)}


def _limit(process: int) -> None:
    # A limit on address space would crash runtimes that reserve far more than they use.
    caps = {
        resource.RLIMIT_DATA: MAX_MEMORY,
        resource.RLIMIT_FSIZE: MAX_FILE,
        resource.RLIMIT_CORE: 0,
    }
    for kind, cap in caps.items():
        hard = resource.getrlimit(kind)[1]
        value = cap if hard == resource.RLIM_INFINITY else min(cap, hard)
        resource.prlimit(process, kind, (value, value))


def _alarm(init: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(init, ALARM)


def _exceeded_cap(init: int) -> str | None:
    """Kernel limits hold for one process each, and root is exempt from the one on their number."""
    table = f"/proc/{init}/root/proc"
    pages = 0
    try:
        if os.path.samefile(table, "/proc"):  # not set up yet
            return None
        processes = [name for name in os.listdir(table) if name.isdecimal()]
        if len(processes) > MAX_PROCESSES:
            return f"more than {MAX_PROCESSES} processes"
        for name in processes:
            with contextlib.suppress(OSError, IndexError), open(f"{table}/{name}/statm") as file:
                pages += int(file.read().split()[1])
    except OSError:
        return None
    too_much = pages * os.sysconf("SC_PAGE_SIZE") > MAX_MEMORY
    return f"more than {MAX_MEMORY >> 20} MB of memory" if too_much else None
