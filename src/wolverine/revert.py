"""`--revert`: undo a script's last repair, or else restore the backup that the old tool left."""

import contextlib
import os
import shlex
import shutil
import sys

from reknit import files
from reknit.cli import wording
from reknit.journal import Entry, Journal
from reknit.project import Project
from reknit.records.evidence import shown
from reknit.records.job import ReknitError

FLAG = "--revert"
EVERY = -1  # to SQLite, no limit


def revert(script: str) -> int:
    path = os.path.realpath(script)
    root = Project.around(os.path.dirname(path)).root
    with contextlib.closing(Journal()) as journal:
        applied = (each for each in journal.entries(EVERY) if each.state == "applied")
        last = next((each for each in applied if _is_of(path, root, each, journal)), None)
        # What came before a restored backup is no longer in the file.
        if last and not last.command.startswith(FLAG):
            names = ", ".join(map(shown, journal.undo(last.id)))
            note = f"undid {last.id} in {names}; to have it back: reknit apply {last.id}"
        else:
            note = _restore(script, path, root, journal)
    wording.write(sys.stderr, [(f"reknit: reverted: {note}", "bold green")])
    return 0


def _is_of(path: str, root: str, entry: Entry, journal: Journal) -> bool:
    """Whether it changed the script, or a module when the script was run from this folder."""
    changed = journal.contents(entry.id)
    spellings = path, os.path.relpath(path), f"./{os.path.relpath(path)}"
    return path in changed or (
        entry.project == root
        and f"{entry.command} ".startswith(tuple(f"{shlex.quote(each)} " for each in spellings))
        and all(f"+++ b/{shown(each).lstrip('/')}\n" in entry.diff for each in changed)
    )


def _restore(script: str, path: str, root: str, journal: Journal) -> str:
    backup = f"{script}.bak"
    try:
        saved, current = files.read(backup), files.read(path)
        if saved is None:
            raise ReknitError(f"no repair of {script} is applied, and there is no backup {backup}")
        if current is None:
            shutil.copy(backup, path)
            return f"restored {script} from {backup}"
    except OSError as error:
        raise ReknitError(f"{error.filename}: {error.strerror}") from error
    if current == saved:
        return f"{script} is the same as {backup} already"
    entry = Entry(root, shlex.join([FLAG, script]), f"restored from {backup}", "suggested")
    number = journal.add(entry, {path: (current, saved)}, (None, b""))
    journal.apply(number, exactly=True)
    return f"restored {script} from {backup}; to have back what it replaced: reknit undo {number}"
