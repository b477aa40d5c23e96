"""Commands that run the project's Python with no test runner, and judge it by an exit status."""

import builtins
import linecache
import re
from collections.abc import Collection

from reknit.seams import Line

EXIT = re.compile(r"\b(?:exit|quit|SystemExit)\((?:([\w.]+)\()?")
PYTHON = re.compile(r"\S*python[\d.]* (?!-m doctest\b)")


def judges(command: str, ran: Collection[Line], scripts: Collection[str]) -> set[str] | None:
    """The scripts that choose the status. None if the code under test may have chosen it.

    That is how a program rejects its input or its surroundings, which no edit should hide.
    """
    found = set()
    for path, line in ran:
        if call := EXIT.search(linecache.getline(path, line)):
            name, text = call[1], "".join(linecache.getlines(path))
            is_own = not name or hasattr(builtins, name) or f"def {name}(" in text
            if path not in scripts or not is_own:
                return None
            found.add(path)
    # With no exit of its own, a Python program got its status from a library, as for bad usage.
    return found if found or not PYTHON.match(command) else None
