"""Read each test's outcome from the events of `go test -json`, which probe/go/go keeps."""

import glob
import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from reknit import files
from reknit.languages.go import failures
from reknit.languages.shared.dialect import Described, frame_at

OUTCOMES = {"pass": "passed", "fail": "failed", "skip": "skipped"}
COMPLAINT = re.compile(r"(?m)^ +(\S+\.go):(\d{1,9}): (.*)")


def entries(
    folder: str, output: str, cwd: str, folder_of: Callable[[str, str], str | None]
) -> Iterator[tuple[str, Any]]:
    """`folder_of` finds a package from where `go` ran."""
    said: dict[str, str] = defaultdict(str)
    for name in sorted(glob.glob("*.events", root_dir=folder)):
        yield "started", "go"
        first, *lines = (files.read(os.path.join(folder, name)) or b"\n").splitlines()
        cwd = os.fsdecode(first)
        for event in _events(lines):
            package, action = event.get("Package", ""), event.get("Action")
            test = f"{package}::{event['Test']}" if "Test" in event else ""
            said[test] += event.get("Output", "")
            if test and action in OUTCOMES:
                yield "test", (test, OUTCOMES[action], event.get("Elapsed", 0))
            if test and action == "fail":
                error = _error(said[test], folder_of(cwd, package) or cwd)
                yield from [("error", (test, error, []))] if error else ()
        yield "ended", ""
    # Before Go 1.24 the compiler's words are no events.
    plain = [line for line in output.splitlines() if not line.startswith("{")]
    rest = "\n".join([*plain, said[""]]).strip("\n")
    if error := failures.of_build(rest, cwd) or failures.of_panic(rest):
        yield "uncollected", "the build" if "before_start" in error else "the run"
        yield "error", ("", error, [])


def _events(lines: list[bytes]) -> Iterator[dict[str, Any]]:
    for line in lines:
        try:
            event = json.loads(line if line.startswith(b"{") else b"{}")
        except (ValueError, RecursionError):  # the run was killed as it wrote
            continue
        if all(isinstance(event.get(key, ""), str) for key in ("Action", "Package", "Output")):
            yield event


def _error(said: str, folder: str) -> Described | None:
    if panic := failures.of_panic(said):
        return panic
    found = COMPLAINT.search(said)
    if not found:
        return None
    place = frame_at(os.path.join(folder, found[1]), found[2])
    return {"type": "AssertionError", "message": found[3], "frames": [place]}
