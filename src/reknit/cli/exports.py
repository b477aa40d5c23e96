"""`--patch` and `--report`: a repair as files, for git and for a pull request."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence

from reknit import diffs
from reknit.cli import wording
from reknit.folders import inside
from reknit.languages.launching import upwards
from reknit.records.events import Event, Failed, Finished, Notice, Proposed, Tied, Tried


def patch(contents: Mapping[str, tuple[bytes, bytes]], root: str) -> bytes:
    """For `git apply` in the repository; with none, in the working folder, or else in `root`."""
    cwd = os.path.realpath(".")
    plain = cwd if all(inside(path, cwd) for path in contents) else root
    top = next(map(os.path.dirname, upwards(root, ".git")), plain)
    return diffs.for_git(contents, top)


def report(command: str, events: Sequence[Event]) -> str:
    return "\n\n".join(_blocks(command, events)) + "\n"


def _blocks(command: str, events: Sequence[Event]) -> Iterator[str]:
    """All that came from the program or a model is in code spans, so none of it is markup."""
    end = events[-1]
    assert isinstance(end, Finished)
    yield f"## Reknit: {end.verdict}"
    yield _span(f"reknit {command}")
    # A repair's number means nothing on the machine of whoever reads this.
    notes = [
        end.reason or end.message.partition("; to undo: ")[0],
        *(each.message for each in events if isinstance(each, Notice)),
    ]
    notes += [
        f"they differ: {each.difference}"
        for each in events
        if isinstance(each, Tied) and each.difference
    ]
    yield _fenced("\n".join(notes)) if end.message else "Nothing failed."
    for failed in (each for each in events if isinstance(each, Failed)):
        values = [f"{name} = {text}" for name, text in failed.values.items()]
        yield "### Cause"
        yield _fenced("\n".join(filter(None, (failed.summary, failed.code, *values))))
    for proposed in (each for each in events if isinstance(each, Proposed)):
        yield "### Diff" if proposed.id == end.id else f"### Another suggestion ({proposed.id})"
        yield _fenced(proposed.diff, "diff")
        yield "### Evidence"
        reasons = [
            f"- By {_span(each.proposer)}: {_span(each.reason)}" for each in proposed.changes
        ]
        yield "\n".join([*reasons, f"- Proof: {_span(proposed.proof)}"])
    if tried := wording.last_tried(end, (each for each in events if isinstance(each, Tried))):
        yield "### Tried"
        yield "\n".join(f"- {_span(each.change.reason)}: {_span(each.note)}" for each in tried)
    if end.verdict != "healthy":
        yield "### Cost"
        yield f"{end.seconds:.1f} s, {end.tokens} tokens, {wording.dollars(end.cost)}"


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _span(text: str) -> str:
    return f"{_ticks(text, 1)} {wording.printable(text)} {_ticks(text, 1)}"


def _fenced(text: str, language: str = "text") -> str:
    lines = map(wording.printable, text.removesuffix("\n").split("\n"))
    return "\n".join([_ticks(text, 3) + language, *lines, _ticks(text, 3)])
