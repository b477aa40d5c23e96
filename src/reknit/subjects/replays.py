"""How a failure in the sandbox stands to the real one, and to the sandbox itself."""

import errno
import re
from collections.abc import Collection

from reknit.records.evidence import Error, Failure
from reknit.sandbox import network
from reknit.subjects import surroundings
from reknit.subjects.real_run import Program

NETWORK_ERRORS = ("ConnectionError", "gaierror", "URLError")
UNREACHED = r"(?i)connect|(resolve|translate) host"  # as database drivers put it
# Without root, an overlay gives EOVERFLOW for a write to another owner's file.
BLOCKED = {
    str(number)
    for number in (errno.EROFS, errno.EXDEV, errno.EBUSY, errno.EADDRINUSE, errno.EOVERFLOW)
}


def obstacle(error: Error, program: Program, widened: Collection[str]) -> str | None:
    """The sandbox's part in a failure, if it has one."""
    for each in error.chain():
        refused = each.is_a("OperationalError") and re.search(UNREACHED, each.message)
        no_route = each.details.get("errno") == str(errno.ENETUNREACH)
        if each.is_a(*NETWORK_ERRORS) or refused or no_route:
            return network.why_unreachable(program.job.settings)
        if each.is_a("OSError") and each.details.get("errno") in BLOCKED:
            return f"the sandbox does not allow what it does ({each.message})"
        if each.is_a("EOFError") and program.stdin.is_terminal:
            return "it goes on to ask for more than was typed"
        if each.is_a("MemoryError"):
            return "the trial ran out of memory"
    path = surroundings.hidden_place(error, program.job.cwd)
    if path and not program.project.owns(path) and path not in widened:
        return f"it needs {path}, which trials cannot see"
    return None


def same(one: Failure, other: Failure) -> bool:
    places = [failure.frame and failure.frame.place for failure in (one, other)]
    # A hang is seldom stopped at the very same line twice.
    same_place = places[0] == places[1] or one.kind == "timeout"
    return (one.kind, one.error.type) == (other.kind, other.error.type) and same_place


def tells_more(real: Failure, again: Failure) -> bool:
    """Whether a replay is the same failure, better seen."""
    if real.status != again.status:
        return False
    # At its exit, Bash knows only the command. A replay has its line, and what was said of it.
    commands = {each.error.details.get("command") for each in (real, again)}
    is_explained = real.error.type == "CommandFailed" and len(commands) == 1
    return real.kind == "exit" or is_explained or same(real, again)


def state(failure: Failure | None) -> object:
    if not failure or not failure.frame:
        return failure and failure.status
    values = {name: value.text for name, value in failure.frame.variables.items()}
    return failure.error.type, failure.error.message, failure.frame.code, sorted(values.items())
