"""Failures in Node that are no fault of the code."""

import json
import os
import re

from reknit import bad_data
from reknit.languages.javascript import fault as faults
from reknit.languages.javascript import modules
from reknit.languages.javascript.code import Code
from reknit.languages.javascript.fault import Fault
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.triage import rejection
from reknit.records.evidence import shown

NEEDS_LOADER = (
    "ERR_UNKNOWN_FILE_EXTENSION",
    "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX",
    "ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING",
)


def advice(scene: Scene) -> str | None:
    error, failure = scene.error, scene.case.failure
    if error.details.get("code") in NEEDS_LOADER or _is_typescript_unread(scene):
        return "this Node.js cannot run that TypeScript; install tsx: npm install --save-dev tsx"
    if error.is_a("UnknownModule"):
        return _missing_module(scene)
    if failure.tests or failure.kind == "syntax" or error.is_a("OSError"):
        return None
    if error.is_a("Thrown"):
        return f"the program's own check rejects its input: {error.message[:300]}"
    if not failure.frame:
        return None
    fault = faults.of(scene)
    if _is_deliberate(fault):
        return rejection(scene)
    return _not_given(fault) or _bad_json(fault) or _bad_record(fault)


def _is_typescript_unread(scene: Scene) -> bool:
    """An old Node takes a `.ts` file for JavaScript, and stops at its first type."""
    failure = scene.case.failure
    if scene.error.type != "SyntaxError" or not failure.frame:
        return False
    is_by_node = "node:" in scene.error.details.get("raised", "")
    is_old = failure.runtime.version < (22, 18)
    return is_by_node and is_old and scene.frame.path.endswith("ts")


def _missing_module(scene: Scene) -> str | None:
    name, frame = scene.error.details["name"], scene.case.failure.frame
    if name.startswith((".", "/")):
        root = scene.case.workspace.project.root
        is_data = name.endswith(".json") and not modules.lookalikes(root, name)
        return f"the file {shown(name)} does not exist; create it" if is_data else None
    package = "/".join(name.split("/")[: 1 + name.startswith("@")])
    if frame and scene.error.details.get("importer", frame.path) == frame.path:
        is_slip = package in modules.BUILT_IN or modules.respellings(frame.path, package)
        if is_slip or name.startswith("node:") or modules.resolved(frame.path, f"./{name}"):
            return None
    return f"install the missing package: npm install {package}"


def _is_deliberate(fault: Fault) -> bool:
    """Whether the project made this error itself, to throw it or to reject with it."""
    error = fault.scene.error
    made = [each.name for each in fault.here("new_expression", "call_expression")]
    is_innermost = error.frames[-1].own
    if error.is_a("AssertionError"):
        return True
    is_engines = error.is_a("ReferenceError", "NotCallable") or bool(fault.absent)
    is_made = error.details.get("class") in made or error.is_a(*made)
    return is_innermost and is_made and not is_engines


def _not_given(fault: Fault) -> str | None:
    """An environment variable or an argument."""
    scene = fault.scene
    for holder, key in fault.misses:
        is_environment = any(each.text == "process.env" for each in fault.flow.trail(holder))
        if is_environment and key.unquoted not in os.environ:
            is_computed = key.parent["index"] == key and key.type != "string"
            value = fault.value(key) if is_computed else None
            return f"set the environment variable {value.text if value else key.unquoted}"
    given = len(scene.case.failure.arguments)
    for each in fault.trail if fault.absent else ():
        if (number := _argument_number(fault, each)) > given:
            return f"it needs argument {number} on its command line, and got {given}"
    return None


def _argument_number(fault: Fault, code: Code) -> int:
    """Which of the program's arguments an expression is, from 1; else 0."""
    if code["index"].text.isdigit():
        index = int(code["index"].text)
    elif code.parent.type == "array_pattern":
        index = code.tree.text.count(",", code.parent.start, code.start)
    else:
        return 0
    for each in fault.flow.trail(fault.flow.container(code)):
        if found := re.fullmatch(r"(?:process\.)?argv(?:\.slice\((\d)\))?", each.text):
            return max(0, index + int(found[1] or 0) - 1)
    return 0


def _bad_json(fault: Fault) -> str | None:
    scene = fault.scene
    if not scene.error.is_a("ParseError") or "JSON" not in scene.message:
        return None
    if scene.matching(r'"(\[object \w+\]|undefined)" is not'):
        return None
    inputs = scene.case.failure.inputs
    meant = [name for name, text in inputs.items() if ".json" in name or text[:1] in "[{"]
    broken = [name for name in meant or inputs if not _is_json(inputs[name])]
    if inputs and not broken:
        return None
    source = shown(broken[0]) if broken else "its input"
    return f"{source} is not valid JSON ({' '.join(scene.message.split())[:200]}); correct it"


def _is_json(text: str) -> bool:
    """One document, or one on each line."""
    for documents in ([text], text.strip().split("\n")):
        try:
            return bool([json.loads(each) for each in documents])
        except (ValueError, RecursionError):
            continue
    return False


def _bad_record(fault: Fault) -> str | None:
    inputs = fault.scene.case.failure.inputs
    for holder, key in fault.misses:
        name, present = key.unquoted, faults.keys(fault.value(holder))
        if name not in present and (place := bad_data.record_without(name, present, inputs)):
            return f"the record at {place} has no `{name}`, as the others have; correct it"
        if "null" in fault.scene.message and (place := bad_data.odd_field(name, True, inputs)):
            return f"`{name}` is null at {place}, and not in the other records; correct it"
    if fault.absent and (place := bad_data.ragged_row((e.text for e in fault.seen), inputs)):
        return f"the row at {place} does not have the fields that the others have; correct it"
    culprit = fault.method.receiver
    if fault.type_of(culprit) == "string":
        for each in fault.trail:
            if each.name and (place := bad_data.odd_field(each.name, False, inputs)):
                return f"`{each.name}` is text at {place}, and not in the other records; correct it"
    if fault.scene.matching(r"Invalid (time value|URL)|Cannot convert .* to a BigInt"):
        for text in fault.texts:
            if "\n" not in text and (place := bad_data.odd_value(text, inputs)):
                return f"{text!r} at {place} is not of the form that the others have; correct it"
    return None
