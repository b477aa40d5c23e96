"""Docker or podman: no network, a read-only root, no capabilities, and caps that the kernel keeps.

An image supplies the system folders. With none, the machine's own are mounted in an empty one.
"""

import contextlib
import os
import select
import shlex
import shutil
import stat
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reknit.running.process import ALARM, GRACE_SECONDS
from reknit.sandbox import copying, limits, scratch
from reknit.sandbox.layout import within
from reknit.sandbox.network import Network
from reknit.sandbox.session import Run, Session
from reknit.sandbox.supervise import started, supervise
from reknit.seams.sandbox import Confined, Enclosure, SandboxError

EMPTY_IMAGE = "localhost/reknit-empty"
EMPTY_ARCHIVE = bytes(1024)
IMAGE_FOLDERS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/sys")
CONTROL = "/.reknit"
BEGUN = "reknit-trial-begins"  # on stderr, after any warnings of the engine's
CORES = 2
THREADS_A_PROCESS = 4  # the kernel counts threads too
MAX_DESCRIPTORS = 1024
ENGINE_SECONDS = 60
ISOLATION = (
    *("--read-only", "--cap-drop=ALL", "--security-opt=no-new-privileges"),
    *("--security-opt=label=disable", "--pull=never", "--log-driver=none"),
)
# Docker relays stdin, and reads ahead. podman can hand over the stream itself, as descriptor 3.
LAUNCH = {
    "docker": ("docker", "run", "--interactive"),
    "podman": ("/bin/sh", "-c", 'exec podman run --preserve-fds=1 "$@" 3<&0 </dev/null', "sh"),
}
TAKE_STDIN = {"docker": "exec 3<&0", "podman": ""}
# Its first process waits at the gate, and ends the container when Reknit's end of that closes.
# Debian's sh cannot open a descriptor above 9.
ENTRY = f"""
exec 4<{CONTROL}/gate
: >{CONTROL}/waiting
read -r line <&4 || exit
printf {BEGUN} >&2
(while read -r line; do kill -"$line" -1; done; kill -KILL -1) <&4 >/dev/null 2>&1 &
shell=$(command -v bash) && shell="$shell -p" || shell=sh
(exec $shell {CONTROL}/start <&3 3<&- 4<&-)
"""


@dataclass(frozen=True)
class Container:
    engine: str
    image: str | None
    network: Network

    @property
    def fix(self) -> str:
        if not shutil.which(self.engine):
            package = {"docker": "docker.io"}.get(self.engine, self.engine)
            return f"install it, as in `sudo apt install {package}`"
        pull = f"`{self.engine} pull {shlex.quote(self.image)}`, and " if self.image else ""
        return f"run {pull}`{self.engine} info` to see that it works"

    def open(self, enclosure: Enclosure) -> Session:
        if not shutil.which(self.engine):
            raise SandboxError(f"{self.engine} is not installed")
        try:
            self._ask("image", "inspect", self.image or EMPTY_IMAGE)
        except SandboxError:
            if self.image:
                raise
            self._ask("import", "-", EMPTY_IMAGE, given=EMPTY_ARCHIVE)
        return Session(enclosure, self.network, self._confine)

    def _ask(self, *words: str, given: bytes = b"") -> str:
        try:
            done = subprocess.run(
                [self.engine, *words], input=given, capture_output=True, timeout=ENGINE_SECONDS
            )
        except subprocess.TimeoutExpired as error:
            raise SandboxError(f"{self.engine} does not answer") from error
        if done.returncode:
            raise SandboxError(_last_line(done.stderr.decode(errors="replace")))
        return done.stdout.decode()

    def _confine(self, run: Run) -> Confined:
        with contextlib.ExitStack() as stack:
            name, control = os.path.basename(run.folder), f"{run.folder}/control"
            os.mkdir(control)
            os.mkfifo(f"{control}/gate")
            stack.enter_context(_lent(run.keep, control))
            gate = stack.enter_context(open(f"{control}/gate", "r+b", buffering=0))
            with open(f"{control}/start", "wb") as script:
                script.write(os.fsencode(_script(run)))
            words = [*LAUNCH[self.engine], "--rm", "--name", name]
            words += [*self._options(), *self._mounts(run), "--entrypoint=/bin/sh"]
            words += [self.image or EMPTY_IMAGE, "-c", TAKE_STDIN[self.engine] + ENTRY]
            process = stack.enter_context(started(words, os.environ, run.stdin))

            def end() -> None:
                """Killing the engine's client alone would leave the container running."""
                gate.close()
                try:
                    process.wait(GRACE_SECONDS)
                except subprocess.TimeoutExpired:
                    with contextlib.suppress(SandboxError):
                        self._ask("kill", name)

            def alarm() -> None:
                if not gate.closed:
                    gate.write(b"%d\n" % ALARM)

            stack.callback(end)
            if not _comes_up(process, f"{control}/waiting"):
                errors = supervise(process, replace(run, seconds=0), alarm, list, end).errors
                raise SandboxError(f"the container could not start ({_last_line(errors)})")
            first = int(self._ask("inspect", "--format={{.State.Pid}}", name))
            stack.enter_context(self.network.relayed(first))
            gate.write(b"\n")
            result = supervise(process, run, alarm, lambda: limits.sizes(first), end)
        result = replace(result, errors=result.errors.split(BEGUN, 1)[-1])
        # A probed script that did start may end with these statuses by a fault of its own.
        has_started = run.keep and not _last_line(result.errors).startswith(
            (CONTROL, run.command[0])
        )
        if self.image and result.ending.status in (126, 127) and not has_started:
            raise SandboxError(
                f"{self.image} cannot run the program ({_last_line(result.errors)}); "
                "name an image that can, or none to use this machine's programs"
            )
        return result

    def _options(self) -> Iterator[str]:
        yield from ISOLATION
        yield f"--network={'host' if self.network.is_open else 'none'}"
        yield f"--cpus={min(CORES, os.cpu_count() or 1)}"
        # The kernel's caps lie above those that are watched, which can say why a trial ended.
        memory = limits.MAX_MEMORY * 3 // 2
        yield from (f"--memory={memory}", f"--memory-swap={memory}")
        yield f"--pids-limit={limits.MAX_PROCESSES * THREADS_A_PROCESS}"
        caps = {"data": limits.MAX_MEMORY, "fsize": limits.MAX_FILE, "core": 0}
        # An engine's own values for these two may be more than it has the right to set.
        caps |= {"nofile": MAX_DESCRIPTORS, "nproc": limits.MAX_PROCESSES * 16}
        yield from (f"--ulimit={name}={cap}:{cap}" for name, cap in caps.items())
        if self.engine == "podman":
            yield from ("--read-only-tmpfs=false", "--http-proxy=false")
            yield from ["--no-hosts"] * (not self.image)  # the machine's own is shown
            yield "--user=0:0"  # which is whoever runs podman
        else:
            yield f"--user={os.getuid()}:{os.getgid()}"

    def _mounts(self, run: Run) -> Iterator[str]:
        layout, root = copying.layout(run.enclosure), f"{run.folder}/root"
        left_out = copying.fill(root, layout, run.patched)
        own = [path for path in (*layout.empty, *layout.copies) if path not in left_out]
        mounts = {path: (root + path, "rw") for path in own}
        shown = [*layout.system, *layout.readable, *left_out]
        mounts |= {path: (path, "ro") for path in shown}
        for link, target in layout.links.items():
            if within(link, layout.empty):
                os.makedirs(os.path.dirname(root + link), exist_ok=True)
                os.symlink(target, root + link)
            elif within(target, list(mounts)) and os.path.exists(target):
                mounts[link] = (root + target, "rw") if within(target, own) else (target, "ro")
        mounts |= dict.fromkeys(layout.host_sockets(), (os.devnull, "ro"))
        theirs = IMAGE_FOLDERS if self.image else ("/sys",)
        mounts = {
            path: mount for path, mount in mounts.items() if path in own or not within(path, theirs)
        }
        mounts |= {path: (copy, "ro") for path, copy in run.patched.items()}
        if shared := run.enclosure.shared:
            mounts[shared] = shared, "rw"
        mounts[CONTROL] = f"{run.folder}/control", "rw"
        for target, (source, mode) in sorted(mounts.items()):
            # Else the engine would make the mount point, perhaps as a user that we are not.
            if within(target, own) and not os.path.lexists(root + target):
                os.makedirs(os.path.dirname(root + target), exist_ok=True)
                (Path.mkdir if os.path.isdir(source) else Path.touch)(Path(root + target))
            fields = ["type=bind", f"source={source}", f"target={target}"]
            fields += ["readonly"] * (mode == "ro")
            yield "--mount=" + ",".join('"' + field.replace('"', '""') + '"' for field in fields)


def _script(run: Run) -> str:
    variables = dict(run.enclosure.environment)
    search = shlex.quote(variables.pop("PATH", os.defpath))
    lines = [f"cd {shlex.quote(run.enclosure.cwd)} || exit 126"]
    # A shell cannot open a file both to read and to append, so it reads to the end.
    lines += [f"exec {n}<>{CONTROL}/{n}; cat <&{n} >/dev/null" for n in run.keep]
    lines += [
        f"command export {shlex.quote(f'{name}={value}')} 2>/dev/null"
        for name, value in variables.items()
    ]
    lines += [f'export PATH={search}:"$PATH"', f"set -- {shlex.join(run.command)}"]
    # An image may keep the interpreter in another place.
    lines += ['for program in "$1" "${1##*/}" "${1##*/}3" "$1"; do']
    lines += ['command -v "$program" >/dev/null && break; done', 'shift; exec "$program" "$@"']
    return "\n".join(lines)


@contextlib.contextmanager
def _lent(descriptors: Sequence[int], folder: str) -> Iterator[None]:
    """An engine passes no descriptors, so each file is copied in, and back afterwards."""
    with contextlib.ExitStack() as stack:
        copies = {n: stack.enter_context(open(f"{folder}/{n}", "w+b", 0)) for n in descriptors}
        for number, copy in copies.items():
            if not stat.S_ISREG((status := os.fstat(number)).st_mode):
                raise SandboxError("a container cannot be given a pipe or a socket")
            copy.write(os.pread(number, status.st_size, 0))
        yield
        for number, copy in copies.items():
            copy.seek(0)
            scratch.refill(number, copy.read())


def _comes_up(process: subprocess.Popen[bytes], sign: str) -> bool:
    assert process.stdout
    deadline = time.monotonic() + ENGINE_SECONDS
    while not os.path.exists(sign):
        if select.select([process.stdout], [], [], 0.005)[0] or time.monotonic() > deadline:
            return os.path.exists(sign)
    return True


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
