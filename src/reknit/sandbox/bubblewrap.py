"""bubblewrap 0.11+: an empty root with only what the run needs, and a copy-on-write project."""

import contextlib
import json
import os
import resource
import shutil
from collections.abc import Iterator

from reknit.folders import inside
from reknit.running.process import ALARM
from reknit.sandbox import limits
from reknit.sandbox.layout import Layout, within
from reknit.sandbox.network import Network
from reknit.sandbox.session import Run, Session
from reknit.sandbox.supervise import started, supervise
from reknit.seams.sandbox import Confined, Enclosure, SandboxError

ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")


class Bubblewrap:
    fix = "install bubblewrap 0.11 or later, as in `sudo apt install bubblewrap`"

    def __init__(self, network: Network) -> None:
        self._network = network

    def open(self, enclosure: Enclosure) -> Session:
        if not shutil.which("bwrap"):
            raise SandboxError("bwrap is not installed")
        return Session(enclosure, self._network, self._confine)

    def _confine(self, run: Run) -> Confined:
        with contextlib.ExitStack() as stack:
            opened: list[int] = []
            options = [*ISOLATION, *["--share-net"] * self._network.is_open]
            options += _mounts(run.enclosure, opened)
            for path, copy in run.patched.items():
                options += ["--ro-bind", copy, path]
            (info, info_end), (gate_end, gate) = os.pipe(), os.pipe()
            stack.callback(os.close, gate)
            info_file = stack.enter_context(open(info, "rb"))
            opened += [info_end, gate_end]
            options += ["--info-fd", str(info_end), "--block-fd", str(gate_end)]
            words = [
                str(shutil.which("bwrap")),
                *options,
                "--chdir",
                run.enclosure.cwd,
                "--",
                *run.command,
            ]
            try:
                process = stack.enter_context(
                    started(words, run.enclosure.environment, run.stdin, (*run.keep, *opened))
                )
            finally:
                for descriptor in opened:
                    os.close(descriptor)
            # The sandbox waits at the gate, so that its limits are set before the program starts.
            init = json.loads(info_file.read() or "{}").get("child-pid")
            if init:
                with contextlib.suppress(ProcessLookupError, BrokenPipeError):
                    for kind, cap in limits.for_each_process().items():
                        resource.prlimit(init, kind, (cap, cap))
                    stack.enter_context(self._network.relayed(init))
                    os.write(gate, b"go")
            result = supervise(process, run, lambda: _alarm(init), lambda: limits.sizes(init))
        if result.errors.startswith("bwrap: "):
            raise SandboxError(f"the sandbox could not start ({result.errors.splitlines()[0]})")
        return result


def _mounts(enclosure: Enclosure, opened: list[int]) -> Iterator[str]:
    # A folder with another mount inside cannot be overlaid, and stays read-only.
    mounted = _mount_points()
    layout = Layout.of(
        enclosure,
        lambda path: not any(each != path and inside(each, path) for each in mounted),
    )
    yield from ("--dev", "/dev", "--proc", "/proc")
    yield from ("--size", str(limits.MAX_FILE), "--tmpfs", "/tmp")
    for path in layout.system:
        yield from ("--ro-bind", path, path)
    for path in layout.empty:
        yield from ("--tmpfs" if within(path, layout.system) else "--dir", path)
    for path in sorted(layout.readable + layout.copies):  # parents first
        if path in layout.readable:
            yield from ("--ro-bind", path, path)
        elif os.path.isdir(path):
            yield from ("--overlay-src", path, "--tmp-overlay", path)
        elif os.access(path, os.R_OK) and os.path.getsize(path) <= limits.MAX_FILE:
            opened.append(os.open(path, os.O_RDONLY))
            is_read_only = within(path, layout.system + layout.readable)
            yield from ("--bind-data" if is_read_only else "--file", str(opened[-1]), path)
    if enclosure.shared:
        yield from ("--bind", enclosure.shared, enclosure.shared)
    for link, target in layout.links.items():
        yield from ("--symlink", target, link)
    for socket in layout.host_sockets():
        yield from ("--ro-bind", "/dev/null", socket)


def _mount_points() -> list[str]:
    with open("/proc/self/mounts", "rb") as table:
        return [os.fsdecode(row.split()[1].replace(b"\\040", b" ")) for row in table]


def _alarm(init: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(init, ALARM)
