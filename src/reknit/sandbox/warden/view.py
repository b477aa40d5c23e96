"""The file system as the trial sees it, kept in a scratch folder and copied on write.

A stand-in is an empty file or folder that stands for a real one. Before a folder changes, it is
filled with stand-ins for its entries; before a file changes, with its content. So the kernel
itself does each rename and deletion, and a run pays only for what it touches.
"""

import contextlib
import errno
import os
import stat
from collections.abc import Container, Iterable, Mapping

from .kernel import refusal

MARK = 0o1700  # the mode of a stand-in; its inode alone might be a deleted one's, used again
MAX_LINKS = 40
COPY, READ_ONLY, DIRECT = range(3)

Place = tuple[str, str, int]  # what the trial calls it, where it is, and its mode or 0 if missing


class View:
    def __init__(self, root: str, processes: Container[int], max_file: int) -> None:
        self.root, self._processes, self._max_file = root, processes, max_file
        self._kinds = {"": COPY}
        self._origins: dict[tuple[int, int], str] = {}
        self._trails: dict[str, list[Place]] = {}
        self.moved: dict[str, int] = {}  # for a real folder, a descriptor of what stands for it
        os.mkdir(root)

    def build(
        self, empty: Iterable[str], shown: Mapping[str, int], links: Mapping[str, str]
    ) -> None:
        self._kinds |= dict.fromkeys(empty, COPY) | dict(shown)
        for path in sorted(self._kinds)[1:]:  # parents first
            place = self._clear(path)
            if path in shown:
                self._stand_in(place, path, os.path.isdir(path))
            else:
                os.mkdir(place)
        for link, target in links.items():
            os.symlink(target, self._clear(link))

    def replace(self, path: str, file: str) -> None:
        os.link(file, self._clear(path))

    def kind(self, path: str) -> int:
        while path not in self._kinds:
            path = path.rpartition("/")[0]
        return self._kinds[path]

    def name_of(self, actual: str) -> str:
        """What the trial calls a place, given the kernel's name for it."""
        if (actual + "/").startswith(self.root + "/"):
            return actual[len(self.root) :] or "/"
        return actual

    def follow(self, place: str) -> None:
        """Call this before a move: the trial may be in the real folder, which stays behind."""
        status = os.lstat(place)
        origin = self._origins.get((status.st_dev, status.st_ino))
        if origin and stat.S_ISDIR(status.st_mode) and origin not in self.moved:
            self.moved[origin] = os.open(place, os.O_PATH)

    def after_moves(self, actual: str) -> str:
        """Where the trial has put a real folder by now."""
        folder = actual
        while folder and folder not in self.moved:
            folder = folder.rpartition("/")[0]
        if not folder:
            return actual
        return os.readlink(f"/proc/self/fd/{self.moved[folder]}") + actual[len(folder) :]

    def forget(self) -> None:
        """Call this whenever a folder or a link may have changed."""
        self._trails.clear()

    def find(self, path: str, process: int, follow: bool) -> Place:
        folder, _, name = self.name_of(path).rpartition("/")
        if not (trail := self._trails.get(folder)):
            trail = [("", self.root, stat.S_IFDIR)]
            if self._walk(trail, [*folder.split("/"), "."], process, True):
                self._trails[folder] = trail
        trail = trail.copy()
        self._walk(trail, [name], process, follow)
        seen, actual, mode = trail[-1]
        if stat.S_ISDIR(mode) and actual not in (seen, self.root + seen):
            actual = self.own(seen)  # it was moved, and must not be known by its old name
        return seen, actual, mode

    def own(self, path: str, with_content: bool = True) -> str:
        """Make a path with no links in it, and the folders above it, the trial's own."""
        place = self.root
        for name in path.split("/")[1:]:
            place += "/" + name
            with contextlib.suppress(FileNotFoundError):
                if self._origin(os.lstat(place)):
                    self._fill(place, with_content)
        return place

    def read_link(self, actual: str, process: int) -> str:
        if actual in ("/proc/self", "/proc/thread-self"):
            return str(process)
        return self.name_of(os.readlink(actual))

    def _walk(self, trail: list[Place], names: list[str], process: int, follow: bool) -> bool:
        """Extend the trail as the kernel would. Says whether it is the same for any process."""
        names, links, is_lasting = names[::-1], 0, True
        while names:
            name = names.pop()
            seen, actual, mode = trail[-1]
            if not stat.S_ISDIR(mode) and (mode or name):
                raise refusal(errno.ENOTDIR if mode else errno.ENOENT)
            if name in ("", ".", ".."):
                del trail[max(1, len(trail) - (name == "..")) :]
                continue
            if seen == "/proc" and name.isdigit() and int(name) not in self._processes:
                raise refusal(errno.ENOENT)
            is_lasting &= seen != "/proc"
            seen, actual = f"{seen}/{name}", f"{actual}/{name}"
            try:
                status = os.lstat(actual)
            except FileNotFoundError:
                trail.append((seen, actual, 0))
                continue
            # The file behind a descriptor may have no name, so the kernel must follow that link.
            is_descriptor = seen.startswith("/proc/") and trail[-1][0].endswith("/fd")
            if stat.S_ISLNK(status.st_mode) and (names or (follow and not is_descriptor)):
                if (links := links + 1) > MAX_LINKS:
                    raise refusal(errno.ELOOP)
                target = self.read_link(actual, process)
                names += target.split("/")[::-1]
                del trail[1 if target.startswith("/") else len(trail) :]
            else:
                trail.append((seen, self._origin(status) or actual, status.st_mode))
        return is_lasting

    def _origin(self, status: os.stat_result) -> str | None:
        is_marked = stat.S_IMODE(status.st_mode) == MARK
        return self._origins.get((status.st_dev, status.st_ino)) if is_marked else None

    def _clear(self, path: str) -> str:
        place = self.own(os.path.dirname(path)).rstrip("/") + "/" + os.path.basename(path)
        os.makedirs(os.path.dirname(place), exist_ok=True)
        os.chmod(os.path.dirname(place), 0o755)
        if os.path.lexists(place):
            (os.rmdir if stat.S_ISDIR(os.lstat(place).st_mode) else os.unlink)(place)
        return place

    def _stand_in(self, place: str, origin: str, is_folder: bool) -> None:
        (os.mkdir if is_folder else os.mknod)(place, MARK)
        status = os.lstat(place)
        self._origins[status.st_dev, status.st_ino] = origin

    def _fill(self, place: str, with_content: bool) -> None:
        held = os.open(place, os.O_RDONLY | os.O_NONBLOCK)  # so that no thread can swap it
        try:
            if origin := self._origin(os.fstat(held)):
                status = os.stat(origin)
                if stat.S_ISDIR(status.st_mode):
                    self._list(origin, place)
                elif with_content or not os.access(origin, os.W_OK):  # then the call will fail
                    if status.st_size > self._max_file:
                        raise refusal(errno.EROFS)
                    with open(origin, "rb") as source, open(f"/proc/self/fd/{held}", "wb") as copy:
                        while os.sendfile(copy.fileno(), source.fileno(), None, self._max_file):
                            pass
                os.chmod(held, status.st_mode & 0o777)
                os.utime(held, ns=(status.st_atime_ns, status.st_mtime_ns))
        finally:
            os.close(held)

    def _list(self, origin: str, place: str) -> None:
        self.forget()
        for entry in list(os.scandir(origin)):
            inner = f"{place}/{entry.name}"
            if entry.is_symlink():
                os.symlink(os.readlink(entry), inner)
            elif entry.is_file() or entry.is_dir():
                self._stand_in(inner, entry.path, entry.is_dir())
            elif stat.S_ISFIFO(entry.stat().st_mode):
                os.mkfifo(inner)
