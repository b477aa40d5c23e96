"""A job's saved patches, as the API shows and hands them out."""

import os
import re
from typing import Any

from reknit import diffs, folders
from reknit.cli import exports
from reknit.journal import Entry, Journal
from reknit.secrets import Masker
from reknit.server.schemas import ChangedFile, Reason, Repair
from reknit.server.site import submissions


def repair(entry: Entry, journal: Journal) -> Repair:
    mask = Masker().mask
    files = [
        ChangedFile(path=path, before=mask(_text(before)), after=mask(_text(after)))
        for path, (before, after) in contents(entry, journal).items()
    ]
    return Repair(
        id=entry.id,
        state=entry.state,
        failure=entry.failure,
        changes=[Reason(reason=each.reason, proposer=each.proposer) for each in entry.changes],
        proof=entry.proof,
        diff=entry.diff,
        files=files,
    )


def unsaved(proposed: dict[str, Any]) -> Repair:
    """From its event, where the journal could not take it."""
    return Repair.model_validate(proposed | {"state": "none", "failure": "", "files": []})


def contents(entry: Entry, journal: Journal) -> dict[str, tuple[bytes, bytes]]:
    """By each file's path in its project."""
    saved = journal.contents(entry.id)
    return {os.path.relpath(path, entry.project): pair for path, pair in saved.items()}


def patch(entry: Entry, journal: Journal) -> bytes:
    """From the real bytes: the diff that is shown has masks and no CRLF, so it may not apply."""
    saved = journal.contents(entry.id)
    if not folders.inside(entry.project, submissions()):
        return exports.patch(saved, entry.project)
    # Nobody knows where the user keeps them. Without this line, git starts at the working folder.
    return re.sub(rb"(?m)^diff --git .*\n", b"", diffs.for_git(saved, entry.project))


def _text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("latin-1")
