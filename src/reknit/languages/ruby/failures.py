"""Read why Ruby failed, from the probe's report and from stderr."""

import re

from reknit.languages.python.report import entries
from reknit.languages.shared.dialect import Described
from reknit.languages.shared.witness import last

PLACE = re.compile(
    r"^(?P<path>[^<\n].*?):(?P<line>\d+)(?::in [`'](?P<function>.*)')?$", re.MULTILINE
)
UNPARSED = re.compile(
    r"^(?:\S*: )?(?P<path>[^:\n]+):(?P<line>\d+): (?!warning|in )(?P<message>.*)(?:[^^]*\^~* (?P<detail>\w.*))?",
    re.MULTILINE,
)
FAMILIES = {
    "SystemCallError": ["OSError"],
    "Errno::ENOENT": ["FileNotFoundError"],
    **{
        name: ["OSError", "ConnectionError"]
        for name in ("Errno::ECONNREFUSED", "SocketError", "Net::OpenTimeout")
    },
    "Interrupt": ["KeyboardInterrupt"],
    "Minitest::Assertion": ["AssertionError"],
    "RSpec::Expectations::ExpectationNotMetError": ["AssertionError"],
}


def of_script(report: bytes, errors: str) -> Described | None:
    error = last(list(entries(report)), "error")
    return error and classified(error, errors)


def classified(error: Described, errors: str) -> Described:
    """With the families by which the shared logic knows it."""
    if error["type"] == "SyntaxError" and (
        found := UNPARSED.search(f"{error['message']}\n{errors}")
    ):
        place = {"path": found["path"], "line": int(found["line"]), "function": ""}
        return {
            "type": "SyntaxError",
            "message": found["detail"] or found["message"],
            "frames": [place],
        }
    own, details = error.get("families", []), dict(error.get("details", {}))
    families = [*own, *(family for name in own for family in FAMILIES.get(name, ()))]
    if "NameError" in own and "name" in details:
        is_bare = "NoMethodError" not in own or re.search(r"for main\b", error["message"])
        families.append("UnknownName" if is_bare else "UnknownMember")
    if "FileNotFoundError" in families:
        details["filename"] = error["message"].partition(" - ")[2]
    cause = {"cause": classified(error["cause"], errors)} if "cause" in error else {}
    return error | {"families": families, "details": details} | cause
