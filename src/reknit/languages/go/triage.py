"""Failures in Go that are no fault of the code."""

import os
import re

from reknit import spelling
from reknit.languages.go import data_faults, library, scopes
from reknit.languages.shared.scene import Scene
from reknit.records.evidence import shown

# What came into the language or its library later than some Go still in use, by minor version.
NEWER = {
    21: r"^undefined: (min|max|clear)$|package (slices|maps|cmp|log/slog) is not in",
    22: r"package math/rand/v2 is not in",
}


def advice(scene: Scene) -> str | None:
    if said := _of_tools(scene):
        return said
    if not scene.case.failure.frame:
        return None
    if scene.error.is_a("Undefined") and not scene.case.failure.tests:
        return _defined_beside(scene)
    if scene.error.is_a("SyntaxError") or scene.case.failure.tests:
        return None
    return _of_arguments(scene) or _of_variables(scene) or data_faults.advice(scene)


def _of_tools(scene: Scene) -> str | None:
    missing = scene.matching(r"no required module provides package ([^\s;:]+)")
    if missing and not _is_own(scene, missing[1]):
        has_module = not scene.matching("go.mod file not found")
        start = "" if has_module else "go mod init NAME && "
        return f"add the missing module: {start}go get {missing[1]}"
    if scene.matching(r"toolchain not available|requires go ?(>= )?1"):
        return f"it needs a newer Go ({scene.message.strip()}); get one from https://go.dev/dl"
    if scene.matching(r"GOPROXY=off|missing go.sum entry"):
        return "download the project's modules: go mod download"
    if scene.error.is_a("BuildError"):
        if scene.matching("go.mod file not found|cannot find main module"):
            return "a folder can be run only in a module; make one: go mod init NAME"
        return f"Go cannot build it: {' '.join(scene.message.split())[:300]}"
    for minor, pattern in NEWER.items():
        if scene.matching(pattern) and scene.case.failure.runtime.version < (1, minor):
            if not scene.error.is_a("Undefined") or _is_called(scene):
                return f"it needs Go 1.{minor} or later; get one from https://go.dev/dl"
    return None


def _is_called(scene: Scene) -> bool:
    return bool(scopes.calls(scene.statement, scene.error.details["name"]))


def _is_own(scene: Scene, path: str) -> bool:
    """Whether an import is a slip for one of the project's packages."""
    return bool(scene.case.failure.frame and spelling.near(path, library.own(scene), 0.7))


def _defined_beside(scene: Scene) -> str | None:
    name, folder = scene.error.details["name"], os.path.dirname(scene.frame.path)
    for path in sorted(set(library.files_in(folder)) - set(scene.case.failure.runtime.loaded)):
        if scopes.declaration(scene.root_of(path), name):
            given = [each for each in scene.case.sources if os.path.dirname(each) == folder]
            together = " ".join(map(shown, [*given, path]))
            return f"{shown(path)} defines `{name}`; name it too: reknit {together}"
    return None


def _of_arguments(scene: Scene) -> str | None:
    """A fixed place in the arguments, or all from one on, that the run was not given."""
    if not scene.matching("out of range"):
        return None
    for node in scene.on_line("index_expression", "slice_expression"):
        whole = scopes.source_of(node["operand"]).text
        places = node.children[1:]
        is_fixed = all(each.type == "int_literal" for each in places)
        if is_fixed and (given := re.fullmatch(r"os\.Args(?:\[(\d):\])?|flag\.Args\(\)", whole)):
            last = max((int(each.text, 0) for each in places), default=0)
            count = len(scene.case.failure.arguments)
            if "flag" in whole or last + int(given[1] or 0) > count:
                return f"it needs more arguments than it got: see `{scene.frame.code}`"
    return None


def _of_variables(scene: Scene) -> str | None:
    """An unset variable of the environment is read as empty, and fails later."""
    is_empty = r'parsing (time )?""|^open : |length [01]$|divide by zero'
    if not scene.matching(is_empty):
        return None
    within = scene.statement.inside(*scopes.FUNCTIONS) or scene.root
    for call in scopes.calls(within, r"os\.Getenv"):
        for name in (each.unquoted for each in call.find("interpreted_string_literal")):
            if not os.environ.get(name) and not scene.case.failure.inputs:
                return f"set the environment variable {name}"
    return None
