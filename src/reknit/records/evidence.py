"""What a failed run showed."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

WHOLE_COMMAND = "the command"  # stands for the tests of a command that names none
COMPILE_ERROR = "CompileError"

Span = tuple[int, int, int, int]  # line, column, end line, end column; columns count UTF-8 bytes


@dataclass(frozen=True)
class Value:
    """A short, safe view of a live value."""

    type: str
    module: str
    text: str
    size: int | None = None
    items: tuple[Value, ...] = ()  # a few elements; of a mapping, its values
    keys: tuple[str, ...] = ()  # as source text
    members: tuple[str, ...] = ()
    callable: bool = False
    signature: str | None = None
    doc: str = ""
    defined: tuple[str, int] | None = None  # file and line

    @property
    def is_number(self) -> bool:
        return self.type in ("int", "float")


@dataclass(frozen=True)
class Frame:
    path: str
    line: int
    function: str
    module: str = ""
    code: str = ""
    span: Span | None = None  # of the failing expression, where the runtime gives it
    own: bool = False  # the project's code, not a library's
    variables: Mapping[str, Value] = field(default_factory=dict)
    unviewed: tuple[str, ...] = ()  # the names of further variables, where there are very many
    operands: Mapping[str, Value] = field(default_factory=dict)  # parts of the failing statement

    @property
    def place(self) -> str:
        return f"{shown(self.path)}:{self.line}"

    @property
    def telling_values(self) -> dict[str, str]:
        """The few data values of the failing statement: more would bury the ones that matter."""
        data = {
            source: value.text
            for source, value in self.operands.items()
            if not value.callable and value.type != "module" and source != value.text
        }
        return {source: data[source] for source in sorted(data, key=len)[:4]}


@dataclass(frozen=True)
class Error:
    type: str
    message: str
    families: tuple[str, ...] = ()  # the type and its bases
    module: str = "builtins"
    frames: tuple[Frame, ...] = ()  # outermost first
    details: Mapping[str, str] = field(default_factory=dict)  # such as `name` and `filename`
    owner: Value | None = None  # the object that lacks an attribute
    catalog: Mapping[str, Value] = field(default_factory=dict)  # what that object has instead
    cause: Error | None = None

    def is_a(self, *types: str) -> bool:
        return self.type in types or any(name in self.families for name in types)

    @property
    def own_frames(self) -> list[Frame]:
        return [frame for frame in self.frames if frame.own]

    def chain(self) -> Iterator[Error]:
        yield self
        if self.cause:
            yield from self.cause.chain()


@dataclass(frozen=True, eq=False)  # caches take it as a key, and its fields can be long
class Runtime:
    executable: str = ""
    version: tuple[int, ...] = ()
    search_path: tuple[str, ...] = ()
    homes: tuple[str, ...] = ()  # the folders that the interpreter is installed in
    environment: tuple[tuple[str, str], ...] = ()  # what it added to its own; also typed passwords
    cache: str | None = None  # a folder of Reknit's own that trials keep warm
    loaded: tuple[str, ...] = ()  # source files that ran, other than libraries'


@dataclass(frozen=True)
class Failure:
    kind: Literal["crash", "syntax", "timeout", "exit", "signal"]
    status: int
    error: Error
    runtime: Runtime = Runtime()
    inputs: Mapping[str, str] = field(default_factory=dict)  # the start of each text it read
    arguments: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()  # all that fail; the error is the first one's
    others: tuple[Failure, ...] = ()  # tests that crash for some other cause
    compared: tuple[str, ...] = ()  # the two sides of its assertion

    @property
    def frame(self) -> Frame | None:
        """The innermost frame of the project's own code."""
        return next(reversed(self.error.own_frames), None)

    @property
    def is_compile_error(self) -> bool:
        """The source parses, but a compiler refuses it. Such errors come in no order of lines."""
        return self.error.is_a(COMPILE_ERROR)

    @property
    def is_unparsed(self) -> bool:
        return self.kind == "syntax" and not self.is_compile_error

    @property
    def summary(self) -> str:
        message = self.error.message.strip().partition("\n")[0][:300]
        what = f"{self.error.type}: {message}" if message else self.error.type
        what = f"{self.frame.place}: {what}" if self.frame else what
        if self.error.is_a("Finding"):  # a checker's has no name but its message
            return what + f" (and {len(self.tests) - 1} more)" * (len(self.tests) > 1)
        named = [test for test in self.tests[:3] if test != WHOLE_COMMAND]
        more = f" and {len(self.tests) - 3} more" * (len(self.tests) > 3)
        return what + f" (failing: {', '.join(named)}{more})" * bool(named)


@dataclass(frozen=True)
class Footprint:
    """What a run did besides computing."""

    read: tuple[str, ...] = ()
    written: tuple[str, ...] = ()
    effects: tuple[str, ...] = ("did something that Reknit could not observe",)
    typed: bytes = b""
    asked_password: bool = False
    ran: frozenset[tuple[str, int]] = frozenset()  # those of the watched lines
    touched: tuple[str, ...] = ()  # those of the suspect files that changed in a trial
    products: str = ""  # a digest of the files that a trial wrote


def shown(path: str) -> str:
    """A path as the user would type it here."""
    try:
        relative = os.path.relpath(path) if os.path.isabs(path) else path
    except FileNotFoundError:  # the program has removed the working folder
        return path
    return path if relative.startswith("..") else relative
