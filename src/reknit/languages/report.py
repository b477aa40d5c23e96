"""Turn the probe's report into records."""

import ast
import json
import linecache
import os
import re
import signal
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from reknit import folders
from reknit.languages.shapes import fits
from reknit.project import Project
from reknit.records.evidence import Error, Failure, Footprint, Frame, Runtime, Value
from reknit.records.job import Ending

Findings = dict[str, Any]

Texts = tuple[str, ...]
# The program can write to the report too, if only by mistake. An entry of another shape is noise.
SHAPES = {
    "error": Error | tuple[str, Error, Texts],  # a test's has its name and what it compared
    "runtime": Runtime,
    "footprint": Footprint,
    "ran": tuple[str, int],
    "test": tuple[str, str, int | float],
    "uncollected": str,
    "supporting": Texts,
}


def entries(report: bytes) -> Iterator[tuple[str, Any]]:
    """Python's probe writes a literal on each line, and the others JSON."""
    for line in re.findall(rb"(?m)^[(\[].*", report):
        is_json = line[:1] == b"["
        try:
            kind, content = json.loads(line) if is_json else ast.literal_eval(line.decode())
            is_sound = isinstance(kind, str) and (
                is_json or fits(content, SHAPES.get(kind, object))
            )
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            continue  # as when the run was killed as it wrote
        if is_sound:
            yield kind, content


def parse(report: bytes) -> Findings:
    findings: Findings = {"ran": []}
    for kind, content in entries(report):
        if kind == "ran":
            findings["ran"].append(content)
        else:
            findings[kind] = content
    return findings


def footprint(findings: Findings) -> Footprint:
    fields = _frozen(findings.get("footprint", {}))
    return Footprint(**fields, ran=frozenset(map(tuple, findings["ran"])))


def runtime_of(fields: Findings, project: Project, cwd: str) -> Runtime:
    runtime = Runtime(**_frozen(fields))
    if runtime.cache not in (
        None,
        folders.build_cache(bool(project.seal)),
    ):  # a run may say anything
        runtime = replace(runtime, cache=None)
    loaded = dict.fromkeys(os.path.realpath(os.path.join(cwd, path)) for path in runtime.loaded)
    own = [path for path in loaded if project.owns(path) and not path.endswith((".so", ".pyc"))]
    # A module from an archive has a path that is no file.
    runtime = replace(runtime, loaded=tuple(filter(os.path.isfile, own)))
    if project.seal:  # Reknit runs the one and reads the other outside the sandbox
        seen = tuple(filter(project.may_see, runtime.search_path))
        runtime = replace(runtime, executable=project.seal.python, search_path=seen)
    return runtime


def failure(findings: Findings, ending: Ending, project: Project, cwd: str) -> Failure | None:
    status = 124 if ending.timed_out else ending.status
    runtime = runtime_of(findings.get("runtime", {}), project, cwd)
    error = _error(findings["error"], project, cwd) if "error" in findings else None

    if ending.timed_out and (not error or error.type == "Timeout"):
        frames = error.frames if error else ()
        stuck = Error("Timeout", "the run did not finish in time", frames=frames)
        return Failure("timeout", status, stuck, runtime)
    if ending.signalled and (status or error):
        return Failure("signal", status, Error("Interrupted", ""), runtime)
    if not error:
        if status < 0:
            return Failure(
                "signal", status, Error("Killed", signal.strsignal(-status) or ""), runtime
            )
        return (
            Failure("exit", status, Error("SystemExit", str(status)), runtime) if status else None
        )
    if error.is_a("SystemExit"):
        if not status:
            return None
        if not error.cause or not error.cause.own_frames:
            return Failure("exit", status, error, runtime)
        error = error.cause
    while error.cause and _is_passed_on(error):
        error = error.cause
    # The place of a syntax error is in no module. One that is, is the program's own `raise`.
    place = error.frames[-1] if error.frames and error.is_a("SyntaxError") else None
    in_source = place and not place.module and os.path.isfile(place.path)
    return Failure("syntax" if in_source else "crash", status, error, runtime)


def _is_passed_on(error: Error) -> bool:
    """A `raise` in a handler for anything at all rejects no input: it reports what was caught."""
    frame = error.frames[-1] if error.frames else None
    if not frame or not frame.own or not frame.code.startswith("raise"):
        return False
    above = (line.strip() for line in reversed(linecache.getlines(frame.path)[: frame.line]))
    handler = next((line for line in above if line.startswith(("except", "def "))), "")
    return bool(re.match(r"except *(:|(Base)?Exception\b)", handler))


def _frozen(fields: dict[str, Any]) -> dict[str, Any]:
    return {
        key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()
    }


def _value(fields: dict[str, Any]) -> Value:
    items = tuple(map(_value, fields.get("items", ())))
    defined = fields.get("defined") and (
        os.path.realpath(fields["defined"][0]),
        fields["defined"][1],
    )
    return Value(**{**_frozen(fields), "items": items, "defined": defined})


def _values(named: dict[str, Any]) -> dict[str, Value]:
    return {name: _value(fields) for name, fields in named.items()}


def _frame(fields: dict[str, Any], project: Project, cwd: str) -> Frame:
    path = fields["path"]
    real = os.path.realpath(os.path.join(cwd, path))
    is_file = not path.startswith("<") and os.path.isfile(real)
    return Frame(
        **{
            **_frozen(fields),
            "path": real if is_file else path,
            "own": is_file and project.owns(real),
            "variables": _values(fields.get("variables", {})),
            "operands": _values(fields.get("operands", {})),
        }
    )


def _error(fields: dict[str, Any], project: Project, cwd: str) -> Error:
    return Error(
        **{
            **_frozen(fields),
            "frames": tuple(_frame(frame, project, cwd) for frame in fields.get("frames", ())),
            "owner": _value(fields["owner"]) if fields.get("owner") else None,
            "catalog": _values(fields.get("catalog", {})),
            "cause": _error(fields["cause"], project, cwd) if fields.get("cause") else None,
        }
    )
