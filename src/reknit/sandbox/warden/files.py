"""Handlers for the calls that name files. Each gives a result, or None to let the call go on."""

import errno
import os
import stat
from collections.abc import Callable

from . import kernel
from .kernel import refusal
from .thread import Thread
from .view import COPY, DIRECT, READ_ONLY, Place, View

AT_FDCWD, AT_SYMLINK_NOFOLLOW = -100, 0x100


class Files:
    def __init__(self, view: View, writable: list[str]) -> None:
        self.view = view
        self._writable = tuple(folder + "/" for folder in writable)

    def look(self, thread: Thread) -> None:
        self._look(thread, not thread["flags"] & AT_SYMLINK_NOFOLLOW)

    def peek(self, thread: Thread) -> None:
        self._look(thread, False)

    def watch(self, thread: Thread) -> None:
        """The real file would never change."""
        self._look(thread, True, wants_own=True)

    def open(self, thread: Thread) -> None:
        self._open(thread, thread["flags"])

    def creat(self, thread: Thread) -> None:
        self._open(thread, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)

    def execute(self, thread: Thread) -> None:
        if not (path := self._path(thread)):
            return
        seen, actual, mode = self.view.find(path, thread.process, True)
        if not mode:
            raise refusal(errno.ENOENT)
        # A script learns the path by which it is run, and opens it again: keep that if possible.
        usable = (each for each in (path, seen) if _start_alike(each, actual))
        self._point(thread, path, next(usable, actual))

    def getcwd(self, thread: Thread) -> int:
        folder = self._base(thread, "at")
        name = os.fsencode(self.view.name_of(folder)) + b"\0"
        if not os.path.exists(folder) or len(name) > thread["size"]:
            raise refusal(errno.ERANGE if os.path.exists(folder) else errno.ENOENT)
        return thread.write(thread["buffer"], name)

    def readlink(self, thread: Thread) -> int | None:
        if not (path := self._path(thread)):
            return None
        target = self.view.read_link(self.view.find(path, thread.process, False)[1], thread.process)
        return thread.write(thread["buffer"], os.fsencode(target)[: thread.integer("size")])

    def create(self, thread: Thread) -> None:
        if self.view.find(self._path(thread).rstrip("/") or "/", thread.process, False)[2]:
            raise refusal(errno.EEXIST)
        self._entry(thread, "at", "path")

    def remove(self, thread: Thread) -> None:
        self._entry(thread, "at", "path")

    def move(self, thread: Thread) -> None:
        # A stand-in means nothing outside the view.
        if self._entry(thread, "at", "path") != self._entry(thread, "new_at", "new_path"):
            raise refusal(errno.EXDEV)
        self.view.follow(thread.redirections["path"])

    def truncate(self, thread: Thread) -> int:
        return self._change(thread, lambda path: os.truncate(path, thread["length"]))

    def chmod(self, thread: Thread) -> int:
        return self._change(thread, lambda path: os.chmod(path, thread["mode"] & 0o1777))

    def chown(self, thread: Thread, follow: bool = True) -> int:
        owners = thread.integer("user"), thread.integer("group")
        return self._change(thread, lambda path: os.chown(path, *owners), follow)

    def lchown(self, thread: Thread) -> int:
        return self.chown(thread, False)

    def utime(self, thread: Thread) -> int:
        times = thread.read(thread["times"], 32).ljust(32) if thread["times"] else None
        return self._change(
            thread, lambda path: kernel.call("utimensat", AT_FDCWD, path.encode(), times, 0)
        )

    def absolute(self, thread: Thread, path: str, at: str = "at") -> str:
        return path if path[:1] in ("", "/") else f"{self._base(thread, at)}/{path}"

    def for_writing(self, place: Place, with_content: bool = True) -> str:
        kind = self.view.kind(place[0])
        if kind == READ_ONLY:
            raise refusal(errno.EROFS)
        return self.view.own(place[0], with_content) if kind == COPY else place[1]

    def with_own(self, path: str, act: Callable[[str], object], flags: int = 0) -> bool:
        """Act on a file if it is the trial's own. It is held open, so that it cannot be swapped."""
        descriptor = os.open(path, os.O_PATH | flags)
        try:
            held = f"/proc/self/fd/{descriptor}"
            if is_own := (os.readlink(held) + "/").startswith(self._writable):
                act(held)
            return is_own
        finally:
            os.close(descriptor)

    def _look(self, thread: Thread, follow: bool, wants_own: bool = False) -> None:
        if path := self._path(thread):
            seen, actual, mode = self.view.find(path, thread.process, follow)
            if not mode:
                raise refusal(errno.ENOENT)
            # What walks a tree looks like this, and checks that a folder keeps its inode.
            wants_own |= not follow and stat.S_ISDIR(mode)
            # Reading a real pipe would take what was meant for another reader.
            if (wants_own or stat.S_ISFIFO(mode)) and self.view.kind(seen) == COPY:
                actual = self.view.own(seen) if os.access(actual, os.R_OK) else actual
            self._point(thread, path, actual)

    def _open(self, thread: Thread, flags: int) -> None:
        is_exclusive = flags & os.O_CREAT and flags & os.O_EXCL
        follow = not (flags & os.O_NOFOLLOW or is_exclusive)
        if not flags & (os.O_ACCMODE | os.O_CREAT | os.O_TRUNC):
            self._look(thread, follow)
        # Before Linux 6.2, Landlock would let this through.
        elif flags & os.O_TRUNC and flags & os.O_ACCMODE not in (os.O_WRONLY, os.O_RDWR):
            raise refusal(errno.EACCES)
        elif path := self._path(thread):
            place = self.view.find(path, thread.process, follow)
            if place[2] and is_exclusive:
                raise refusal(errno.EEXIST)
            self._point(thread, path, self.for_writing(place, not flags & os.O_TRUNC))

    def _entry(self, thread: Thread, at: str, name: str) -> int:
        """Point a call at a name in a folder of the trial's own, and give that folder's kind."""
        path = self._path(thread, at, name)
        if not path or path.endswith(("/.", "/..")):
            raise refusal(errno.EINVAL if path else errno.ENOENT)
        seen, actual, mode = self.view.find(path.rstrip("/") or "/", thread.process, False)
        kind = self.view.kind(seen)
        if kind != DIRECT:
            folder, _, last = seen.rpartition("/")
            if kind == READ_ONLY or self.view.kind(folder) == READ_ONLY:
                raise refusal(errno.EROFS)
            actual = (
                self.view.own(seen) if stat.S_ISDIR(mode) else f"{self.view.own(folder)}/{last}"
            )
        thread.redirections[name] = actual + "/" * path.endswith("/")
        thread.moves_things = True
        return kind

    def _change(self, thread: Thread, act: Callable[[str], object], follow: bool = True) -> int:
        follow = follow and not thread["flags"] & AT_SYMLINK_NOFOLLOW
        path = self._path(thread) if thread["path"] else ""
        if not path and thread.integer("at", AT_FDCWD) == AT_FDCWD:
            raise refusal(errno.ENOENT)
        path = path or self._descriptor(thread, "at")
        place = self.view.find(path, thread.process, follow)
        if place[0].startswith("/proc/"):  # an open file, which may be the real one
            if self.with_own(place[1], act):
                return 0
            place = self.view.find(os.readlink(place[1]), thread.process, False)
        if not self.with_own(self.for_writing(place), act, os.O_NOFOLLOW):
            raise refusal(errno.EROFS)
        return 0

    def _path(self, thread: Thread, at: str = "at", name: str = "path") -> str:
        return self.absolute(thread, thread.text(name), at)

    def _descriptor(self, thread: Thread, at: str) -> str:
        number = thread.integer(at, AT_FDCWD)
        return f"/proc/{thread.number}/" + ("cwd" if number == AT_FDCWD else f"fd/{number}")

    def _base(self, thread: Thread, at: str) -> str:
        try:
            return self.view.after_moves(os.readlink(self._descriptor(thread, at)))
        except FileNotFoundError:
            raise refusal(errno.EBADF) from None

    def _point(self, thread: Thread, asked: str, actual: str) -> None:
        # After a move, the kernel may start a relative path from another folder than we did.
        if (actual := actual + "/" * asked.endswith("/")) != asked or self.view.moved:
            thread.redirections["path"] = actual


def _start_alike(one: str, other: str) -> bool:
    """Whether two files are one, or are scripts that the kernel would start in the same way."""
    if os.path.exists(one) and os.path.samefile(one, other):
        return True
    if not all(
        os.path.isfile(path) and os.access(path, os.R_OK | os.X_OK) for path in (one, other)
    ):
        return False
    with open(one, "rb") as first, open(other, "rb") as second:
        line = first.readline(256)
        return line.startswith(b"#!") and line == second.readline(256)
