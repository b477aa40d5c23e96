"""An explanation in words. What was observed and what a model supposes stand apart."""

from collections.abc import Iterator

from reknit.cli.wording import Line
from reknit.records.events import Event, Explained, Supposed


def lines(event: Event) -> Iterator[Line]:
    if isinstance(event, Supposed):
        yield f"reknit: {event.model} supposes (not checked):", "bold magenta"
        yield from ((f"  {line}", "italic") for line in event.text.splitlines() if line.strip())
    if not isinstance(event, Explained):
        return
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
