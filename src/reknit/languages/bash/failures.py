"""Read why a script failed, from the commands that the probe saw and from Bash's own words."""

import os
import re

from reknit.languages.bash.steps import Steps
from reknit.languages.shared.dialect import Described, Entries, frame_at
from reknit.records.job import Ending

COMPLAINT = re.compile(
    r"^(?P<path>[^\n:\0]+): line (?P<line>\d{1,9}): (?P<function>)(?P<message>.*)", re.MULTILINE
)
UNPARSED = re.compile(r"(syntax error|unexpected EOF)(?!.*error token is)")
UNKNOWN = re.compile(r"([A-Za-z_]\w*): unbound variable")
MISSING = re.compile(r"(?:[\w-]+: )?(?:can.?t \w+ |cannot \w+ )?(.*): No such file or directory")
CHOSEN_END = re.compile(r"exit\b|return\s")
TAP = re.compile(r"^(not )?ok \d+ (?:- )?(.*?)( # (?i:skip|todo).*)?$", re.MULTILINE)


def of_script(steps: Steps, errors: str, ending: Ending) -> Described | None:
    complaints = [
        each
        for each in COMPLAINT.finditer(errors)
        if (
            os.path.isfile(steps.located(each["path"]))
            and not each["message"].startswith(("`", "warning:"))
        )
        or each["message"].endswith("not a valid identifier")
    ]
    # Only a trial reports steps when all ends well, and there a complaint is a failure.
    if not ending.status and not (complaints and steps.all):
        return None
    final, inner = steps.final, steps.innermost
    frames = steps.frames(inner) if inner else []
    if frames:
        frames[-1]["variables"] = steps.variables
    if ending.timed_out:
        return {"type": "Timeout", "message": "", "frames": frames}
    details = {"command": final.command if final else "", "status": str(ending.status)}
    if complaints:
        # Bash goes on after most errors, so the first may be the cause of the rest.
        found = next(
            (each for each in complaints if UNPARSED.match(each["message"])), complaints[0]
        )
        return _complained(found, steps.located(found["path"]), frames, details)
    if not inner or (CHOSEN_END.match(inner.command) and not _returns_a_result(inner.command)):
        return None
    said = (errors.strip().splitlines() or [""])[-1][:300]
    message = f"`{inner.command[:200]}` ended with status {ending.status}"
    error = {
        "type": "CommandFailed",
        "message": f"{message}: {said}" if said else message,
        "frames": frames,
        "details": details | {"said": said, "inner": inner.command},
    }
    return _with_missing_file(error, said)


def _returns_a_result(command: str) -> bool:
    return bool(
        re.match(r'return\s+"?\$(?!\{?(\?|rc|rv|ret\b|status|code|exit|err|fail))', command)
    )


def _complained(
    found: re.Match[str], path: str, frames: list[Described], details: dict[str, str]
) -> Described:
    message = found["message"]
    place = frame_at(path, found["line"])
    if UNPARSED.match(message):
        return {"type": "SyntaxError", "message": message, "frames": [place], "details": details}
    last = frames[-1] if frames else {}
    if (last.get("path"), last.get("line")) != (path, place["line"]):
        frames = [place | {"variables": last.get("variables", {})}]
    error: Described = {"type": "ShellError", "message": message, "frames": frames}
    if unknown := UNKNOWN.fullmatch(message):
        return error | {"families": ["UnknownName"], "details": details | {"name": unknown[1]}}
    return _with_missing_file(error | {"details": details}, message)


def _with_missing_file(error: Described, said: str) -> Described:
    """It is not yet an OSError, which triage would leave: the code may have mangled the name."""
    if not (missing := MISSING.fullmatch(said)):
        return error
    details = error["details"] | {"filename": missing[1].strip("'\u2018\u2019")}
    return error | {"families": ["FileNotFoundError"], "details": details}


def of_tests(output: str) -> Entries:
    """Bats and its like speak TAP. Any other command has only its status, and Bash's complaints."""
    entries: Entries = [
        ("test", (name, "skipped" if note else "failed" if failed else "passed", 0))
        for failed, name, note in TAP.findall(output)
    ]
    if found := COMPLAINT.search(output):
        entries.append(("error", ("", _complained(found, found["path"], [], {}), [])))
    return entries
