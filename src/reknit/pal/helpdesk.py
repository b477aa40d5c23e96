"""Take the stopped program's requests, one at a time, while the main thread waits for its end."""

import contextlib
import functools
import os
import socket
import threading
from typing import TYPE_CHECKING

from reknit.pal.log import Log
from reknit.probe.debugger.link import Link
from reknit.running.process import GRACE_SECONDS
from reknit.subjects.real_run import Program

if TYPE_CHECKING:
    from reknit.pal.services import Services


class Helpdesk:
    def __init__(self, program: Program, folder: str, log: Log, trusts: bool, saves: bool) -> None:
        self.address = os.path.join(folder, "pal")
        self.file_names = os.path.join(folder, "order-{}.py")
        self._program, self._log, self._trusts, self._saves = program, log, trusts, saves
        self._server = socket.create_server(self.address, family=socket.AF_UNIX)
        self._is_open = True
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def is_busy(self) -> bool:
        """After closing: whether a request that was given up is still at work."""
        return self._thread.is_alive()

    def close(self) -> None:
        self._is_open = False
        with contextlib.suppress(OSError):
            Link.to(self.address).close()  # to wake it
        self._thread.join(GRACE_SECONDS)

    @functools.cached_property
    def _services(self) -> "Services":
        from reknit.pal.services import Services  # a run that asks for nothing loads none of it

        return Services(self._program, self.file_names, self._log.masker, self._trusts, self._saves)

    def _serve(self) -> None:
        # Should this thread fail, the program must find the door shut, and not wait for ever.
        with self._server, contextlib.suppress(OSError):
            while self._is_open:
                link = Link(self._server.accept()[0])
                with (
                    contextlib.closing(link),
                    contextlib.suppress(ConnectionError, KeyboardInterrupt),
                ):
                    action, content = link.receive()
                    self._log.hear_secrets()
                    self._services.carry_out(link, action, content)
