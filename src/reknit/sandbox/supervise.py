"""Collect a confined process's output in bounded memory, and end it at a cap."""

import hashlib
import os
import select
import subprocess
import time
from collections.abc import Callable

from reknit.records.job import Ending
from reknit.running.process import GRACE_SECONDS
from reknit.running.stdout import KEPT_OUTPUT
from reknit.seams.sandbox import Confined

KEPT_ERRORS = 4000
CHECK_SECONDS = 0.05


def supervise(
    process: subprocess.Popen[bytes],
    seconds: float,
    alarm: Callable[[], None],
    exceeded_cap: Callable[[], str | None],
) -> Confined:
    """`alarm` asks for the stack when time is up; `exceeded_cap` is called now and then."""
    assert process.stdout and process.stderr
    stdout = process.stdout.fileno()
    streams = [stdout, process.stderr.fileno()]
    output, errors, digest = bytearray(), b"", hashlib.blake2b()
    started = checked = time.monotonic()
    timed_out, exceeded = False, None
    # The sandbox's own process holds both pipes, so they stay open for as long as anything runs.
    while streams:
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
            checked, exceeded = now, exceeded or exceeded_cap()
            if now - started > seconds and not timed_out:
                timed_out = True
                alarm()
            if exceeded or now - started > seconds + GRACE_SECONDS:
                process.kill()
    ending = Ending(process.wait(), time.monotonic() - started, timed_out)
    text = errors.decode(errors="replace")
    return Confined(ending, bytes(output), digest.hexdigest(), text, exceeded)
