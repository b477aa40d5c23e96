"""The throwaway files of one run."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping


@contextlib.contextmanager
def folder() -> Iterator[str]:
    path = os.path.realpath(tempfile.mkdtemp(prefix="reknit-"))
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)
        # A trial may have locked a folder. Links are not followed: they may lead to real files.
        for parent, names, _ in os.walk(path):
            for inner in (os.path.join(parent, name) for name in names):
                if not os.path.islink(inner):
                    os.chmod(inner, 0o700)
        shutil.rmtree(path, ignore_errors=True)


def patched(files: Mapping[str, bytes], into: str) -> dict[str, str]:
    """Write each file, and say which copy stands for which real path."""
    copies = {}
    for number, (path, content) in enumerate(files.items()):
        copy = copies[os.path.realpath(path)] = os.path.join(into, f"patched-{number}")
        with open(copy, "wb") as file:
            file.write(content)
        original = os.stat(path)
        os.chmod(copy, original.st_mode & 0o755 | 0o600)
        # With the original's size and time, it would be run from a stale .pyc.
        os.utime(copy, (original.st_atime, original.st_mtime + 3600))
    return copies


def refill(descriptor: int, content: bytes) -> None:
    os.ftruncate(descriptor, 0)
    os.pwrite(descriptor, content, 0)
