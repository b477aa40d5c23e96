"""Each test's outcome under `node --test`, Jest and Vitest."""

import glob
import json
import os
import re
from collections.abc import Iterator
from typing import Any

from reknit import files
from reknit.languages.javascript import failures
from reknit.languages.javascript.launcher import HOOK
from reknit.languages.shared.dialect import Described, Entries
from reknit.project import Project
from reknit.records.job import Job

REPORTER = os.path.join(os.path.dirname(HOOK), "reporter.cjs")
OUTCOMES = {"passed": "passed", "failed": "failed"}


def variables(job: Job, project: Project, runtime: dict[str, Any]) -> list[str]:
    options = [os.environ.get("NODE_OPTIONS", ""), f"--require={json.dumps(HOOK)}"]
    scripts = (files.read(os.path.join(project.root, "package.json")) or b"").decode(
        errors="replace"
    )
    said = f"{job.target} {scripts} {options[0]}"
    if runtime.get("version", [0]) >= [20]:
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
    return [
        (
            kind,
            (each[0], failures.classified(each[1]), each[2])
            if kind == "error" and "frames" not in each[1]
            else each,
        )
        for kind, each in entries
    ]


def _jest(document: bytes, cwd: str) -> Iterator[tuple[str, Any]]:
    """Vitest writes the same form."""
    try:
        suites = json.loads(document)["testResults"]
    except (ValueError, KeyError):  # the runner was stopped as it wrote
        return
    yield "started", "jest"
    for suite in suites:
        file = os.path.relpath(suite["name"], cwd)
        if suite["status"] == "failed" and not suite["assertionResults"]:
            yield "uncollected", file
            if error := failures.not_loaded(suite["message"]) or _thrown(suite["message"]):
                yield "error", (file, error, [])
        for test in suite["assertionResults"]:
            name = f"{file}::{test['fullName'].strip()}"
            yield (
                "test",
                (name, OUTCOMES.get(test["status"], "skipped"), (test.get("duration") or 0) / 1000),
            )
            for message in (test.get("failureMessages") or [])[:1]:
                if error := _thrown(message):
                    sides = re.search(
                        r"^Expected: (.*)\nReceived: (.*)", error["message"], re.MULTILINE
                    )
                    yield "error", (name, error, sides.groups()[::-1] if sides else [])
    yield "ended", ""


def _thrown(said: str) -> Described | None:
    said = re.sub(r"\x1b\[[\d;]*m", "", said)
    found = re.search(r"(?ms)^ *(\w*Error)(?: \[(\w+)\])?: (.*?)((?:\n +at [^\n]*)+)", said)
    if not found:
        return None
    details = {"code": found[2]} if found[2] else {}
    return {"type": found[1], "message": found[3].strip(), "stack": found[4], "details": details}
