"""The GitHub Action's one step. Its inputs are in the environment, so no shell reads them."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

NO_REPORT = "Reknit could not run the command. The step's log says why.\n"


def main() -> int:
    folder = tempfile.mkdtemp(prefix="reknit-", dir=os.environ.get("RUNNER_TEMP"))
    patch, report, events = (
        os.path.join(folder, name) for name in ("reknit.patch", "report.md", "events")
    )
    command = os.environ["INPUT_TEST"].strip()
    flags = {
        # As in a `run` step, any line that fails is a failure.
        "test": "set -e\n" * ("\n" in command) + command,
        "patch": patch,
        "report": report,
        "json-file": events,
    }
    for name in ("model", "bug", "time-limit"):
        flags[name] = os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "")
    # A dry run leaves the command failing, so the job is red until the fix is committed.
    words = [f"--{name}={value}" for name, value in flags.items() if value or name == "test"]
    status = subprocess.call([sys.executable, "-P", "-m", "reknit", "--ci", "--dry-run", *words])
    told = [json.loads(line) for line in _read(events).splitlines()]
    verdict = told[-1].get("verdict", "error") if told else "error"
    for line in _annotations(told):
        print(f"\n{line}")  # it must start a line, and the command's output may not have ended one
    _append("GITHUB_STEP_SUMMARY", (_read(report) or NO_REPORT) if status else "")
    _append(
        "GITHUB_OUTPUT",
        f"verdict={verdict}\npatch={patch if _read(patch) else ''}\nreport={report}\n",
    )
    return status


def _annotations(events: list[dict[str, Any]]) -> Iterator[str]:
    for event in events:
        if event["event"] == "failed":
            path, _, line = (event["stack"] or [":"])[-1].rpartition(":")
            yield _command("error", path, line, "Failure", event["summary"])
        elif event["event"] == "proposed":
            why = "\n".join(change["reason"] for change in event["changes"])
            for path, line in _changed_places(event["diff"]):
                yield _command(
                    "warning", path, str(line), "Reknit has a patch", f"{why}\n\n{event['diff']}"
                )


def _changed_places(diff: str) -> Iterator[tuple[str, int]]:
    """The first changed line of each hunk."""
    path, line = "", 0
    for text in diff.split("\n"):
        if text.startswith("+++ b/"):
            # One that is outside the working folder is whole, but for its first slash.
            path = text[6:] if os.path.exists(text[6:]) else text[5:]
        elif text.startswith("@@ -"):
            line = max(1, int(text[4:].replace(",", " ").split()[0]))
        elif line and text[:1] == " ":
            line += 1
        elif line:
            yield path, line
            line = 0


def _command(kind: str, path: str, line: str, title: str, message: str) -> str:
    def escaped(text: str, signs: str) -> str:
        return text.translate({ord(sign): f"%{ord(sign):02X}" for sign in signs})

    file = path and os.path.relpath(path, os.environ.get("GITHUB_WORKSPACE", "."))
    fields = {"file": file, "line": line, "title": title}
    properties = ",".join(
        f"{name}=" + escaped(text, "%\r\n:,") for name, text in fields.items() if text
    )
    return f"::{kind} {properties}::" + escaped(message, "%\r\n")


def _read(path: str) -> str:
    if not os.path.exists(path):
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read()


def _append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        file.write(text)


if __name__ == "__main__":
    sys.exit(main())
