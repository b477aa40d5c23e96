"""Landlock, seccomp and the other calls that the standard library lacks."""

import ctypes
import errno
import os
import struct
from collections.abc import Iterable

IS_ARM = os.uname().machine == "aarch64"
ARCHITECTURE = 0xC00000B7 if IS_ARM else 0xC000003E
# Later calls look absent, so that a new kernel brings no new way out.
LAST_KNOWN_CALL = 450

PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 1, 22, 36, 38
PIDFD_GETFD, CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 438, 444, 445, 446

READ, ON_FILES, MAKE_DEVICES = 0b1101, 0b0100_0000_0000_0111, 0b1000_0100_0000
ALL_SCOPES = 0b11  # signals and abstract sockets

LOAD, IF_EQUAL, IF_ABOVE, IF_ANY, RETURN = 0x20, 0x15, 0x25, 0x45, 0x06
KILL, FAIL, TRACE, ALLOW = 0x80000000, 0x00050000, 0x7FF00000, 0x7FFF0000

_libc = ctypes.CDLL(None, use_errno=True)


class WouldWait(Exception):
    """A call cannot end yet. The warden must not wait: the trial may need it to get on."""


def call(function: str, *arguments: object) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = getattr(_libc, function)(*words)
    if result == -1:
        raise refusal(ctypes.get_errno())
    return result


def refusal(number: int) -> OSError:
    return OSError(number, os.strerror(number))


def landlock_version() -> int:
    return call("syscall", CREATE_RULESET, None, 0, 1)


def drop_privileges() -> None:
    call("capset", struct.pack("Ii", 0x20080522, 0), bytes(24))
    call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def landlock(version: int, readable: Iterable[str], writable: Iterable[str]) -> None:
    """Version 2 lets a file move between folders, 3 governs truncation, and 6 has scopes."""
    governed = (1 << min(12 + version, 15)) - 1
    scopes = ALL_SCOPES * (version >= 6)
    rules = call("syscall", CREATE_RULESET, struct.pack("QQQ", governed, 0, scopes), 24, 0)
    for paths, rights in ((readable, READ), (writable, governed & ~MAKE_DEVICES)):
        for path in filter(os.path.exists, paths):
            place = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", rights if os.path.isdir(path) else rights & ON_FILES, place)
            call("syscall", ADD_RULE, rules, 1, rule, 0)
            os.close(place)
    call("syscall", RESTRICT_SELF, rules, 0)
    os.close(rules)


def table() -> list[tuple[int, str, list[str]]]:
    """Each line of calls.txt that applies here: the number, what to do, and the rest."""
    with open(os.path.join(os.path.dirname(__file__), "calls.txt")) as file:
        rows = [line.split() for line in file if line[0].isalpha()]
    return [(int(row[1 + IS_ARM]), row[3], row[4:]) for row in rows if row[1 + IS_ARM] != "-"]


def filter_calls(rows: Iterable[tuple[int, str, list[str]]]) -> None:
    steps = [(LOAD, 0, 0, 4), (IF_EQUAL, 1, 0, ARCHITECTURE), (RETURN, 0, 0, KILL)]
    steps += [(LOAD, 0, 0, 0), (IF_ABOVE, 0, 1, LAST_KNOWN_CALL)]
    steps += [(RETURN, 0, 0, FAIL | errno.ENOSYS)]
    for number, action, rest in rows:
        if action.islower():
            body = [(RETURN, 0, 0, TRACE)]
        else:
            body = [(RETURN, 0, 0, ALLOW if action == "ALLOW" else FAIL | getattr(errno, action))]
            if rest:
                argument, test, value = rest
                check = (IF_ANY if test == "&" else IF_EQUAL, 0, 1, int(value, 0))
                body = [(LOAD, 0, 0, 16 + 8 * int(argument)), check, *body, (LOAD, 0, 0, 0)]
        steps += [(IF_EQUAL, 0, len(body), number), *body]
    steps.append((RETURN, 0, 0, ALLOW))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    call("prctl", PR_SET_SECCOMP, 2, struct.pack("HP", len(steps), ctypes.addressof(code)), 0, 0)
