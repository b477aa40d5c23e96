"""What of the machine a trial sees, and where. Every back end builds this same view."""

import glob
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reknit.folders import home, inside
from reknit.seams.sandbox import Enclosure

SYSTEM = ("/usr", "/bin", "/sbin", "/lib*", "/etc", "/opt", "/sys", "/nix/store", "/snap")


@dataclass(frozen=True)
class Layout:
    """All are real paths. An empty folder hides a system one; the rest lie over both."""

    system: list[str]
    empty: list[str]
    readable: list[str]
    copies: list[str]
    links: dict[str, str]

    @classmethod
    def of(cls, enclosure: Enclosure, can_copy: Callable[[str], bool] = bool) -> "Layout":
        found = [path for pattern in SYSTEM for path in glob.glob(pattern)]
        system = [path for path in found if not os.path.islink(path)]
        wanted = [path for path in _outermost(enclosure.writable, ["/sys"]) if path not in system]
        copies = list(filter(can_copy, wanted))
        private = {home(), *(path for path in enclosure.hidden if path not in system)}
        hidden = sorted(path for path in private if within(path, system))
        covered = [path for path in system if not any(inside(each, path) for each in hidden)]
        covered += copies
        # The resolver's settings are often a link into /run.
        readable = _outermost([*enclosure.readable, *wanted, "/etc/resolv.conf"], covered)
        readable = [path for path in readable if path not in system]
        folders = sorted({"/tmp", *map(os.path.realpath, enclosure.empty)} - {"/"})
        empty = hidden + [path for path in folders if not within(path, covered + readable)]
        named = (*found, *enclosure.readable, *enclosure.writable, *enclosure.empty)
        links = {
            link: os.path.realpath(link)
            for link in _links([*named, "/etc/resolv.conf"])
            if not within(link, covered + readable)
        }
        return cls(system, empty, readable, copies, links)

    def host_sockets(self) -> list[str]:
        """A read-only mount does not stop a connection to a socket in it."""
        with open("/proc/net/unix", "rb") as table:
            names = {os.fsdecode(row.split(maxsplit=7)[-1].strip()) for row in table}
        paths = {os.path.realpath(name) for name in names if name[:1] == "/"}
        shown = self.system + self.readable
        return [path for path in paths if os.path.exists(path) and within(path, shown)]


def within(path: str, folders: Sequence[str]) -> bool:
    return any(inside(path, folder) for folder in folders)


def _outermost(paths: Sequence[str], covered: Sequence[str]) -> list[str]:
    """The files and folders that exist and lie in no other."""
    kept: list[str] = []
    for path in sorted(
        {os.path.realpath(path) for path in paths}, key=lambda path: path.split(os.sep)
    ):
        if not within(path, (*covered, *kept[-1:], "/dev", "/proc")):
            kept += [path] * (os.path.isfile(path) or os.path.isdir(path))
    return kept


def _links(paths: Sequence[str]) -> set[str]:
    """The symbolic links on the way to the paths, each named by its real folder."""
    links = set()
    waiting = [path for path in paths if os.path.realpath(path) != path]
    while waiting:
        folder, name = os.path.split(waiting.pop())
        link = os.path.join(os.path.realpath(folder), name)
        if name and link not in links and not link.startswith(("/dev/", "/proc/")):
            waiting.append(folder)
            if os.path.islink(link):
                links.add(link)
                waiting.append(os.path.join(os.path.dirname(link), os.readlink(link)))
    return links
