"""Read why Go failed, from what the compiler, a panic or a logged error printed."""

import os
import re
from collections.abc import Iterable, Iterator

from reknit.languages.go import scopes
from reknit.languages.shared.code import Code
from reknit.languages.shared.dialect import Described, frame_at
from reknit.records.evidence import COMPILE_ERROR

PLACE = re.compile(
    r"(?m)^(?P<function>\S+?)(?:\([^()\n]*\))?\n\t(?P<path>/.*\.go):(?P<line>\d{1,9})"
)
FINDING = re.compile(
    r"(?m)^(?:vet: |\t)?(?P<path>[^\s:][^:\n]*\.go):(?P<line>\d{1,9}):(?P<column>\d{1,9}): "
    r"(?P<message>.*(?:\n\t.*)*)"
)
# The compiler names the package first. What the `go` command finds stands alone.
UNBUILT = re.compile(r"(?m)^# \S+( \[.*\])?$|\A(package \S+\n|\S+\.go:\d+:\d+: )")
REFUSAL = re.compile(
    r"(?m)\A(go(\.mod file|( run)?:) |package \S+ is not a main|no Go files|named files must"
    r"|found packages|package \S+(\n\timports .*)+ import cycle).*(\n\t.*)*"
    r"|^runtime\.main_main.*function main is undeclared.*"
)
UNPARSED = re.compile(r"syntax error|expected |missing ','|newline in|[\w ]+ not terminated")
# These are often only the consequence of another error.
SECONDARY = ("used as value", "declared (and|but) not used", "imported .*not used")

PANIC = re.compile(r"(?m)^(?:panic|fatal error): (.*)")
GOROUTINE = re.compile(r"(?m)^goroutine (\d+) .*\n((?:.+\n?)*)")
FAULT = re.compile(
    r"runtime error|assignment to entry|interface conversion|all goroutines|stack overflow"
    r"|concurrent map|(send on|close of) |(sync|strings|bytes|reflect|regexp): "
    r"|invalid argument to Int"
)
# The library's errors that a slip in the code may cause, and the calls that return them.
RETURNED = {
    r"strconv\.\w+: parsing .*: invalid syntax": r"strconv\.(Atoi|Parse\w+)",
    r"parsing time .*": r"time\.Parse\w*",
    r"json: (cannot unmarshal|Unmarshal\().*": r"json\.Unmarshal|.*\.Decode",
}
SYSTEM = re.compile(
    r"\b(?:open|l?stat) (?P<filename>.+): no such file or directory"
    r'|exec: "(?P<program>.+)": executable file not found.*'
    r"|(?P<connection>dial (?:tcp|udp|unix).*)"
    r"|\b(?:open|read|write|mkdir) .+: (?:permission denied|read-only file system|is a directory)"
)


def of_build(said: str, folder: str) -> Described | None:
    """`folder` is where the `go` command ran."""
    findings = list(FINDING.finditer(said)) if UNBUILT.search(said) else []
    if not findings:
        refusal = REFUSAL.search(said)
        return refusal and {"type": "BuildError", "message": refusal[0], "before_start": True}
    first = min(findings, key=lambda each: _remoteness(each["message"]))
    message = first["message"]
    error: Described = {
        "type": "SyntaxError" if UNPARSED.match(message) else COMPILE_ERROR,
        "families": ["SyntaxError"],
        "message": message,
        "details": {"column": first["column"]},
        "frames": [frame_at(os.path.join(folder, first["path"]), int(first["line"]))],
        "before_start": True,
    }
    if unknown := re.fullmatch(r"(?:undefined|undeclared name): (\w+)", message):
        error["families"].append("Undefined")
        error["details"]["name"] = unknown[1]
    return error


def _remoteness(message: str) -> list[bool]:
    return [bool(re.search(pattern, message)) for pattern in reversed(SECONDARY)]


def of_panic(said: str) -> Described | None:
    panic = PANIC.search(said)
    stacks = GOROUTINE.findall(said, panic.end()) if panic else []
    if not panic or not stacks:
        return None
    message = re.sub(r" \[recovered.*", "", panic[1])
    # In a deadlock or under tests the first goroutine is as good a start as any.
    stack = next((stack for number, stack in stacks if number != "0"), "")
    error = {"type": "Panic", "message": message, "stack": stack.partition("\ncreated by ")[0]}
    if FAULT.match(message):
        return error
    return error | (of_returned(message) or {"families": ["Deliberate"]})


def of_hang(said: str) -> Described:
    """The stack of the goroutine that was running; if all were waiting, of the first."""
    found = [each for each in GOROUTINE.finditer(said) if each[1] != "0"]
    found.sort(key=lambda each: ("main." not in each[2], "[runn" not in each[0]))
    return {"type": "Timeout", "message": "", "stack": found[0][2] if found else ""}


def of_returned(line: str) -> Described | None:
    """An error that the library returned, and that the program gave as its last words."""
    for pattern in RETURNED:
        if found := re.search(pattern, line):
            return {"type": "ReturnedError", "message": found[0]}
    found = SYSTEM.search(line)
    if not found:
        return None
    families, details = ["OSError"], {}
    if name := found["filename"] or found["program"]:
        families.append("FileNotFoundError")
        details = {"filename": name, "syscall": "spawn" if found["program"] else "open"}
    elif found["connection"]:
        families.append("ConnectionError")
    return {"type": "SystemError", "families": families, "message": found[0], "details": details}


def sites(message: str, roots: Iterable[Code]) -> Iterator[Code]:
    """The calls that may have returned an error."""
    named = re.match(r"strconv\.\w+", message)
    kind = next(call for said, call in RETURNED.items() if re.match(said, message))
    pattern = re.escape(named[0]) if named else kind
    return (call for root in roots for call in scopes.calls(root, pattern))


def origin(error: Described, roots: Iterable[Code]) -> list[Described]:
    """A logged error has no stack, so the first call that may have returned it stands in."""
    found = list(sites(error["message"], roots)) if error["type"] == "ReturnedError" else []
    return [frame_at(each.tree.path, each.line) for each in found[:1]]
