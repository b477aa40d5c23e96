"""macOS's sandbox-exec. It cannot show one path as another, so a trial runs in a copy elsewhere.

Paths are turned into the copy's on the way in, and back on the way out. The real project is
hidden, so a program that has its own path written into it fails its replay, and gets a suggestion.
"""

import contextlib
import dataclasses
import glob
import hashlib
import os
import re
import shutil
import signal
import stat
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from reknit.running.process import ALARM
from reknit.running.stdout import KEPT_OUTPUT
from reknit.sandbox import copying, limits, scratch
from reknit.sandbox.layout import Layout, within
from reknit.sandbox.network import Network
from reknit.sandbox.session import Run, Session
from reknit.sandbox.supervise import started, supervise
from reknit.seams.sandbox import Confined, Enclosure, SandboxError

SYSTEM = ("/System", "/Library", "/Applications/Xcode.app", "/private/etc", "/private/var/db")
BASICS = """(version 1)
(deny default)
(allow process-fork process-exec sysctl-read ipc-posix-sem file-read-metadata)
(deny process-info*)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow system-socket (socket-domain AF_UNIX))
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
"""
OPEN_NETWORK = """(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SecurityServer")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration")
  (global-name "com.apple.SystemConfiguration.configd"))
"""
SHELL = f'ulimit -c 0; ulimit -f {limits.MAX_FILE >> 10}; exec "$@"'


@dataclass(frozen=True)
class Seatbelt:
    network: Network
    fix = "on macOS, put /usr/bin on PATH, and run Reknit outside any other sandbox"

    def open(self, enclosure: Enclosure) -> Session:
        if not shutil.which("sandbox-exec"):
            raise SandboxError("there is no sandbox-exec")
        if any(host not in ("127.0.0.1", "::1") for host, _ in self.network.services):
            raise SandboxError("on macOS --allow-connect opens only localhost; use --allow-network")
        return Session(enclosure, self.network, self._confine)

    def _confine(self, run: Run) -> Confined:
        enclosure, root = run.enclosure, f"{run.folder}/r"
        layout = copying.layout(enclosure)
        layout.copies.extend(path for path in run.patched if not within(path, layout.copies))
        left_out = copying.fill(root, layout, run.patched)
        for path in left_out:
            os.symlink(path, root + path)
        move = _Move(root, layout.copies, left_out)
        reports = [number for number in run.keep if stat.S_ISREG(os.fstat(number).st_mode)]
        for number in reports:
            scratch.refill(number, move.there(_content(number)))
        os.makedirs(cwd := root + os.path.realpath(enclosure.cwd), exist_ok=True)
        profile = self._profile(enclosure, layout, root, left_out)
        words = [str(shutil.which("sandbox-exec")), *profile, "/bin/sh", "-c", SHELL]
        words += ["sh", *map(move.word, run.command)]
        with started(words, _environment(enclosure, move), run.stdin, run.keep, cwd) as process:
            group = process.pid
            alarm, kill = (partial(_send, group, each) for each in (ALARM, signal.SIGKILL))
            try:
                result = supervise(process, run, alarm, partial(_sizes, group), kill)
            finally:
                kill()
        for number in reports:
            scratch.refill(number, move.back(_content(number)))
        if enclosure.shared:
            move.back_in(enclosure.shared)
        if result.errors.startswith("sandbox-exec: "):
            raise SandboxError(f"the sandbox could not start ({result.errors.splitlines()[0]})")
        output = move.back(result.output)
        is_whole = len(result.output) < KEPT_OUTPUT
        digest = hashlib.blake2b(output).hexdigest() if is_whole else result.digest
        errors = result.errors.replace(root, "")
        return dataclasses.replace(result, output=output, digest=digest, errors=errors)

    def _profile(
        self, enclosure: Enclosure, layout: Layout, root: str, left_out: list[str]
    ) -> Iterator[str]:
        """Paths go in as parameters, so that none is read as code. The last rule that fits wins."""
        writable = [root, *map(os.path.realpath, filter(None, [enclosure.shared]))]
        rules = [
            *(("allow file-read*", path) for path in (*SYSTEM, *layout.system, *layout.readable)),
            *(("deny file-read-data", path) for path in layout.copies),
            *(("allow file-read-data", path) for path in left_out),
            *(("allow file-read* file-read-data file-write* network*", path) for path in writable),
        ]
        profile = BASICS + OPEN_NETWORK * self.network.is_open
        for number, (rule, path) in enumerate(rules):
            profile += f'({rule} (subpath (param "PATH{number}")))\n'
            yield f"-DPATH{number}={path}"
        for port in {port for _, port in self.network.services}:
            profile += f'(allow network-outbound (remote tcp "localhost:{port}"))\n'
        yield from ("-p", profile)


class _Move:
    """Puts the copy's folder before each moved path in a text, and takes it off again."""

    def __init__(self, root: str, moved: list[str], kept: list[str]) -> None:
        self.root, self._prefix = root, os.fsencode(root)
        either = [
            b"|".join(re.escape(os.fsencode(path)) for path in paths) for paths in (kept, moved)
        ]
        whole = [rb"(?:%s)(?![\w.-])" % (each or b"(?!)") for each in either]
        self._start = re.compile(rb"(?<![\w./-])(?!%s)(?=%s)" % tuple(whole))

    def there(self, data: bytes) -> bytes:
        return self._start.sub(lambda _: self._prefix, data)

    def word(self, text: str) -> str:
        return os.fsdecode(self.there(os.fsencode(text)))

    def back(self, data: bytes) -> bytes:
        return data.replace(self._prefix, b"")

    def back_in(self, folder: str) -> None:
        """Reports lie at most one folder down. Deeper are build caches, which must stay as is."""
        for path in map(Path, glob.glob(f"{glob.escape(folder)}/*/*")):
            if path.is_file() and not path.is_symlink():
                if self._prefix in (data := path.read_bytes()) and b"\0" not in data:
                    path.write_bytes(self.back(data))


def _environment(enclosure: Enclosure, move: _Move) -> dict[str, str]:
    variables = {name: move.word(value) for name, value in enclosure.environment.items()}
    # An editable install names the real project, so its folders are put on the path again.
    folders = [
        move.word(path)
        for path in enclosure.readable
        if os.path.isdir(path) and move.word(path) != path
    ]
    search = os.pathsep.join(filter(None, [variables.get("PYTHONPATH"), *folders]))
    return variables | {"TMPDIR": f"{move.root}/tmp", "PYTHONPATH": search}


def _content(descriptor: int) -> bytes:
    return os.pread(descriptor, os.fstat(descriptor).st_size, 0)


def _send(group: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


def _sizes(group: int) -> list[int]:
    table = subprocess.run(["/bin/ps", "-A", "-o", "pgid=", "-o", "rss="], capture_output=True)
    rows = (line.split() for line in table.stdout.splitlines())
    return [int(kilobytes) << 10 for member, kilobytes in rows if int(member) == group]
