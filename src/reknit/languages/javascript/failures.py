"""Read why Node failed, from the probe's report and from stderr."""

import errno
import os
import re
from urllib.parse import unquote

from reknit import files
from reknit.languages.report import entries
from reknit.languages.shared.dialect import Described, Entries, frame_at
from reknit.languages.shared.witness import last
from reknit.records.evidence import COMPILE_ERROR
from reknit.records.job import Ending

COLOUR = re.compile(r"\x1b\[[\d;]*m")
PLACE = re.compile(
    r"(?m)^ +at (?:async )?(?:(?P<function>[^/\n]*?) \()?"
    r"(?P<path>(?:file:|node:|/).*?):(?P<line>\d{1,9}):\d+\)?(?: \{)?$"
)
# Where source does not load, its place stands above the error, and not in the stack.
HEADING = re.compile(
    r"(?m)^(?P<path>(?:file://)?/.*):(?P<line>\d{1,9})\n(?:.*\n){1,8}?\n?"
    r"SyntaxError(?: \[\w+\])?: (?P<message>.*)"
)
ESBUILD = re.compile(r"(?m)^(?P<path>/.*?):(?P<line>\d{1,9}):\d+: ERROR: (?P<message>.*)")
BABEL = re.compile(r"SyntaxError: (?P<path>/.*?): (?P<message>.*) \((?P<line>\d{1,9}):\d+\)")
TYPE_ERROR = re.compile(
    r"(?m)^(?P<path>.*?)[(:](?P<line>\d{1,9})[,:]\d+(?:\):| -) error (?P<message>TS\d+: .*)"
)
REFUSED = re.compile(r"\b(?P<code>E[A-Z]+): [\w ]+, (?P<syscall>\w+) '(?P<path>[^']*)'")
UNREACHABLE = ("ECONNREFUSED", "ECONNRESET", "ENOTFOUND", "EAI_AGAIN", "ETIMEDOUT", "EHOSTUNREACH")
SYSTEM = {"ENOENT": "FileNotFoundError", **dict.fromkeys(UNREACHABLE, "ConnectionError")}
SLIPS = ("TypeError", "ReferenceError", "RangeError")
# By the words of Node and of tsc. A group is the name that the error is about.
FAMILIES = [
    ("UnknownName", r"^([\w$]+) is not defined"),
    ("UnknownName", r"^TS\d+: Cannot find name '([\w$]+)'"),
    # `splice` is a method of another type, and no slip for `slice`.
    ("UnknownMember", r"\.(?!splice )([\w$]+) is not a (?:function|constructor)"),
    ("UnknownMember", r"^TS\d+: Property '([\w$]+)' does not exist"),
    ("NotCallable", r"([\w$#]+)\)? is not a (?:function|constructor)"),
    ("NotCallable", r"^TS\d+: Property '([\w$]+)' does not exist"),
    ("NotIterable", r"is not (?:async )?iterable|^Spread syntax requires"),
    ("UnknownModule", r"Cannot find (?:module|package) '(.*?)'"),
    ("UnknownModule", r"Directory import '(.*?)' is not supported"),
    ("UnknownModule", r"No such built-in module: (.*)"),
    ("UnknownModule", r'^Module "(.*?)" needs an import a'),
    ("UnknownExport", r"(?:export named|Named export|exported member(?: named)?) '(.*?)'"),
    ("UnknownExport", r"declares '(.*?)' locally, but it is not exported"),
    ("TooEarly", r"(?:Cannot access|variable|Class) '(.*?)' (?:used )?before"),
]
GLOBALS = (
    "Array BigInt Boolean Buffer Date Error Infinity Intl JSON Map Math Number Object Promise "
    "RegExp Set String URL clearInterval clearTimeout console false isNaN module null parseFloat "
    "parseInt process require setInterval setTimeout structuredClone this true undefined"
)
METHODS = (
    "concat endsWith every filter find findIndex flatMap forEach includes indexOf join "
    "localeCompare map padEnd padStart push reduce replace replaceAll reverse slice some sort "
    "split startsWith toFixed toISOString toLocaleString toLowerCase toString "
    "toUpperCase trim"
)


def path_of(place: str) -> str:
    if not place.startswith("file://"):
        return place
    return unquote(place.removeprefix("file://").partition("?")[0])


def of_script(report: bytes, errors: str, ending: Ending, script: str) -> Described | None:
    found = list(entries(report))
    error = last(found, "error") or (_caught(found, errors) if ending.status else None)
    if ending.status and (not error or _is_from_loader(error)):
        if unloaded := not_loaded(f"{error['stack'] if error else ''}\n{errors}"):
            raised = PLACE.search(error["stack"]) if error else None
            unloaded["details"] |= error.get("details", {}) if error else {}
            unloaded["details"]["raised"] = raised["path"] if raised else ""
            return unloaded | {"before_start": unloaded["frames"][0]["path"] == script}
    return classified(error, script) if error else None


def _caught(found: Entries, errors: str) -> Described | None:
    """An exit inside a handler is judged by the error that it caught."""
    caught: list[Described] = [each for kind, each in found if kind in ("seen", "handled")]
    printed = [each for each in caught if each["message"] and each["message"] in errors]
    slips = [each for each in caught[-1:] if each["type"] in SLIPS]
    return next(reversed(printed or slips), None) or _last_words(errors)


def _last_words(errors: str) -> Described | None:
    """Node 18 shows the debugger no promise that its own native code rejects."""
    found = REFUSED.search(errors.strip().rpartition("\n")[2])
    if not found:
        return None
    return {"type": "Error", "message": found[0], "stack": "", "details": found.groupdict()}


def _is_from_loader(error: Described) -> bool:
    """A running program may raise a SyntaxError too, or quote one."""
    if error["type"] == "TSError" or error["message"].startswith("Transform failed"):
        return True
    raised = re.search(r"\n +at .*", error["stack"])
    is_running = raised and not re.search(r"node:|/node_modules/", raised[0])
    return error["type"] == "SyntaxError" and not is_running


def not_loaded(said: str) -> Described | None:
    said = COLOUR.sub("", said)
    for pattern in (HEADING, ESBUILD, BABEL, TYPE_ERROR):
        if found := pattern.search(said):
            message = found["message"]
            families, details = _by_message(message)
            is_parsed = families or re.match(r"TS([2-9]|1\d{4})", message)
            place = frame_at(path_of(found["path"]), found["line"])
            return {
                "type": COMPILE_ERROR if is_parsed else "SyntaxError",
                "families": ["SyntaxError", *families],
                "message": message,
                "details": details,
                "frames": [place],
            }
    return None


def classified(error: Described, script: str = "") -> Described:
    """With the families by which triage and the rules know it."""
    cause = classified(error["cause"], script) if "cause" in error else None
    if cause and cause["type"] in (*SLIPS, "ParseError"):  # a handler only passed it on
        return cause
    families, details = _by_message(error["message"])
    families += error.get("families", ())
    details |= error.get("details", {})
    code, kind = details.get("code", ""), error["type"]
    details["class"] = kind
    if code in SYSTEM or (code.startswith("E") and hasattr(errno, code)):
        families += ["OSError", SYSTEM.get(code, "OSError")]
        details["errno"] = str(getattr(errno, code, ""))
        details |= {"filename": details["path"]} if "path" in details else {}
    if kind == "SyntaxError":  # of data, as from `JSON.parse`
        kind, families = "ParseError", [each for each in families if each != "SyntaxError"]
    if "Assertion" in kind or error["message"].startswith("expect("):
        families.append("AssertionError")
    error = error | {"type": kind, "families": families, "details": details}
    if "UnknownModule" in families:
        return _at_import(error, script)
    return error | ({"cause": cause} if cause else {})


def _by_message(message: str) -> tuple[list[str], dict[str, str]]:
    families: list[str] = []
    details: dict[str, str] = {}
    for family, pattern in FAMILIES:
        if found := re.search(pattern, message.partition("\n")[0]):
            families.append(family)
            details |= {"name": path_of(found[1])} if found.groups() else {}
    if "UnknownName" in families:
        details["corrections"] = GLOBALS
    elif "UnknownMember" in families and "(...)." in message:  # no trial may repeat that call
        details["corrections"] = METHODS
    return families, details


def _at_import(error: Described, script: str) -> Described:
    """An `import` fails before any code runs, so it has no stack."""
    named = re.search(r"(?:imported from |Require stack:\n- )(.*)", error["message"])
    path = error["details"]["importer"] = path_of(named[1]) if named else script
    is_on_stack = any(path_of(each["path"]) == path for each in PLACE.finditer(error["stack"]))
    if is_on_stack or not path:
        return error
    lines = (files.read(path) or b"").decode(errors="replace").split("\n")
    name = re.escape(os.path.basename(error["details"]["name"].rstrip("/")))
    line = next((n for n, text in enumerate(lines, 1) if re.search(f"{name}/?['\"]", text)), 1)
    return error | {
        "type": COMPILE_ERROR,
        "families": ["SyntaxError", "UnknownModule"],
        "frames": [frame_at(path, line)],
    }
