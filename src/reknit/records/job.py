"""What the user asked for. Named tuples, because dataclasses would slow every healthy run."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple


class ReknitError(Exception):
    """Something the user can put right. The message names the cause."""


class UsageError(ReknitError):
    """A bad command line or setting."""


class Origin(NamedTuple):
    """Where a setting came from."""

    name: str
    in_project: bool = False


COMMAND_LINE = Origin("the command line")


class Settings(NamedTuple):
    model: tuple[str, ...] | None = None  # None: look for a local one; (): use none
    max_iter: int = 10
    reply_tries: int = 3
    time_limit: float = 100.0
    timeout: float | None = None
    confirm: bool = False
    distrust: str = ""  # where nobody watches: why what a model decides is only suggested
    dry_run: bool = False
    rerun: bool = False
    ci: bool = False
    python: str | None = None
    editable: tuple[str, ...] = ()
    json: bool = False
    json_file: str | None = None
    patch: str | None = None
    report: str | None = None
    bug: str = ""
    debugger: bool = False
    max_cost: float = 1.0
    sandbox: str | None = None  # None: the best that holds here
    image: str | None = None
    allow_connect: tuple[str, ...] = ()
    allow_network: bool = False
    ollama_host: str = "127.0.0.1:11434"
    dotenvs: tuple[str, ...] = ()  # where to look for a provider's variables, strongest first
    ignored: tuple[str, ...] = ()  # what a file asked for in vain, and why
    origins: Mapping[str, Origin] = MappingProxyType({})


class Job(NamedTuple):
    target: str
    args: tuple[str, ...]
    kind: Literal["script", "module", "test"]
    cwd: str
    settings: Settings

    @property
    def words(self) -> tuple[str, ...]:
        """The command as the user typed it after Reknit's options."""
        flag = {"module": ("-m",), "test": ("--test",)}.get(self.kind, ())
        return (*flag, self.target, *self.args)

    @property
    def test_line(self) -> str:
        """A test command from its first program on, without any `set -e` before that."""
        return re.sub(r"^\s*(set [-+][^\n;&]*(\n|;|&&)\s*)*", "", self.target) or self.target


class Ending(NamedTuple):
    """How a process ended. A negative status is the signal that killed it."""

    status: int
    seconds: float
    timed_out: bool = False
    signalled: bool = False


class Digest(NamedTuple):
    """Stands for a stream of any length."""

    size: int = 0
    checksum: int = 0
