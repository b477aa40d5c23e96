"""The debugger's commands, as a model is told of them."""

import os
from collections.abc import Callable, Sequence

from reknit.case import Case
from reknit.records.model import Tool

Actions = Sequence[tuple[Tool, Callable[..., str]]]  # each with what carries it out

EVALUATE = Tool("evaluate", "Evaluate Python in the current frame.", {"expression": "Python"})
LOOK = Tool(
    "evaluate",
    "Look at a value in the current frame. It runs no code.",
    {"expression": "a name, with any attributes and items"},
)
FRAME = Tool("frame", "Move to a frame, and see its variables.", {"number": "0 is the outermost"})
SOURCE = Tool("source", "Read the source around a line.", {"place": "FILE:LINE"})
BREAKPOINT = Tool(
    "breakpoint",
    "Run the program again, and stop before a line.",
    {"place": "FILE:LINE, or FILE:LINE if CONDITION"},
)
STEP = Tool("step", "Go on from a breakpoint.", {"how": "step, next, return or continue"})
READY = Tool("ready", "Stop looking, and write the answer.")
PATCH = Tool(
    "patch",
    "Repair the cause.",
    {"file": "its name", "old": "text that is in the file just once", "new": "its replacement"},
)


def source_named(case: Case, name: str) -> str | None:
    name = os.path.normpath(name.strip())
    return next(
        (path for path in case.sources if path == name or path.endswith(os.sep + name)), None
    )
