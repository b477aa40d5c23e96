"""Collect a confined process's output in bounded memory, and end it at a cap."""

import contextlib
import hashlib
import os
import select
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence

from reknit.records.job import Ending
from reknit.running.process import GRACE_SECONDS
from reknit.running.stdout import KEPT_ERRORS, KEPT_OUTPUT
from reknit.sandbox import limits
from reknit.sandbox.session import Run
from reknit.seams.sandbox import Confined

CHECK_SECONDS = 0.05


@contextlib.contextmanager
def started(
    command: Sequence[str],
    environment: Mapping[str, str],
    stdin: int,
    keep: Sequence[int] = (),
    cwd: str = "/",
) -> Iterator[subprocess.Popen[bytes]]:
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command,
        env=environment,
        cwd=cwd,
        stdin=stdin,
        stdout=pipe,
        stderr=pipe,
        pass_fds=keep,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def supervise(
    process: subprocess.Popen[bytes],
    run: Run,
    alarm: Callable[[], None],
    sizes: Callable[[], Sequence[int]],
    kill: Callable[[], None] | None = None,
) -> Confined:
    """`alarm` asks for the stack when time is up; `sizes` gives each process's memory."""
    seconds = run.seconds
    assert process.stdout and process.stderr
    stdout = process.stdout.fileno()
    streams = [stdout, process.stderr.fileno()]
    output, errors, digest = bytearray(), b"", hashlib.blake2b()
    began = checked = time.monotonic()
    timed_out, exceeded = False, None
    while streams and checked - began < seconds + 2 * GRACE_SECONDS:
        for stream in select.select(streams, [], [], CHECK_SECONDS)[0]:
            data = os.read(stream, 1 << 16)
            if not data:
                streams.remove(stream)
            elif stream == stdout:
                digest.update(data)
                output += data[: KEPT_OUTPUT - len(output)]
            else:
                errors = (errors + data)[-KEPT_ERRORS:]
        now = time.monotonic()
        if now - checked >= CHECK_SECONDS:
            checked, exceeded = now, exceeded or limits.exceeded(sizes())
            if now - began > seconds and not timed_out:
                timed_out = True
                alarm()
            # What a program has left running may be holding the pipes.
            is_over = process.poll() is not None or now - began > seconds + GRACE_SECONDS
            if is_over or exceeded or run.is_unwanted():
                (kill or process.kill)()
    ending = Ending(process.wait(), time.monotonic() - began, timed_out)
    text = errors.decode(errors="replace")
    return Confined(ending, bytes(output), digest.hexdigest(), text, exceeded)
