"""Read why Ruby failed, from the probe's report and from stderr."""

import re

from reknit.languages.report import entries
from reknit.languages.shared.dialect import Described, frame_at
from reknit.languages.shared.witness import last

PLACE = re.compile(
    r"^(?P<path>[^<\n].*?):(?P<line>\d{1,9})(?::in [`'](?P<function>.*)')?$", re.MULTILINE
)
UNPARSED = re.compile(
    r"^(?:\S*: )?(?P<path>[^:\n]+):(?P<line>\d{1,9}): (?!warning|in )(?P<message>.*)"
    r"(?:[^^]*\^~* (?P<detail>\w.*))?",  # since 3.4, the words stand under the source
    re.MULTILINE,
)
UNBUNDLED = re.compile(r"(?m)': (.*) \((Bundler::\w+)\)$")
UNREACHABLE = ("Errno::ECONNREFUSED", "SocketError", "Net::OpenTimeout")
FAMILIES = {
    "SystemCallError": ["OSError"],
    "Errno::ENOENT": ["FileNotFoundError"],
    **{name: ["OSError", "ConnectionError"] for name in UNREACHABLE},
    "Interrupt": ["KeyboardInterrupt"],
    "Minitest::Assertion": ["AssertionError"],
    "RSpec::Expectations::ExpectationNotMetError": ["AssertionError"],
}


def of_script(report: bytes, errors: str) -> Described | None:
    error = last(list(entries(report)), "error")
    # A newer Ruby runs no `at_exit` if it fails before the program starts.
    if not error and re.search(r"syntax errors? found \(SyntaxError\)", errors):
        error = {"type": "SyntaxError", "message": ""}
    elif not error and (found := UNBUNDLED.search(errors)):
        error = {"type": found[2], "message": found[1], "families": ["Bundler::BundlerError"]}
    return error and classified(error, errors)


def classified(error: Described, errors: str) -> Described:
    """With the families by which the shared logic knows it."""
    found = error["type"] == "SyntaxError" and UNPARSED.search(f"{error['message']}\n{errors}")
    if found:
        place = frame_at(found["path"], found["line"])
        return {
            "type": "SyntaxError",
            "message": found["detail"] or found["message"],
            "frames": [place],
        }
    own, details = error.get("families", []), dict(error.get("details", {}))
    families = [*own, *(family for name in own for family in FAMILIES.get(name, ()))]
    # On nil, the fault is the value and not the name.
    is_on_nil = error.get("owner", {}).get("type") == "NilClass"
    if "NameError" in own and re.match(r"\w", details.get("name", "")) and not is_on_nil:
        is_bare = "NoMethodError" not in own or re.search(r"for main\b", error["message"])
        families.append("UnknownName" if is_bare else "UnknownMember")
    if "FileNotFoundError" in families:
        # A bare `gets` takes any argument for a file, so triage must first ask the rules.
        if re.match(r".*[`'#]gets'", error.get("stack", "")):
            families.remove("OSError")
        details["filename"] = error["message"].partition(" - ")[2]
    cause = {"cause": classified(error["cause"], errors)} if "cause" in error else {}
    return error | {"families": families, "details": details} | cause
