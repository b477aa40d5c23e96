"""Each test's outcome under `node --test`, Jest and Vitest."""

import glob
import json
import os
import re
from collections.abc import Iterator
from typing import Any

from reknit import files
from reknit.languages.javascript import failures, modules
from reknit.languages.javascript.launcher import HOOK
from reknit.languages.shared.dialect import Described, Entries
from reknit.project import Project
from reknit.records.job import Job

REPORTER = os.path.join(os.path.dirname(HOOK), "reporter.cjs")
SIDES = re.compile(r"^Expected: (.*)\nReceived: (.*)", re.MULTILINE)
THROWN = re.compile(r"(?ms)^ *(\w*Error)(?: \[(\w+)\])?: (.*?)((?:\n +at [^\n]*)+)")


def variables(job: Job, project: Project, runtime: dict[str, Any]) -> list[str]:
    options = [os.environ.get("NODE_OPTIONS", ""), f"--require={json.dumps(HOOK)}"]
    scripts = modules.manifest(os.path.join(project.root, "package.json")).get("scripts")
    said = f"{job.target} {scripts} {options[0]}"
    version = runtime.get("version", [0])
    if version >= [20] or [18, 19] <= version < [19]:  # those that take a reporter from here
        # Node wants as many destinations as reporters, or none.
        unplaced = said.count("--test-reporter") - 2 * said.count("--test-reporter-destination")
        options.append(f"--test-reporter={json.dumps(REPORTER)}")
        options += ["--test-reporter-destination=stdout"] * (1 + max(0, unplaced))
    return [f"NODE_OPTIONS={' '.join(options).strip()}", "npm_config_update_notifier=false"]


def completed(entries: Entries, folder: str, output: str, cwd: str) -> Entries:
    for path in sorted(glob.glob("*.json", root_dir=folder)):
        entries = [*entries, *_jest(files.read(os.path.join(folder, path)) or b"", cwd)]
    if not any(kind == "error" for kind, _ in entries):
        said = "".join(content for kind, content in entries if kind == "said") + output
        if error := failures.not_loaded(said) or _thrown(said):
            entries = [*entries, ("error", ("", error, []))]
    return [(kind, _classified(*each) if kind == "error" else each) for kind, each in entries]


def _classified(test: str, error: Described, sides: list[str]) -> tuple[str, Described, list[str]]:
    return test, error if "frames" in error else failures.classified(error), sides


def _jest(document: bytes, cwd: str) -> Iterator[tuple[str, Any]]:
    """Vitest writes the same form."""
    try:
        suites = json.loads(document)["testResults"]
    except (ValueError, KeyError):  # the runner was stopped as it wrote
        return
    yield "started", "jest"
    for suite in sorted(suites, key=lambda each: each["name"]):  # they come as they end
        file = os.path.relpath(suite["name"], cwd)
        if suite["status"] == "failed" and not suite["assertionResults"]:
            yield "uncollected", file
            if error := failures.not_loaded(suite["message"]) or _thrown(suite["message"]):
                yield "error", (file, error, [])
        for test in suite["assertionResults"]:
            name = f"{file}::{test['fullName'].strip()}"
            outcome = test["status"] if test["status"] in ("passed", "failed") else "skipped"
            yield "test", (name, outcome, (test.get("duration") or 0) / 1000)
            if error := _thrown("\n".join(test.get("failureMessages") or [])):
                sides = SIDES.search(error["message"])
                yield "error", (name, error, [sides[2], sides[1]] if sides else [])
    yield "ended", ""


def _thrown(said: str) -> Described | None:
    found = THROWN.search(failures.COLOUR.sub("", said))
    if not found:
        return None
    details = {"code": found[2]} if found[2] else {}
    return {"type": found[1], "message": found[3].strip(), "stack": found[4], "details": details}
