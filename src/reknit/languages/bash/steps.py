"""Read the probe's report: the commands that ran, and the variables at the end."""

import functools
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from reknit.languages.bash.launcher import HOOK
from reknit.languages.shared.dialect import Described, frame_at
from reknit.records.job import Job

BETWEEN_ITEMS, AFTER_RECORD = "\x1f", "\x1e"
LINES = re.compile(r"\d{1,9} (-?\d{1,9}(\x1f|\Z))*")  # a step's own, and its callers'


class Step(NamedTuple):
    kind: str  # `step`, or `exit` for the command that ended the script
    shell: str  # its process, and how deep in subshells
    command: str
    line: str
    sources: str
    callers: str
    functions: str

    @property
    def source(self) -> str:
        return self.sources.partition(BETWEEN_ITEMS)[0]

    @property
    def depth(self) -> int:
        return self.sources.count(BETWEEN_ITEMS)


class Steps:
    def __init__(self, report: bytes, job: Job) -> None:
        self._job = job
        self.located = functools.cache(self._located)
        text = report.decode(errors="replace")
        self._records = [record.split("\0")[:-1] for record in text.split(AFTER_RECORD)]
        whole = (Step(*each) for each in self._records if len(each) == len(Step._fields))
        self.all = [
            step
            for step in whole
            if step.kind in ("step", "exit") and step.source != HOOK
            if LINES.fullmatch(f"{step.line} {step.callers}")
        ]

    def _located(self, path: str) -> str:
        """Bash gives a path as it was typed, and many scripts first go to their own folder."""
        home = os.path.dirname(os.path.join(self._job.cwd, self._job.target))
        paths = [os.path.join(folder, path) for folder in (self._job.cwd, home)]
        return os.path.realpath(next(filter(os.path.isfile, paths), paths[0]))

    @property
    def lines(self) -> set[tuple[str, int]]:
        return {(self.located(step.source), int(step.line)) for step in self.all}

    @functools.cached_property
    def final(self) -> Step | None:
        """The last command of the script's own shell."""
        if not self.all:
            return None
        shell = self.all[0].shell.partition(" ")[0] + " 0"
        own = [step for step in self.all if step.shell == shell]
        run = [step for step in own if step.kind == "step"] or own
        # In a trap, Bash gives the trap's lines but still names the command from before it.
        while len(run) > 1 and run[-2].command == run[-1].command:
            run.pop()
        return run[-1] if run else None

    @functools.cached_property
    def innermost(self) -> Step | None:
        """Where the final command is one such as `x=$(f)`, the last command inside `f`."""
        final = self.final
        if not final or "$(" not in final.command:
            return final
        at = max(index for index, step in enumerate(self.all) if step is final)
        inner = [step for step in self.all[at:] if step.shell != final.shell]
        is_called = inner and inner[-1].depth > final.depth and inner[-1].kind == "step"
        return inner[-1] if is_called else final

    def frames(self, step: Step) -> list[Described]:
        """Outermost first."""
        lines = [self._line_of(step), *map(int, filter(None, step.callers.split(BETWEEN_ITEMS)))]
        functions = [*step.functions.split(BETWEEN_ITEMS), "main"]
        places = zip(step.sources.split(BETWEEN_ITEMS), lines, functions, strict=False)
        return [frame_at(self.located(path), line, function) for path, line, function in places][
            ::-1
        ]

    def _line_of(self, step: Step) -> int:
        """At exit Bash no longer knows the line, so the command is looked up in the source."""
        path = self.located(step.source)
        if step.kind == "step" or not os.path.isfile(path):
            return int(step.line)
        wanted = "".join(step.command.partition("\n")[0].split())
        with open(path, errors="replace") as file:
            squeezed = ("".join(line.split()) for line in file)
            found = (
                number
                for number, line in enumerate(squeezed, 1)
                if wanted in line and not line.startswith("#")
            )
            return next(found, 1)

    @property
    def variables(self) -> dict[str, Described]:
        return dict(self._variables())

    def _variables(self) -> Iterator[tuple[str, Described]]:
        for _, name, *items in (each for each in self._records if each[1:] and each[0] == "value"):
            if name.startswith("__reknit"):
                continue
            if len(items) == 1:
                view = {"type": "str", "text": repr(items[0]), "size": len(items[0])}
            else:
                view = {"type": "array", "text": repr(items[:5]), "size": len(items)}
            yield name, view | {"module": ""}
