"""A job's stream: the loop's events, and three of the server's own."""

import dataclasses
import functools
import json
import operator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args, get_type_hints

from pydantic import Field, RootModel, create_model

from reknit.records.events import Event
from reknit.server.schemas import Status


@dataclass(frozen=True)
class Changed:
    """The job's status. This is the first event and the last."""

    status: Status
    message: str = ""


@dataclass(frozen=True)
class Output:
    """What the program printed."""

    text: str


@dataclass(frozen=True)
class Source:
    """A file as it was before any repair, sent ahead of the first event that points into it."""

    path: str
    text: str


JobEvent = Event | Changed | Output | Source


def encoded(event: JobEvent) -> str:
    return json.dumps({"event": type(event).__name__.lower(), **dataclasses.asdict(event)})


def schema() -> Any:
    """A model of what `encoded` gives, for the OpenAPI document."""
    kinds = []
    for kind in get_args(JobEvent):
        fields: dict[str, Any] = {"event": Literal[kind.__name__.lower()], **get_type_hints(kind)}
        kinds.append(create_model(f"{kind.__name__}Event", **fields))
    union: Any = Annotated[functools.reduce(operator.or_, kinds), Field(discriminator="event")]
    return create_model("Event", __base__=RootModel[union])
