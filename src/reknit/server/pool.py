"""The queue, and a bounded number of worker processes. The journal holds what must not be lost."""

import contextlib
import fcntl
import json
import os
import queue
import secrets
import shlex
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Iterator
from typing import IO, Any

from reknit import folders
from reknit.journal import Journal
from reknit.records.job import ReknitError
from reknit.secrets import Masker
from reknit.server.events import Changed
from reknit.server.plan import plan
from reknit.server.schemas import OPEN, NewJob, Summary
from reknit.server.site import Site, submissions
from reknit.server.store import Store

# Without -P, a project's own json.py would be imported into Reknit.
WORKER = (sys.executable, "-P", "-m", "reknit.server.worker")
SWEEP_SECONDS = 2
KILL_SECONDS = 5
INTERRUPTED = Changed("interrupted", "the server stopped while this job ran")


class Pool:
    def __init__(self, store: Store, site: Site, size: int) -> None:
        self.size = size
        self.stopping = threading.Event()
        self._store, self._site = store, site
        self._waiting: queue.SimpleQueue[int | None] = queue.SimpleQueue()
        self._running: dict[int, subprocess.Popen[bytes]] = {}
        self._stopped: dict[int, Changed] = {}
        self._turn = threading.Lock()
        self._threads = [threading.Thread(target=self._serve) for _ in range(size)]
        self._threads.append(threading.Thread(target=self._keep_sweeping))
        # Each server locks one byte of this file for as long as it lives.
        self._servers = os.open(f"{folders.state()}/servers", os.O_CREAT | os.O_RDWR, 0o600)
        self._id = secrets.randbits(48)
        fcntl.lockf(self._servers, fcntl.LOCK_EX, 1, self._id)

    def start(self) -> None:
        self._sweep()
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """What is queued stays so, for the next server in this folder."""
        with self._turn:
            self.stopping.set()
            for job in self._running:
                self._end(job, INTERRUPTED)
        for _ in self._threads:
            self._waiting.put(None)
        for thread in self._threads:
            thread.join()

    def submit(self, request: NewJob) -> Summary | None:
        """None if the queue is full."""
        job, mask = plan(request, self._site, submissions()).job, Masker().mask
        details = {"command": mask(shlex.join(job.words)), "bug": mask(job.settings.bug)}
        details["origin"] = "submitted" if request.files else "project"
        queued = self._store.create(self._id, self._site.cwd, details, request.model_dump_json())
        if queued:
            self._waiting.put(queued.id)
        return queued

    def cancel(self, job: int) -> bool:
        with self._turn:
            if job in self._running:
                self._end(job, Changed("cancelled"))
                return True
            return self._store.move(job, "queued", Changed("cancelled"))

    def _end(self, job: int, why: Changed) -> None:
        """The worker stops by itself once its stdin closes, unless native code holds it up."""
        process = self._running[job]
        assert process.stdin
        self._stopped.setdefault(job, why)
        with contextlib.suppress(BrokenPipeError):
            process.stdin.close()
        timer = threading.Timer(KILL_SECONDS, process.kill)
        timer.daemon = True
        timer.start()

    def _serve(self) -> None:
        while (job := self._waiting.get()) is not None:
            try:
                if process := self._launch(job):
                    self._follow(job, process)
            except Exception as error:  # a full disk, say: later jobs may fare better
                if not isinstance(error, ReknitError | OSError):
                    traceback.print_exc()
                for status in OPEN:
                    with contextlib.suppress(Exception):
                        self._store.move(job, status, Changed("failed", str(error)))

    def _launch(self, job: int) -> subprocess.Popen[bytes] | None:
        request, refusal = self._store.request(job), self._store.refusals.get(job)
        orders = json.dumps([job, self._site, request, refusal]).encode()
        with self._turn:
            if self.stopping.is_set() or not self._store.move(job, "queued", Changed("running")):
                return None
            pipe = subprocess.PIPE
            process = self._running[job] = subprocess.Popen(
                WORKER, cwd=self._site.cwd, stdin=pipe, stdout=pipe, start_new_session=True
            )
        assert process.stdin
        # Outside the turn, as a large request waits for the worker. It may be cancelled by now.
        with contextlib.suppress(BrokenPipeError, ValueError):
            process.stdin.write(orders + b"\n")
            process.stdin.flush()
        return process

    def _follow(self, job: int, process: subprocess.Popen[bytes]) -> None:
        ending = Changed("failed", "the job's process ended with no result")
        verdict = None
        assert process.stdout
        try:
            for lines in _batches(process.stdout):
                events: list[Any] = [*map(json.loads, lines)]
                for event in events:
                    if event["event"] == "finished":
                        ending, verdict = Changed("finished", event["message"]), event["verdict"]
                    elif event["event"] == "changed" and not verdict:
                        ending = Changed(event["status"], event["message"])
                pairs = zip(lines, events, strict=True)
                self._store.append(
                    job, [text for text, each in pairs if each["event"] != "changed"]
                )
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            with self._turn, process:
                del self._running[job]
                stopped = self._stopped.pop(job, None)
        if os.path.exists(folders.unfinished_write()):
            Journal().close()
        # A repair that was written before the word to stop came is a repair all the same.
        if stopped and verdict not in ("verified", "repaired"):
            ending, verdict = stopped, None
        self._store.move(job, "running", ending, verdict)

    def _keep_sweeping(self) -> None:
        while not self.stopping.wait(SWEEP_SECONDS):
            with contextlib.suppress(ReknitError):
                self._sweep()

    def _sweep(self) -> None:
        """Take up what servers that have died left open."""
        jobs = self._store.open_jobs()
        with contextlib.ExitStack() as stack:
            servers = {server for _, _, server, _ in jobs} - {self._id}
            dead = {server for server in servers if stack.enter_context(self._outlived(server))}
            adopted = []
            for job, status, server, folder in self._store.open_jobs() if dead else ():
                if server in dead and status == "running":
                    self._store.move(job, "running", INTERRUPTED)
                elif server in dead and os.fsdecode(folder) == self._site.cwd:
                    adopted.append(job)
            self._store.adopt(adopted, self._id)
        for job in adopted:
            self._waiting.put(job)

    @contextlib.contextmanager
    def _outlived(self, server: int) -> Iterator[bool]:
        """Whether that server has died. If so, no other takes up its jobs meanwhile."""
        try:
            fcntl.lockf(self._servers, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, server)
        except (BlockingIOError, PermissionError):
            yield False
            return
        try:
            yield True
        finally:
            fcntl.lockf(self._servers, fcntl.LOCK_UN, 1, server)


def _batches(stream: IO[bytes]) -> Iterator[list[str]]:
    """All the whole lines that have come so far, so that a burst costs one transaction."""
    rest = b""
    while data := os.read(stream.fileno(), 1 << 20):
        *lines, rest = (rest + data).split(b"\n")
        yield [line.decode() for line in lines]
