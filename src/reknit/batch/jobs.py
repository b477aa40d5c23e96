"""The file of jobs: one JSON object a line."""

import io
import json
import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass

from reknit.project import Project
from reknit.records.job import UsageError

KEYS = ("id", "run", "test", "cwd", "stdin", "bug")
MAX_BYTES = 64 << 20


@dataclass(frozen=True)
class Order:
    name: str
    words: tuple[str, ...]  # a script and its arguments; none for a test command
    test: str
    cwd: str
    root: str  # of its project
    stdin: str
    flags: Mapping[str, object]


def read(path: str, flags: Mapping[str, object]) -> list[Order]:
    """All are checked before any runs."""
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UsageError(f"{path} is over the limit of {MAX_BYTES >> 20} MB")
        text = data.decode(json.detect_encoding(data))  # PowerShell writes UTF-16
    except (OSError, UnicodeError) as error:
        raise UsageError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from error
    folder = os.path.dirname(path) if is_file(path) else ""
    orders: dict[str, Order] = {}
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        try:
            if line.strip():
                order = _order(json.loads(line), str(number), folder, flags)
                if orders.setdefault(order.name, order) is not order:
                    raise ValueError(f"an earlier job has the id {order.name!r}")
        except (ValueError, RecursionError) as error:
            raise UsageError(f"line {number} of {path}: {error}") from None
    return list(orders.values())


def is_file(path: str) -> bool:
    """A pipe or stdin has no folder, and no name that lasts."""
    return (
        os.path.isfile(path)
        and path != "-"
        and not path.startswith(("/dev/stdin", "/dev/fd/", "/proc/"))
    )


def _order(fields: object, number: str, folder: str, flags: Mapping[str, object]) -> Order:
    if not isinstance(fields, dict) or ("run" in fields) == ("test" in fields):
        raise ValueError(
            'a job is an object with "run" or "test", as in {"run": "report.py a.csv"}'
        )
    if unknown := fields.keys() - KEYS:
        raise ValueError(f"unknown key {min(unknown)!r}; the keys are {', '.join(KEYS)}")
    run = fields.get("run", [])
    words = shlex.split(run) if isinstance(run, str) else run
    test, cwd, stdin, bug = texts = [fields.get(key, "") for key in ("test", "cwd", "stdin", "bug")]
    if not isinstance(words, list) or not all(isinstance(each, str) for each in (*words, *texts)):
        raise ValueError('"run" must be text or a list of texts, and the other values text')
    if any(b"\0" in os.fsencode(each) for each in (*words, test, cwd)):
        raise ValueError("a command or a folder cannot hold a NUL character")
    os.fsencode(stdin)  # refuses half of a surrogate pair
    if not words and not test.strip():
        raise ValueError("the job names nothing to run")
    cwd = os.path.realpath(os.path.join(folder, os.path.expanduser(cwd)))
    script = os.path.realpath(os.path.join(cwd, words[0])) if words else cwd
    root = Project.around(os.path.dirname(script) if os.path.isfile(script) else cwd).root
    flags = {**flags, "bug": bug} if bug.strip() else flags
    return Order(str(fields.get("id", number)), tuple(words), test, cwd, root, stdin, flags)
