"""Advice that is the same in every language."""

import glob
import os

from reknit import spelling
from reknit.records.evidence import Error, Failure


def before_source(failure: Failure) -> str | None:
    """For an ending that no error in the source explains."""
    error = failure.error
    if failure.kind == "signal" or error.is_a("KeyboardInterrupt"):
        killed = error.type == "Killed"
        return f"the program was killed ({error.message})" if killed else "the run was interrupted"
    if failure.kind != "exit":
        return None
    if not failure.tests:
        return f"the program chose to exit with status {failure.status}; see its own message"
    if failure.status in (126, 127):
        return f"the test command cannot be run ({error.message}); install it, or put it on PATH"
    if failure.status == 5:
        return "no tests ran; check the command's paths and filters"
    return f"the command fails ({error.message}), but it names no failing test or line of source"


def system_error(error: Error) -> str:
    name = error.details.get("filename")
    if not name or not error.is_a("FileNotFoundError"):
        what = error.message.partition("\n")[0]
        if error.is_a("ConnectionError", "gaierror", "URLError") and not error.is_a(
            "BrokenPipeError"
        ):
            return f"it cannot reach a service that it needs ({what}); check that it is up"
        return f"the system refused: {what}"
    if "spawn" in error.details.get("syscall", "") or any(
        frame.module == "subprocess" for frame in error.frames
    ):
        return f"install the program {name}, or put it on PATH"
    folder, base = os.path.split(name)
    real_folder = os.path.dirname(error.details.get("path", name)) or "."
    if not os.path.isdir(real_folder):
        return f"the folder {folder or real_folder} does not exist; create it, or give another path"
    close = spelling.near(base, glob.glob("*", root_dir=real_folder)[:5000], 0.7)
    hint = f" (there is {os.path.join(folder, close[0][0])})" if close else ""
    return f"the file {name} does not exist{hint}; create it, or give another path"
