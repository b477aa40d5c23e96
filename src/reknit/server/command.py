"""`reknit serve`."""

import contextlib
import errno
import gc
import os
import re
import secrets
import socket
from types import FrameType

import uvicorn

from reknit.cli import options
from reknit.journal import Journal
from reknit.project import Project
from reknit.records.job import ReknitError, UsageError
from reknit.server.api import Services
from reknit.server.app import application
from reknit.server.health import Checks
from reknit.server.pool import Pool
from reknit.server.site import Site
from reknit.server.store import Store
from reknit.server.streams import Streams

LOOPBACK = "127.0.0.1"
PORT = 7356
WORKERS, MAX_WORKERS = 2, 64


def run(words: list[str]) -> int:
    flags = options.parse(words, "serve")
    port, workers = flags.pop("port", None), flags.pop("workers", WORKERS)
    if not 0 <= (port or 0) <= 65535 or not 1 <= workers <= MAX_WORKERS:
        raise UsageError(f"--port must be from 0 to 65535, and --workers from 1 to {MAX_WORKERS}")
    # No job inherits it.
    token = os.environ.pop("REKNIT_TOKEN", "") or secrets.token_urlsafe(24)
    if not re.fullmatch(r"[\w-]{16,}", token, re.ASCII):
        raise UsageError("REKNIT_TOKEN must be 16 or more letters, digits, dashes or underscores")
    cwd, test = os.getcwd(), flags.pop("test", None)
    site = Site(cwd, Project.around(cwd).root, flags, test)
    site.settings()

    with _listen(port) as listener, contextlib.closing(Journal()) as journal:
        streams, checks = Streams(), Checks(site, journal)
        store = Store(journal, streams.wake)
        pool = Pool(store, site, workers)
        app = application(token)
        app.state.services = Services(site, journal, store, pool, streams, checks)
        sandbox = checks.sandbox()
        gc.freeze()  # or each full collection would hold up every request for some 40 ms
        pool.start()
        try:
            address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?token={token}"
            print(f"Reknit is at {address}", flush=True)
            if sandbox.problem:
                print(f"No job can run yet: {sandbox.problem}; {sandbox.fix}", flush=True)
            config = uvicorn.Config(
                app, log_level="error", ws="none", proxy_headers=False, server_header=False
            )
            _Server(config, pool).run([listener])
        finally:
            pool.stop()
    return 0


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, pool: Pool) -> None:
        super().__init__(config)
        self._pool = pool

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """End the open streams, which uvicorn waits for, and return rather than die."""
        self._pool.stopping.set()
        self.force_exit, self.should_exit = self.should_exit, True


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, PORT if port is None else port))
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listen(0)
        reason = os.strerror(error.errno or 0)
        raise ReknitError(f"cannot listen on port {port}: {reason}; try another --port") from error
    # Connections inherit it. Without it, each small event would wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
