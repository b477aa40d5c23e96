"""Where a program's orders go. This plain one, for a run without `reknit pal`, always stops."""

from __future__ import annotations

import ast
import linecache
import sys
import traceback
from collections.abc import Callable
from types import CodeType, FrameType, TracebackType
from typing import NamedTuple

from ..debugger import scopes
from ..debugger.driver import is_hidden
from .prompt import Prompt

# Whatever prints both before it stops has code to run, and needs nobody.
ORDER_MARK, CODE_MARK = "AI Interaction Point", "Current Code Context (for AI reference)"


class Answer(NamedTuple):
    code: str
    worked: Callable[[], object]


class Desk:
    active: Desk | None = None

    def __init__(self, prompt: Prompt, file_names: str = "<order {}>") -> None:
        self.prompt = prompt
        self.file_names = file_names
        self.files: dict[str, str] = {}  # for each order, the name under which its code runs
        Desk.active = self

    @staticmethod
    def current() -> Desk:
        return Desk.active or Desk(Prompt())

    def answer(self, caller: FrameType, order: str) -> Answer | None:
        """Code for an order that came with none."""
        return None

    def goes_on(self, has_code: bool) -> bool:
        return False

    def stop(self, caller: FrameType, error: Exception | None = None) -> None:
        if error:
            show(error)
        self.prompt.stop_at_order(caller, error)
        print("pal: going on")

    def run(self, code: str | CodeType, caller: FrameType, order: str) -> None:
        if isinstance(code, CodeType):
            scopes.run(code, caller)
            return
        name = self.files.setdefault(order, self.file_names.replace("{}", str(len(self.files) + 1)))
        # With no time, the entry is kept though there is no such file.
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
        compiled = compile(code, name, "exec", dont_inherit=True)
        scopes.run(compiled, caller, any(map(_binds_globals, ast.walk(ast.parse(code)))))


def _binds_globals(node: ast.AST) -> bool:
    return isinstance(node, ast.Global) or (isinstance(node, ast.Name) and node.id == "globals")


def show(error: BaseException) -> None:
    """As Python would, without the probe's frames."""
    entries, trace = [], error.__traceback__
    while trace:
        entries.append(trace)
        trace = trace.tb_next
    for each in reversed(entries):
        if not is_hidden(each.tb_frame):
            trace = TracebackType(trace, each.tb_frame, each.tb_lasti, each.tb_lineno)
    sys.stdout.flush()
    # The built-in hook reads source from files alone, and an order's code is in none.
    hook = traceback.print_exception if sys.excepthook is sys.__excepthook__ else sys.excepthook
    hook(type(error), error.with_traceback(trace), trace)
