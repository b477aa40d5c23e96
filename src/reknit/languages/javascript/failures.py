"""Read why Node failed, from the probe's report and from stderr."""

import errno
import re
from urllib.parse import unquote

from reknit.languages.python.report import entries
from reknit.languages.shared.dialect import Described
from reknit.languages.shared.witness import last
from reknit.records.job import Ending

PLACE = re.compile(
    r"^ +at (?:async )?(?:(?P<function>[^/\n]*?) \()?(?P<path>(?:file:|node:|/).*?):(?P<line>\d+):\d+\)?(?: \{)?$",
    re.MULTILINE,
)
# Where source does not load, its place stands above the error, and not in the stack.
HEADING = re.compile(
    r"^(?P<path>(?:file://)?/.*):(?P<line>\d+)\n(?:.*\n){1,8}?\n?SyntaxError(?: \[\w+\])?: (?P<message>.*)",
    re.MULTILINE,
)
ESBUILD = re.compile(r"^(?P<path>/.*?):(?P<line>\d+):\d+: ERROR: (?P<message>.*)", re.MULTILINE)
TYPE_ERROR = re.compile(
    r"^(?P<path>.*?)\((?P<line>\d+),\d+\): error (?P<message>TS\d+: .*)", re.MULTILINE
)
SYSTEM = {
    "ENOENT": "FileNotFoundError",
    **dict.fromkeys(
        ("ECONNREFUSED", "ECONNRESET", "ENOTFOUND", "EAI_AGAIN", "ETIMEDOUT", "EHOSTUNREACH"),
        "ConnectionError",
    ),
}
UNKNOWN = {
    "UnknownName": r"^([\w$]+) is not defined",
    "UnknownMember": r"\.([\w$]+)\)? is not a (?:function|constructor)",
}


def path_of(place: str) -> str:
    return unquote(place[7:].partition("?")[0]) if place.startswith("file://") else place


def of_script(report: bytes, errors: str, ending: Ending) -> Described | None:
    found = list(entries(report))
    error = last(found, "error")
    if not error and ending.status:
        # An exit inside a handler is judged by the error that it caught, and then printed.
        caught = [each for kind, each in found if kind in ("seen", "handled")]
        error = next(
            (each for each in caught[::-1] if each["message"] and each["message"] in errors), None
        )
    unloaded = ending.status and not_loaded(f"{error['stack'] if error else ''}\n{errors}")
    return unloaded or (error and classified(error))


def not_loaded(said: str) -> Described | None:
    said = re.sub(r"\x1b\[[\d;]*m", "", said)
    for pattern in (HEADING, ESBUILD, TYPE_ERROR):
        if found := pattern.search(said):
            is_link = re.search(r"export named|Named export|^TS[2-9]", found["message"])
            place = {"path": path_of(found["path"]), "line": int(found["line"]), "function": ""}
            kind = "CompileError" if is_link else "SyntaxError"
            return {
                "type": kind,
                "families": ["SyntaxError"],
                "message": found["message"],
                "frames": [place],
            }
    return None


def classified(error: Described) -> Described:
    """With the families by which the shared logic knows it."""
    families, details = list(error.get("families", ())), dict(error.get("details", {}))
    code, kind = details.get("code", ""), error["type"]
    if code in SYSTEM or hasattr(errno, code):
        families += ["OSError", SYSTEM.get(code, "")]
        details["errno"] = str(getattr(errno, code, ""))
        details |= {"filename": details["path"]} if "path" in details else {}
    if kind == "SyntaxError":  # of data, as from `JSON.parse`
        kind, families = "ParseError", [each for each in families if each != "SyntaxError"]
    if "Assertion" in kind or error["message"].startswith("expect("):
        families.append("AssertionError")
    for family, pattern in UNKNOWN.items():
        if named := re.search(pattern, error["message"]):
            families.append(family)
            details["name"] = named[1]
    cause = {"cause": classified(error["cause"])} if "cause" in error else {}
    return error | {"type": kind, "families": families, "details": details} | cause
