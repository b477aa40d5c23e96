"""`jrf_pdb_agent_lib`: a program stops with an order, for a model or a person to carry out."""

from __future__ import annotations

import sys
from types import FrameType
from typing import Any

from . import variables
from .desk import CODE_MARK, ORDER_MARK, Desk
from .keeping import (
    preserve_full_context,
    reload_module,
    restore_full_context,
    retrieve_shared_memory,
    share_memory,
)

__all__ = [
    "EXCEPTION",
    "EXEC",
    "RESULT",
    "AiException",
    "LoopRequestException",
    "consult_human",
    "do",
    "login",
    "preserve_full_context",
    "receive",
    "reload_module",
    "restore_full_context",
    "retrieve_shared_memory",
    "send",
    "share_memory",
]

EXEC = RESULT = EXCEPTION = None  # for `dir` and editors; the values are in `variables`
sys.modules[__name__].__class__ = variables.Module

send, receive = share_memory, retrieve_shared_memory


class AiException(Exception):
    """Raised by an order's code, it reaches the caller of `do`."""

    __module__ = "jrf_pdb_agent_lib"


class LoopRequestException(Exception):
    """Raised by an order's code, it ends that code and stops for more."""

    __module__ = "jrf_pdb_agent_lib"


def login(address_hint: object = None) -> None:
    print("pal: ready" + (f"; the address hint is {address_hint!r}" if address_hint else ""))


def do(order: str, current_code: str | None = None) -> Any:
    """Stop, then run EXEC in the caller's scope, and raise EXCEPTION or return RESULT."""
    caller, desk = sys._getframe(1), Desk.current()
    print(f"--- pal: {ORDER_MARK} ---\nOrder for AI: {order!r}")
    if current_code:
        print(f"{CODE_MARK}: {current_code!r}")
    answer = None if current_code else desk.answer(caller, str(order))
    with variables.of_this_thread() as pal:
        pal.EXEC, pal.RESULT, pal.EXCEPTION = answer.code if answer else current_code, None, None
        if not desk.goes_on(bool(pal.EXEC)):
            desk.stop(caller)
        while pal.EXEC is not None and pal.EXCEPTION is None:
            try:
                _run(pal, desk, caller, order)
            except AiException as error:
                pal.EXCEPTION = error
            except LoopRequestException:
                print("pal: the code asks for more")
                pal.EXCEPTION = answer = None
                desk.stop(caller)
            except Exception as error:
                pal.EXCEPTION = answer = None
                desk.stop(caller, error)
        if answer and pal.EXCEPTION is None:
            answer.worked()
        return _outcome(pal)


def consult_human(order: str | None = None, current_code: str | None = None) -> Any:
    """As `do`, but it always stops for a person, and again after each EXEC."""
    caller, desk = sys._getframe(1), Desk.current()
    print("--- pal: Human Consultation Requested ---")
    if order:
        print(f"Request: {order!r}")
    if current_code:
        print(f"Code that will run: {current_code!r}")
    with variables.of_this_thread() as pal:
        pal.EXEC, pal.RESULT, pal.EXCEPTION = current_code, None, None
        desk.stop(caller)
        while pal.EXEC is not None and pal.EXCEPTION is None:
            try:
                _run(pal, desk, caller, order)
            except Exception as error:
                pal.EXCEPTION = None
                desk.stop(caller, error)
            else:
                desk.stop(caller)
        return _outcome(pal)


def _run(pal: variables.Variables, desk: Desk, caller: FrameType, order: object) -> None:
    try:
        desk.run(pal.EXEC, caller, str(order))
    finally:
        pal.EXEC = None


def _outcome(pal: variables.Variables) -> Any:
    result, error, pal.RESULT, pal.EXCEPTION = pal.RESULT, pal.EXCEPTION, None, None
    if error is not None:
        raise error
    return result
