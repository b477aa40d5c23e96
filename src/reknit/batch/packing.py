"""A project as one archive, for a worker with a disk of its own."""

import io
import os
import tarfile

from reknit.folders import inside
from reknit.project import ENVIRONMENT_MARKERS, is_shared
from reknit.records.job import ReknitError

MAX_BYTES = 100 << 20
MAX_FILES = 20_000
LEFT_OUT = {".git", ".hg", ".jj", ".env", "node_modules", "__pycache__", ".tox"}


def packed(root: str) -> bytes:
    """Without history, installed packages, caches, and `.env`, which holds keys."""
    if is_shared(root):
        raise ReknitError(f"its project is all of {root}; give it a folder of its own")
    size = count = 0

    def chosen(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        nonlocal size, count
        path = os.path.normpath(os.path.join(root, member.name))
        name = os.path.basename(member.name)
        if name in LEFT_OUT or name.endswith("_cache") or member.isdev():
            return None
        if any(os.path.exists(os.path.join(path, each)) for each in ENVIRONMENT_MARKERS):
            return None
        if member.issym() and (
            os.path.isabs(member.linkname) or not inside(os.path.realpath(path), root)
        ):
            return None
        size, count = size + member.size, count + 1
        if size > MAX_BYTES or count > MAX_FILES:
            raise ReknitError(
                f"{root} is over the {MAX_BYTES >> 20} MB or {MAX_FILES} files that go to a worker"
            )
        return member

    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        archive.add(root, ".", filter=chosen)
    return buffer.getvalue()
