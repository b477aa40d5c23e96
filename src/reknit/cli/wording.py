"""Events and journal entries in words."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from reknit import diffs
from reknit.records.events import (
    Event,
    Explained,
    Failed,
    Finished,
    Notice,
    Proposed,
    Rerunning,
    Searched,
    Supposed,
    Tried,
)
from reknit.records.repair import Change

Line = tuple[str, str]  # text and style

MAX_TRIED = 8
VERDICT_STYLES = {"repaired": "bold green", "verified": "bold green", "unfixed": "bold red"}
DIFF_STYLES = {"+++": "bold", "---": "bold", "+": "green", "-": "red", "@@": "cyan"}


def lines(event: Event, tried: Sequence[Tried]) -> Iterator[Line]:
    match event:
        case Failed():
            yield f"reknit: failed: {event.summary}", "bold red"
            if event.values:
                yield (
                    "  with "
                    + ", ".join(f"{name} = {text}" for name, text in event.values.items()),
                    "dim",
                )
        case Notice():
            yield f"reknit: {event.message}", "yellow"
        case Searched(suspects=[*places]) if places:
            yield (
                f"reknit: searched {event.candidates} edits; likeliest: {', '.join(places[:3])}",
                "dim",
            )
        case Proposed():
            yield f"reknit: patch {event.id}", "bold"
            yield from patch(event.diff, event.changes, event.proof)
        case Explained():
            yield from _observed(event)
        case Supposed():
            yield f"reknit: {event.model} supposes (not checked):", "bold magenta"
            yield from ((f"  {line}", "italic") for line in event.text.splitlines() if line.strip())
        case Rerunning():
            yield "reknit: running it again", "dim"
        case Finished(verdict="healthy"):
            pass
        case Finished():
            for each in last_tried(event, tried):
                yield f"  tried: {each.change.reason} ({each.change.proposer}); {each.note}", "dim"
            cost = f" ({spent(event.seconds, event.tokens, event.cost)})"
            yield (
                f"reknit: {event.verdict}: {event.message}{cost * (event.verdict != 'left')}",
                VERDICT_STYLES.get(event.verdict, "bold yellow"),
            )


def last_tried(end: Finished, tried: Iterable[Tried]) -> list[Tried]:
    """What is shown where no repair was found."""
    return list(dict.fromkeys(tried))[-MAX_TRIED:] if end.verdict == "unfixed" else []


def spent(seconds: float, tokens: int, cost: float | None) -> str:
    return f"{seconds:.1f} s, {tokens} tokens" + f", {dollars(cost)}" * bool(tokens or cost != 0)


def _observed(event: Explained) -> Iterator[Line]:
    yield "reknit: observed:", "bold"
    for name, text in event.bad.items():
        yield f"  bad value: {name} = {text}", ""
    for index, spot in enumerate(event.causes):
        label = "also" if index else "cause"
        yield f"  {label}: {spot.place}: {spot.code}", "" if index else "bold"
        yield f"      {spot.note}", "dim"
    if event.way:
        yield "  its way to the failure:", ""
        yield from ((f"      {spot.place}: {spot.code}", "") for spot in event.way)
    if event.advice:
        yield f"  no fault of the code: {event.advice}", "yellow"
    elif not event.causes:
        yield "  the failure shows no line of the project's code", ""


def dollars(cost: float | None) -> str:
    if cost is None:
        return "cost unknown"
    return f"${max(cost, 0.0001):.4f}" if cost else "$0"


def patch(diff: str, changes: Sequence[Change], proof: str) -> Iterator[Line]:
    for line in diffs.lines(diff):
        yield (
            line.removesuffix("\n"),
            next((style for mark, style in DIFF_STYLES.items() if line.startswith(mark)), ""),
        )
    for change in changes:
        yield f"  why: {change.reason} ({change.proposer})", ""
    yield f"  proof: {proof}", "dim"


def printable(text: str) -> str:
    """Text from a program or a model must not steer the terminal, or pass for another line."""
    return re.sub(
        r"[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff]", lambda match: ascii(match[0])[1:-1], text
    )


def is_fancy(stream: TextIO | None) -> bool:
    return (
        bool(stream and stream.isatty())
        and not os.environ.get("NO_COLOR")
        and os.environ.get("TERM") != "dumb"
    )


def write(stream: TextIO | None, content: Iterable[Line]) -> None:
    # With its reader gone there is nobody to tell, and a repair under way should still end well.
    with contextlib.suppress(BrokenPipeError):
        if is_fancy(stream):
            from rich.console import Console

            console = Console(
                file=stream, markup=False, highlight=False, emoji=False, soft_wrap=True
            )
            for text, style in content:
                console.print(printable(text), style=style)
        elif stream:
            stream.write("".join(printable(text) + "\n" for text, _ in content))
            stream.flush()
