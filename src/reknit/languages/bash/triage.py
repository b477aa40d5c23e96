"""Failures of a shell script that are no fault of its code."""

import re
from dataclasses import replace

from reknit import bad_data
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.triage import is_mendable
from reknit.languages.triage import system_error
from reknit.records.evidence import shown

NOT_A_NUMBER = re.compile(
    r"\[: (.*): integer (?:expression )?expected|printf: (.*): invalid number"
    r'|^([A-Za-z_]\w*): unbound variable|^(?:\(\(: |\[\[: )?([^:]*): .*\(error token is "'
)
REFUSED = re.compile(
    "Permission denied|(Is|Not) a directory|No space left|Read-only file system|File exists"
    "|Connection refused|Could not resolve|Network is unreachable|bad interpreter"
)
CHECKING = re.compile(r"\[\[? |test |false\b|grep -\w*q|diff |cmp |\(\([^=]*([<>]|[=!]=)")


def advice(scene: Scene) -> str | None:
    case = scene.case
    if not case.failure.frame:
        return None
    if b"\r\n" in case.workspace.source(scene.frame.path).data:
        path = shown(scene.frame.path)
        return f"{path} has Windows line ends, which Bash takes as text; run: dos2unix {path}"
    if case.failure.kind == "syntax":
        return None
    if said := _bad_record(scene):
        return said
    # Bash has the same words for a missing program or file as for a stray space or a slip.
    if is_mendable(scene):
        return None
    return _something_missing(scene) or (None if case.failure.tests else _rejection(scene))


def _bad_record(scene: Scene) -> str | None:
    inputs, found = scene.case.failure.inputs, NOT_A_NUMBER.search(scene.message)
    if not found or scene.case.failure.tests or scene.matching("too great for base|\r"):
        return None
    value = next(each for each in found.groups() if each is not None)
    if found[3] and re.search(rf"\b{re.escape(value)}\b", scene.tree.text):
        return None  # a name of the script's, and not a word that arithmetic took for one
    if value in scene.case.failure.arguments and not re.match(r"[-+]?[\d.]", value):
        return f"the argument {value!r} is not a number; give one"
    if place := bad_data.odd_value(value, inputs):
        return f"{place} has {value!r} where the others have a whole number; correct it"
    return None


def _something_missing(scene: Scene) -> str | None:
    error = scene.error
    if error.is_a("FileNotFoundError"):
        return system_error(error)
    if scene.matching(REFUSED.pattern):
        return system_error(replace(error, message=error.details.get("said") or scene.message))
    if scene.matching(r"^\$?\d: ") and scene.frame.function in ("", "main"):
        return f"it needs other arguments than it got: see `{scene.frame.code}`"
    name = scene.message.partition(": ")[0]
    parts = ("binding", "function.name")
    known = {tree.source(node) for tree in scene.trees for part in parts for node in tree.all(part)}
    if re.search(rf"\$\{{{re.escape(name)}:?\?", scene.frame.code):
        return f"the script demands a value: {scene.message}"
    if name in known or not re.fullmatch(r"[A-Za-z_][\w.+-]*", name):
        return None
    if scene.matching("command not found"):
        return f"install the program {name}, or put it on PATH"
    if scene.matching("unbound variable") and re.search(rf"\$\{{?{name}\b", scene.frame.code):
        return f"set the environment variable {name}" if name.isupper() else None
    return None


def _rejection(scene: Scene) -> str | None:
    error = scene.error
    if not error.is_a("CommandFailed"):
        return None
    command = error.details["inner"]
    if command.startswith("return"):
        return f"the program chose to end with status {error.details['status']}"
    if CHECKING.match(command):
        return f"the script's own check at {scene.frame.place} does not hold: `{command[:200]}`"
    if error.details["said"]:
        return f"a program that it runs failed: {error.details['said']}"
    return None
