"""`jrf_pdb_agent_lib`: a program stops with an order, for a model or a person to carry out."""

from __future__ import annotations

import sys
from types import FrameType
from typing import Any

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

EXEC: Any = None  # code to run
RESULT: Any = None  # what the call returns
EXCEPTION: Any = None  # what it raises instead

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
    global EXEC, RESULT, EXCEPTION
    caller, desk = sys._getframe(1), Desk.current()
    print(f"--- pal: {ORDER_MARK} ---\nOrder for AI: {order!r}")
    if current_code:
        print(f"{CODE_MARK}: {current_code!r}")
    answer = None if current_code else desk.answer(caller, str(order))
    EXEC, RESULT, EXCEPTION = answer.code if answer else current_code, None, None
    if not desk.goes_on(bool(EXEC)):
        desk.stop(caller)
    while EXEC is not None and EXCEPTION is None:
        try:
            _run(desk, caller, order)
        except AiException as error:
            EXCEPTION = error
        except LoopRequestException:
            print("pal: the code asks for more")
            EXEC = EXCEPTION = answer = None
            desk.stop(caller)
        except Exception as error:
            EXEC = EXCEPTION = answer = None
            desk.stop(caller, error)
    if answer and EXCEPTION is None:
        answer.worked()
    return _outcome()


def consult_human(order: str | None = None, current_code: str | None = None) -> Any:
    """As `do`, but it always stops for a person, and again after each EXEC."""
    global EXEC, RESULT, EXCEPTION
    caller, desk = sys._getframe(1), Desk.current()
    print("--- pal: Human Consultation Requested ---")
    if order:
        print(f"Request: {order!r}")
    if current_code:
        print(f"Code that will run: {current_code!r}")
    EXEC, RESULT, EXCEPTION = current_code, None, None
    desk.stop(caller)
    while EXEC is not None and EXCEPTION is None:
        try:
            _run(desk, caller, order)
        except Exception as error:
            EXEC = EXCEPTION = None
            desk.stop(caller, error)
        else:
            desk.stop(caller)
    return _outcome()


def _run(desk: Desk, caller: FrameType, order: object) -> None:
    global EXEC
    try:
        desk.run(EXEC, caller, str(order))
    finally:
        EXEC = None


def _outcome() -> Any:
    global RESULT, EXCEPTION
    result, error, RESULT, EXCEPTION = RESULT, EXCEPTION, None, None
    if error is not None:
        raise error
    return result
