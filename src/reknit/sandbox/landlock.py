"""Landlock: it needs nothing installed and no namespaces. `warden` says how it is done."""

import contextlib
import marshal
import os
import sys
from dataclasses import dataclass

from reknit.running.process import ALARM
from reknit.sandbox import limits
from reknit.sandbox.layout import Layout
from reknit.sandbox.network import Network
from reknit.sandbox.session import Run, Session
from reknit.sandbox.supervise import started, supervise
from reknit.seams.sandbox import Confined, Enclosure, SandboxError

MACHINES = ("x86_64", "aarch64")
LATEST_VERSION = 6  # of Landlock's, that the warden makes use of
# As a package of its own, the warden starts without importing the rest of Reknit.
START = "import sys; sys.path.append(sys.argv.pop()); from warden.main import main; main()"


@dataclass(frozen=True)
class Landlock:
    network: Network
    fix = "use Linux 5.13 or later with `landlock` in its `lsm=` list, and with ptrace allowed"

    def open(self, enclosure: Enclosure) -> Session:
        if os.uname().machine not in MACHINES:
            raise SandboxError(f"it runs only on {' and '.join(MACHINES)}")
        return Session(enclosure, self.network, self._confine)

    def _confine(self, run: Run) -> Confined:
        with (
            open(os.memfd_create("plan"), "wb") as plan,
            open(os.memfd_create("roll"), "rb") as roll,
        ):
            marshal.dump(self._plan(run) | {"roll": roll.fileno()}, plan)
            plan.seek(0)
            python = [sys.executable, "-I", "-S", "-X", "utf8"]
            words = [*python, "-c", START, str(plan.fileno()), os.path.dirname(__file__)]

            def processes() -> list[int]:
                line = os.pread(roll.fileno(), 1 << 16, 0).partition(b"\n")[0]
                return list(map(int, line.split()))

            def alarm() -> None:
                for number in processes():
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(number, ALARM)

            kept = (*run.keep, plan.fileno(), roll.fileno())
            with started(words, os.environ, run.stdin, kept) as warden:
                result = supervise(
                    warden, run, alarm, lambda: [limits.size(f"/proc/{n}") for n in processes()]
                )
        if result.errors.startswith("warden: "):
            problem = result.errors.splitlines()[0].removeprefix("warden: ")
            raise SandboxError(f"the sandbox could not start ({problem})")
        return result

    def _plan(self, run: Run) -> dict[str, object]:
        enclosure, layout = run.enclosure, Layout.of(run.enclosure)
        return {
            "version": LATEST_VERSION,
            "scratch": run.folder,
            "command": list(run.command),
            "cwd": enclosure.cwd,
            "environment": dict(enclosure.environment),
            "limits": limits.for_each_process(),
            "empty": layout.empty,
            "readable": layout.system + layout.readable,
            "copies": layout.copies,
            "links": layout.links,
            "shared": [os.path.realpath(enclosure.shared)] if enclosure.shared else [],
            "patched": run.patched,
            "is_open": self.network.is_open,
            "services": list(self.network.services),
        }
