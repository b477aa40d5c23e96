"""Failures in Ruby that are no fault of the code."""

import csv
import os
import re

from reknit import bad_data
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.triage import is_mendable, rejection
from reknit.languages.triage import system_error
from reknit.records.evidence import Value, shown

MALFORMED = ("JSON::ParserError", "CSV::MalformedCSVError", "Psych::SyntaxError", "EncodingError")
UNCONVERTED = re.compile(r'invalid value for \w+\(\): "(.*)"')
LOOK_UP = re.compile(r"""(.+)(?:\[|\.fetch\()[:"']?([\w -]+)["']?[\])]""")
GEMS = {"active_support": "activesupport", "active_record": "activerecord"}


def advice(scene: Scene) -> str | None:
    error, failure = scene.error, scene.case.failure
    if error.is_a("Bundler::BundlerError", "Gem::LoadError"):
        return "install the project's gems: bundle install"
    if failure.frame and not failure.tests and _is_deliberate(scene):
        return rejection(scene)
    said = _missing(scene) or _malformed(scene)
    if failure.frame and not failure.tests:
        said = said or _no_argument(scene) or _bad_record(scene)
        if odd := _odd_value(scene):
            return odd
    # A value may also be missing because the code asks for it by the wrong name.
    return None if said and is_mendable(scene) else said


def _is_deliberate(scene: Scene) -> bool:
    """Whether the error is the one that a `raise` on the line names, and not one on the way."""
    error = scene.error
    if error.is_a("SyntaxError", "NameError") or error.frames[-1] != scene.frame:
        return False
    raised = re.search(r"\b(?:raise|fail)\b[ (]*([A-Z][\w:]*)?", scene.frame.code)
    if not raised or error.is_a("OSError"):
        return False
    return error.type.endswith(raised[1] or "RuntimeError")


def _missing(scene: Scene) -> str | None:
    if scene.error.is_a("FileNotFoundError"):
        return system_error(scene.error)
    if not scene.error.is_a("LoadError"):
        return None
    path = scene.error.details.get("path", "")
    if not path or path.startswith(("/", ".")):
        return f"{shown(path) or scene.message} cannot be loaded; put the file in its place"
    gem = path.partition("/")[0]
    return f"install the missing gem: gem install {GEMS.get(gem, gem)}"


def _malformed(scene: Scene) -> str | None:
    if not scene.error.is_a(*MALFORMED) and not scene.matching("invalid byte sequence"):
        return None
    source = shown(next(iter(scene.case.failure.inputs), "the input"))
    return f"{source} is not valid ({' '.join(scene.message.split())[:200]}); correct it"


def _no_argument(scene: Scene) -> str | None:
    """The failing line reads an argument or a variable that is not there, or a copy of one."""
    code, text = scene.frame.code, scene.tree.text
    if scene.error.is_a("KeyError") and "ENV" in code:
        return f"set the environment variable {scene.error.details.get('key')}"
    if not scene.matching(r"\bnil\b|outside of array bounds"):
        return None
    copies = [re.escape(name) for name, value in scene.frame.variables.items() if _is_nil(value)]
    lines = [
        code,
        *(line for name in copies for line in re.findall(rf"(?m)^.*{name}\b.* = .*", text)),
    ]
    if copies or "ARGV" not in code:  # it may have come by way of a call
        lines += [frame.code for frame in scene.error.own_frames]
    given = len(scene.case.failure.arguments)
    for line in lines:
        for name in re.findall(r"""ENV\[["'](\w+)["']\](?! *\|\|)""", line):
            if name not in os.environ:
                return f"set the environment variable {name}"
        for found in re.finditer(
            r"ARGV(?:\[(\d)\]|\.fetch\((\d)\)|\.first|\.shift|$)(?! *\|\|)", line
        ):
            unpacked = line.partition("=")[0].count(",") if found[0] == "ARGV" else 0
            if int(found[1] or found[2] or unpacked) >= given:
                return f"it needs more arguments than it got: see `{line.strip()}`"
    return None


def _odd_value(scene: Scene) -> str | None:
    failure = scene.case.failure
    if found := UNCONVERTED.search(scene.message):
        value = found[1].removesuffix("\\n")
        if value in failure.arguments and not bad_data.NUMBER.fullmatch(value):
            return f"the argument {value!r} is not a number; give one"
        if not re.fullmatch(r"0\d+", value) and (
            place := bad_data.odd_value(value, failure.inputs)
        ):
            return f"{place} has {value!r}, unlike the other records; correct it"
    if not scene.matching(r"\bnil\b|String|key not found"):
        return None
    for source, value in scene.frame.operands.items():
        found = LOOK_UP.fullmatch(source)
        if found and value.type in ("NilClass", "String"):
            place = bad_data.odd_field(found[2], _is_nil(value), failure.inputs)
            if place and (_is_nil(value) or "String" in scene.message):
                return f"{place} has {value.text} for {found[2]!r}, unlike the others; correct it"
    return None


def _bad_record(scene: Scene) -> str | None:
    inputs, frame = scene.case.failure.inputs, scene.frame
    if scene.error.is_a("Date::Error") or scene.matching(
        "argument out of range|no time information"
    ):
        dates = [each.text.strip('"') for each in frame.operands.values() if each.type == "String"]
        place = next(filter(None, (bad_data.place_of(each, inputs) for each in dates)), None)
        return f"{place or 'the input'} has a date that is not valid; correct it"
    if not scene.matching(r"\bnil\b|key not found"):
        return None
    for source, value in frame.operands.items():
        found = LOOK_UP.fullmatch(source)
        holder = found and frame.operands.get(found[1])
        if not found or not holder or not _is_nil(value):
            continue
        keys = [key.strip(':"') for key in holder.keys]
        if place := bad_data.record_without(found[2], keys, inputs):
            return f"the record at {place} lacks {found[2]!r}; correct it"
        if holder.type == "CSV::Row" and (place := _empty_field(found[2], scene)):
            return f"{place} has nothing for {found[2]!r}; correct it"
        asked = frame.variables.get(found[2])
        if asked and keys and (place := bad_data.place_of(asked.text.strip(':"'), inputs)):
            return f"{place} has {asked.text}, which `{found[1]}` does not know; correct it"
    seen = [each.text for each in (*frame.variables.values(), *frame.operands.values())]
    place = bad_data.ragged_row(seen, inputs)
    return place and f"{place} has other fields than the rest; correct it"


def _empty_field(column: str, scene: Scene) -> bad_data.Place | None:
    for source, text in scene.case.failure.inputs.items():
        rows = csv.DictReader(text.splitlines())
        if column in (rows.fieldnames or ()):
            return next(
                (bad_data.Place(source, rows.line_num) for row in rows if not row[column]), None
            )
    return None


def _is_nil(value: Value) -> bool:
    return value.type == "NilClass"
