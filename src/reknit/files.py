"""Replace a source file's content and nothing else about it."""

import contextlib
import glob
import os
import shutil
import stat
import time
import zlib

from reknit.records.evidence import shown
from reknit.records.job import ReknitError


def read(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None


def replace(path: str, old: bytes, new: bytes) -> None:
    """Raises ReknitError if the file is read-only, or holds anything but `old`."""
    before = os.stat(path)
    if not before.st_mode & stat.S_IWUSR or not os.access(path, os.W_OK):
        raise ReknitError(f"{shown(path)} is read-only")
    if before.st_nlink > 1 or (os.geteuid() and before.st_uid != os.geteuid()):
        # A rename would split the file from its other names, or change its owner.
        _require(path, old)
        _write(path, "r+b", new)
    else:
        # Runs with journals of their own share no lock, so each has its own scratch file.
        scratch = f"{_scratch(path)}{os.urandom(4).hex()}.tmp"
        try:
            _write(scratch, "xb", new)
            with contextlib.suppress(PermissionError):  # a group that the user is not in
                os.chown(scratch, before.st_uid, before.st_gid)
            shutil.copystat(path, scratch)
            _require(path, old)
            os.replace(scratch, path)
        finally:
            _discard(scratch)
        _sync_folder(os.path.dirname(path))
    # A cache such as a .pyc knows its source by size and whole second, so the second must differ.
    with contextlib.suppress(PermissionError):
        os.utime(path, (time.time(), max(time.time(), int(before.st_mtime) + 1)))


def changed_since(path: str, moment: float) -> bool:
    """Not by the time of modification, which `replace`, `tar` and `cp -p` set as they please."""
    try:
        return os.stat(path).st_ctime >= moment
    except OSError:
        return False


def is_torn(current: bytes, old: bytes, new: bytes) -> bool:
    """Whether `current` is what a write in place leaves if it, or its rollback, stops halfway."""
    restored = len(os.path.commonprefix([current, old]))
    written = restored + len(os.path.commonprefix([current[restored:], new[restored:]]))
    if written == len(current):
        return written >= min(len(old), len(new))
    return current[written:] == old[written:]


def discard_scratch(path: str) -> None:
    for scratch in glob.glob(glob.escape(_scratch(path)) + "*.tmp"):
        _discard(scratch)


def _scratch(path: str) -> str:
    """How the names of a file's scratch files start. Its own may be too long to add to."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".reknit-{zlib.crc32(os.fsencode(name)):08x}-")


def _discard(path: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(path)


def _require(path: str, content: bytes) -> None:
    if read(path) != content:
        raise ReknitError(f"{shown(path)} was edited meanwhile")


def _write(path: str, mode: str, content: bytes) -> None:
    with open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.truncate()
        os.fsync(file.fileno())


def _sync_folder(folder: str) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
