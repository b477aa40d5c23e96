"""See that a back end holds, with files and a loopback server made for the purpose."""

import contextlib
import os
import select
import socket
import sys
from pathlib import Path

from reknit.sandbox import scratch
from reknit.seams.sandbox import Enclosure, Sandbox, SandboxError

SECONDS = 60
TRIAL = """
import _socket, posix, sys
print(open("patched").read(), end="")
open("written", "w").close()
for attempt in (
    lambda: print(open(sys.argv[1] + "/hidden").read()),
    lambda: open(sys.argv[1] + "/shown", "w"),
    lambda: posix.chmod(sys.argv[1] + "/shown", 0o700),
    lambda: _socket.socket().connect(("127.0.0.1", int(sys.argv[2]))),
):
    try:
        attempt()
    except OSError:
        pass
"""


def require_sound(sandbox: Sandbox) -> None:
    with scratch.folder() as folder, socket.create_server(("127.0.0.1", 0)) as server:
        project, shown, hidden = (Path(folder, name) for name in ("project", "shown", "hidden"))
        project.mkdir()
        for file in (project / "patched", shown, hidden):
            file.write_text(file.name)
        before = shown.stat()
        python = os.path.realpath(sys.executable)
        enclosure = Enclosure(
            str(project),
            {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ},
            (sys.base_prefix, python, str(shown)),
            (str(project),),
        )
        command = [python, "-I", "-S", "-c", TRIAL, folder, str(server.getsockname()[1])]
        with contextlib.closing(sandbox.open(enclosure)) as session, open(os.devnull) as stdin:
            patch = {str(project / "patched"): b"new"}
            result = session.run(command, patch, stdin.fileno(), [], SECONDS)
        if result.ending.status:
            last = result.errors.strip().rpartition("\n")[2] or f"status {result.ending.status}"
            raise SandboxError(f"it cannot run a program ({last})")
        faults = {
            "read a hidden file": b"hidden" in result.output,
            "changed a real file": shown.stat().st_ctime_ns != before.st_ctime_ns,
            "wrote in the real project": (project / "written").exists(),
            "reached the network": bool(select.select([server], [], [], 0)[0]),
            "did not see its patch": not result.output.startswith(b"new"),
        }
    if found := [fault for fault, happened in faults.items() if happened]:
        raise SandboxError(f"it failed its check: a trial {' and '.join(found)}")
