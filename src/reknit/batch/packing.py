"""A project as one archive, for a worker with a disk of its own."""

import contextlib
import io
import os
import re
import tarfile
import tempfile
from collections.abc import Iterator
from dataclasses import replace

from reknit.batch.jobs import Order
from reknit.folders import inside
from reknit.project import ENVIRONMENT_MARKERS, is_shared
from reknit.records.job import ReknitError

MAX_BYTES = 100 << 20
MAX_FILES = 20_000
LEFT_OUT = r"\.(git|hg|jj|tox|env|envrc|env\..*|\w+_cache)|node_modules|__pycache__"


def packed(root: str) -> bytes:
    """Without history, installed packages, caches, and `.env` files, which hold keys."""
    if is_shared(root):
        raise ReknitError(f"its project is all of {root}; give it a folder of its own")
    size = count = 0

    def chosen(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        nonlocal size, count
        path = os.path.normpath(os.path.join(root, member.name))
        if re.fullmatch(LEFT_OUT, os.path.basename(member.name)) or member.isdev():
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


@contextlib.contextmanager
def unpacked(archive: bytes, order: Order) -> Iterator[Order]:
    """The order, for a copy of its project that lasts as long as this does."""
    with tempfile.TemporaryDirectory(prefix="reknit-batch-", ignore_cleanup_errors=True) as folder:
        # All paths get this prefix, so that those from the job's folder lead where they did.
        prefix = os.path.realpath(folder)

        def moved(path: str) -> str:
            return prefix + path if inside(path, order.root) else path

        root, cwd, flags = prefix + order.root, prefix + order.cwd, dict(order.flags)
        with tarfile.open(fileobj=io.BytesIO(archive)) as file:
            # Debian 12's Python has no filters. The sender may run code here anyway.
            file.extraction_filter = getattr(tarfile, "data_filter", None)
            file.extractall(root)
        os.makedirs(cwd, exist_ok=True)
        # It marks the root, as a `.git` that stayed behind may have done.
        open(os.path.join(root, "reknit.toml"), "a").close()
        if isinstance(editable := flags.get("editable"), list):
            flags["editable"] = [moved(path) for path in editable if inside(path, order.root)]
        yield replace(order, words=tuple(map(moved, order.words)), cwd=cwd, root=root, flags=flags)
