"""The debugger for a person: all of `pdb`, in which assignments stick in every frame."""

from __future__ import annotations

import bdb
import io
import os
import sys
import threading
from types import FrameType
from typing import Any, NoReturn

from ..debugger import scopes
from ..debugger.driver import Debugger

PLACE = ("stack", "curindex", "curframe", "curframe_locals")


class Prompt(Debugger):
    quit_status = 1

    def __init__(self) -> None:
        super().__init__(readrc=True)
        self.failure: BaseException | None = None  # the one that led to this stop
        self.attended: list[int] = []  # the thread at the prompt, once for each nested stop
        self._turn = threading.RLock()
        self._is_at_order = False

    def stop_at_order(self, caller: FrameType, error: Exception | None) -> None:
        with self._turn:
            self.failure, self._is_at_order = error, True
            self.stop(caller, error.__traceback__ if error else None)

    def stop(self, frame: FrameType, trace: Any = None) -> None:
        with self._turn:
            # Code that is run from the prompt may stop too, and the outer stop must survive that.
            outer = {name: value for name, value in vars(self).items() if name in PLACE}
            try:
                super().stop(frame, trace)
            finally:
                vars(self).update(outer if self.attended else {})

    def interaction(self, frame: FrameType | None, trace: Any) -> None:
        with self._turn:
            if getattr(self.stdin, "closed", True):  # as in a forked worker: input has ended
                self.stdin = io.StringIO()
            streams = sys.stdin, sys.stdout  # the program may have redirected them
            sys.stdin, sys.stdout = self.stdin, self.stdout
            self.attended.append(threading.get_ident())
            try:
                super().interaction(frame, trace)
            finally:
                self.attended.pop()
                self._is_at_order = False
                sys.stdin, sys.stdout = streams
        if self.quitting and frame:
            self.leave()

    def leave(self) -> NoReturn:
        self.release()
        print("pal: quit", file=self.stdout, flush=True)
        if (workers := sys.modules.get("multiprocessing")) and workers.parent_process():
            raise bdb.BdbQuit  # a pool would wait for ever for a worker that exited
        if threading.current_thread() is not threading.main_thread():
            os._exit(self.quit_status)
        raise SystemExit(self.quit_status)

    def postcmd(self, stop: bool, line: str) -> bool:
        if self.curframe:
            scopes.commit(self.curframe)
        return stop

    def handle_command_def(self, line: str) -> bool:
        # Some versions of pdb take the end of input for one more of a breakpoint's commands.
        return line == "EOF" or super().handle_command_def(line)

    def user_exception(self, frame: FrameType, exc_info: Any) -> None:
        self.failure = exc_info[1].with_traceback(exc_info[2])
        super().user_exception(frame, exc_info)

    def set_continue(self) -> None:
        self.failure = None
        super().set_continue()

    def do_up(self, arg: str) -> Any:
        # simplest-pal stopped inside `do`, so its users type `u` to get to where this stop starts.
        was_at_order, self._is_at_order = self._is_at_order, False
        if was_at_order and not arg:
            return self.print_stack_entry(self.stack[self.curindex])
        return super().do_up(arg)

    do_up.__doc__ = Debugger.do_up.__doc__
    do_u = do_up
