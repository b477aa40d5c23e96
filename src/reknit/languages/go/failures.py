"""Read why Go failed, from what the compiler, a panic or `go test -json` printed."""

import glob
import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from reknit import files
from reknit.languages.shared.dialect import Described

PLACE = re.compile(
    r"^(?P<function>\S+?)(?:\([^()\n]*\))?\n\t(?P<path>/.*\.go):(?P<line>\d+)", re.MULTILINE
)
FINDING = re.compile(
    r"^(?:vet: )?(?P<path>[^\s:][^:\n]*\.go):(?P<line>\d+):(?P<column>\d+): (?P<message>.*(?:\n\t.*)*)",
    re.MULTILINE,
)
PANIC = re.compile(
    r"(?ms)^(?:panic|fatal error): (?P<message>.*?)\n.*?^goroutine \d+ [^\n]*\n(?P<stack>.*?)(?:\n\n|\Z)"
)
UNKNOWN = {
    "UnknownMember": r"^undefined: \w+\.(\w+)|\.(\w+) undefined \(type",
    "UnknownName": r"^(?:undefined|undeclared name): (\w+)$",
}
OUTCOMES = {"pass": "passed", "fail": "failed", "skip": "skipped"}


def of_output(said: str, module: str) -> Described | None:
    if panic := PANIC.search(said):
        is_fault = re.match(
            r"runtime error|assignment to entry|interface conv|all gorout|stack ov|concurrent map|(send on|close of) |sync: ",
            panic["message"],
        )
        message = re.sub(r" \[recovered.*", "", panic["message"])
        return {
            "type": "Panic",
            "families": [] if is_fault else ["Deliberate"],
            "message": message,
            "stack": panic["stack"],
        }
    findings = list(FINDING.finditer(said))
    if not findings:
        return None
    # What is not used is often so only because of another error.
    first = min(findings, key=lambda each: "not used" in each["message"])
    message, families = first["message"], ["SyntaxError"]
    details = {
        "column": first["column"],
        "others": "\n".join(each[0] for each in findings if each is not first),
    }
    for family, pattern in UNKNOWN.items():
        if named := re.search(pattern, message):
            families.append(family)
            details["name"] = named[named.lastindex or 0]
    is_syntax = re.match(
        r"syntax error|expected |missing ','|newline in|\w+ not terminated", message
    )
    place = {
        "path": os.path.join(module, first["path"]),
        "line": int(first["line"]),
        "function": "",
    }
    kind = "SyntaxError" if is_syntax else "CompileError"
    return {
        "type": kind,
        "families": families,
        "message": message,
        "details": details,
        "frames": [place],
        "before_start": True,
    }


def of_tests(
    folder: str, output: str, cwd: str, files_of: Callable[[str], list[str]]
) -> Iterator[tuple[str, Any]]:
    said: dict[str, str] = defaultdict(str)
    for name in sorted(glob.glob("*.events", root_dir=folder)):
        yield "started", "go"
        for line in (files.read(os.path.join(folder, name)) or b"").splitlines():
            event = json.loads(line) if line.startswith(b"{") and line.endswith(b"}") else {}
            package, action = event.get("Package", ""), event.get("Action")
            test = f"{package}::{event['Test']}" if "Test" in event else ""
            said[test] += event.get("Output", "")
            if test and action in OUTCOMES:
                yield "test", (test, OUTCOMES[action], event.get("Elapsed", 0))
            if test and action == "fail":
                yield from _errors(test, said[test], files_of(package), cwd)
        yield "ended", ""
    # Before Go 1.24 the compiler's words are no events.
    plain = "\n".join(line for line in output.splitlines() if not line.startswith("{"))
    if error := of_output(f"{said['']}\n{plain}", cwd):
        yield "uncollected", "the build" if "before_start" in error else "the run"
        yield "error", ("", error, [])


def _errors(test: str, said: str, sources: list[str], cwd: str) -> Iterator[tuple[str, Any]]:
    found = re.search(r"(?m)^ +(\S+_test\.go):(\d+): (.*)", said)
    if PANIC.search(said):
        yield "error", (test, of_output(said, cwd), [])
    elif found:
        path = os.path.join(os.path.dirname(sources[0]) if sources else cwd, found[1])
        place = {"path": path, "line": int(found[2]), "function": ""}
        yield (
            "error",
            (test, {"type": "AssertionError", "message": found[3], "frames": [place]}, []),
        )
