"""Read why a script failed, from the commands that the probe saw and from Bash's own words."""

import functools
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from reknit.languages.shared.dialect import Described, Entries
from reknit.records.job import Ending

COMPLAINT = re.compile(
    r"^(?P<path>[^\n:]+): line (?P<line>\d+): (?P<function>)(?P<message>.*)", re.MULTILINE
)
UNKNOWN = re.compile(r"(\w+)(?:\[.*\])?: (?:unbound variable|command not found)")
TAP = re.compile(r"^(not )?ok \d+ (?:- )?(.*?)( # (?i:skip|todo).*)?$", re.MULTILINE)


class Step(NamedTuple):
    kind: str  # `step`, or `exit` for the command that ended the script
    shell: str  # its process, and how deep in subshells
    command: str
    line: str
    sources: str
    callers: str
    functions: str

    def frames(self, line: int) -> list[Described]:
        lines = [str(line), *self.callers.split("\x1f")]
        functions = [*self.functions.split("\x1f"), "main"]
        places = zip(self.sources.split("\x1f"), lines, functions, strict=False)
        return [
            {"path": path, "line": int(at or 0), "function": name} for path, at, name in places
        ][::-1]


def _records(report: bytes) -> Iterator[list[str]]:
    return (record.split("\0")[:-1] for record in report.decode(errors="replace").split("\x1e"))


def _steps(report: bytes) -> list[Step]:
    records = (each for each in _records(report) if len(each) == len(Step._fields))
    return [Step(*each) for each in records if each[0] in ("step", "exit") and each[3].isdecimal()]


def lines_run(report: bytes, cwd: str) -> set[tuple[str, int]]:
    real = functools.cache(lambda path: os.path.realpath(os.path.join(cwd, path)))
    return {(real(step.sources.partition("\x1f")[0]), int(step.line)) for step in _steps(report)}


def of_script(report: bytes, errors: str, ending: Ending, cwd: str) -> Described | None:
    steps = _steps(report)
    complaints = [
        each
        for each in COMPLAINT.finditer(errors)
        if os.path.isfile(os.path.join(cwd, each["path"]))
        and not each["message"].startswith(("`", "warning:"))
    ]
    if not ending.status and not (complaints and steps):  # in a trial, a complaint is a failure
        return None
    final = _final(steps)
    frames = final.frames(_line_of(final, cwd)) if final else []
    details = {"command": final.command if final else "", "status": str(ending.status)}
    if frames:
        frames[-1]["variables"] = _variables(report)
    if ending.timed_out:
        return {"type": "Timeout", "message": "", "frames": frames}
    if complaints:
        # Bash goes on after most errors, so the first may be the cause of the rest.
        fatal = [
            each
            for each in complaints
            if re.search("syntax error|unexpected EOF", each["message"])
            and "token is" not in each["message"]
        ]
        return _complained((fatal or complaints)[0], bool(fatal), frames, details)
    if not final or re.match(r"(exit|return)\b", final.command):
        return None
    said = (errors.strip().splitlines() or [""])[-1][:300]
    message = f"`{final.command[:200]}` ended with status {ending.status}" + f": {said}" * bool(
        said
    )
    return {
        "type": "CommandFailed",
        "message": message,
        "frames": frames,
        "details": details | {"said": said},
    }


def _final(steps: list[Step]) -> Step | None:
    """The last command of the script's own shell. In a trap, Bash still names that one."""
    own = [
        step
        for step in steps
        if step.shell.endswith(" 0") and not step.sources.startswith(os.path.dirname(__file__))
    ]
    run = [step for step in own if step.kind == "step"]
    if not run:
        return own[-1] if own else None
    at = len(run) - 1
    while at and run[at - 1].command == run[at].command:
        at -= 1
    return run[at]


def _line_of(step: Step, cwd: str) -> int:
    """At exit Bash no longer knows the line, so the command is looked up in the source."""
    path = os.path.join(cwd, step.sources.partition("\x1f")[0])
    if step.kind == "step" or not os.path.isfile(path):
        return int(step.line)
    wanted = "".join(step.command.partition("\n")[0].split())
    with open(path, errors="replace") as file:
        return next(
            (number for number, line in enumerate(file, 1) if wanted in "".join(line.split())), 1
        )


def _variables(report: bytes) -> dict[str, Described]:
    records = (each for each in _records(report) if each[:1] == ["value"] and each[1:])
    return {
        name: {
            "type": "str" if len(items) == 1 else "array",
            "module": "",
            "text": repr(items[0] if len(items) == 1 else items[:5]),
            "size": len(items[0] if len(items) == 1 else items),
        }
        for _, name, *items in records
        if not name.startswith("__reknit")
    }


def _complained(
    found: re.Match[str], is_syntax: bool, frames: list[Described], details: dict[str, str]
) -> Described:
    place: Described = {"path": found["path"], "line": int(found["line"]), "function": ""}
    is_final = frames and (frames[-1]["path"], frames[-1]["line"]) == (place["path"], place["line"])
    error: Described = {
        "type": "SyntaxError" if is_syntax else "ShellError",
        "message": found["message"],
        "details": details,
    }
    if unknown := UNKNOWN.fullmatch(found["message"]):
        error |= {"families": ["UnknownName"], "details": details | {"name": unknown[1]}}
    elif missing := re.fullmatch(r"(?:cd: )?(.*): No such file or directory", found["message"]):
        error |= {
            "families": ["OSError", "FileNotFoundError"],
            "details": details | {"filename": missing[1]},
        }
    variables = {"variables": frames[-1]["variables"]} if frames else {}
    return error | {"frames": frames if is_final and not is_syntax else [place | variables]}


def of_tests(output: str) -> Entries:
    """Bats and its like speak TAP. Any other command has only its status, and Bash's complaints."""
    entries: Entries = [
        ("test", (name, "skipped" if note else "failed" if failed else "passed", 0))
        for failed, name, note in TAP.findall(output)
    ]
    if found := COMPLAINT.search(output):
        is_syntax = bool(re.match("syntax error|unexpected EOF", found["message"]))
        entries.append(("error", ("", _complained(found, is_syntax, [], {}), [])))
    return entries
