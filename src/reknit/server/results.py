"""A job's saved patches, as the API shows and hands them out."""

import difflib
import io
import os

from reknit.journal import Entry, Journal
from reknit.secrets import Masker
from reknit.server.schemas import ChangedFile, Reason, Repair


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


def contents(entry: Entry, journal: Journal) -> dict[str, tuple[bytes, bytes]]:
    """By each file's path in its project."""
    saved = journal.contents(entry.id)
    return {os.path.relpath(path, entry.project): pair for path, pair in saved.items()}


def patch(entry: Entry, journal: Journal) -> bytes:
    """From the real bytes: the diff that is shown has masks and no CRLF, so it may not apply."""
    lines: list[bytes] = []
    for path, pair in contents(entry, journal).items():
        # The tab tells `patch` where a name with spaces ends.
        name = os.fsencode(path) + b"\t" * (" " in path)
        before, after = (io.BytesIO(side).readlines() for side in pair)
        lines += difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + name, b"b/" + name)
    unended = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith(b"\n") else line + unended for line in lines)


def _text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("latin-1")
