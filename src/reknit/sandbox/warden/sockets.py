"""Handlers for the calls on sockets. A trial may reach its own, and what the user has allowed."""

import contextlib
import errno
import os
import socket
import sys
from collections.abc import Iterable, Iterator

from . import kernel
from .files import Files
from .kernel import refusal
from .thread import Thread

MAX_ADDRESS, MAX_UNIX_ADDRESS = 128, 110
KIND_BITS = 0xF
LISTENING = "0A"  # a state in /proc/net/tcp
INTERNET = (socket.AF_INET, socket.AF_INET6)
ANY = "0.0.0.0"
LOOPBACK = {ANY: "127.0.0.1", "::": "::1"}
UNIX = socket.AF_UNIX.to_bytes(2, sys.byteorder)
Socket = socket.socket


class Sockets:
    def __init__(self, files: Files, is_open: bool, services: Iterable[tuple[str, int]]) -> None:
        self._files, self._is_open = files, is_open
        self._services = {_plain(*service) for service in services}
        self._served: set[tuple[str, int]] = set()  # by the trial itself
        self._prefix = b"\0reknit-%d/" % os.getpid()

    def socket(self, thread: Thread) -> None:
        family, protocol = thread.integer("family"), thread.integer("protocol")
        kind = thread["kind"] & KIND_BITS
        # A datagram goes where each send says, with no call of connect to check.
        if family == socket.AF_UNIX:
            is_allowed = kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET)
        elif family in INTERNET:
            is_tcp = kind == socket.SOCK_STREAM and protocol in (0, socket.IPPROTO_TCP)
            is_allowed = is_tcp or self._is_open
        else:
            is_allowed = (family, protocol) == (socket.AF_NETLINK, socket.NETLINK_ROUTE)
        if not is_allowed:
            raise refusal(errno.ENETUNREACH)

    def bind(self, thread: Thread) -> int | None:
        address = _address(thread)
        if address[:2] != UNIX:
            return None
        with _borrowed(thread) as borrowed:
            if not (path := self._path(thread, address)):
                address = self._private(address)
                return kernel.call("bind", borrowed.fileno(), address, len(address))
            place = self._files.for_writing(self._files.view.find(path, thread.process, False))
            if len(UNIX + os.fsencode(place)) < MAX_UNIX_ADDRESS:
                borrowed.bind(place)
            else:  # the scratch folder has made it too long, but a socket may have two names
                short = f"{self._files.view.root}/{os.fstat(borrowed.fileno()).st_ino}"
                borrowed.bind(short)
                os.link(short, place)
        return 0

    def listen(self, thread: Thread) -> int:
        with _borrowed(thread) as borrowed:
            if is_private := borrowed.family in INTERNET and not self._is_open:
                self._keep_apart(borrowed)
            borrowed.listen(thread.integer("backlog"))
            if is_private:
                host, port = borrowed.getsockname()[:2]
                self._served.add(_plain(host, port))
                if host == ANY or (
                    host == "::"
                    and not borrowed.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)
                ):
                    self._served.add((ANY, port))
        return 0

    def connect(self, thread: Thread) -> int:
        address = _address(thread)
        family = int.from_bytes(address[:2], sys.byteorder)
        if family in INTERNET and not self._is_open:
            packed = address[4:8] if family == socket.AF_INET else address[8:24]
            host, port = _plain(socket.inet_ntop(family, packed), int.from_bytes(address[2:4]))
            names = {(host, port), (ANY if host.startswith("127.") else host, port)}
            if not names & (self._services | self._served):
                is_local = host == "::1" or host.startswith("127.")
                raise refusal(errno.ECONNREFUSED if is_local else errno.ENETUNREACH)
        with _borrowed(thread) as borrowed:
            if not (path := self._path(thread, address)):
                return _connect(borrowed, self._private(address))
            if not self._files.with_own(
                self._files.view.find(path, thread.process, True)[1],
                lambda held: _connect(borrowed, UNIX + held.encode()),
            ):
                raise refusal(errno.ECONNREFUSED)
        return 0

    def _path(self, thread: Thread, address: bytes) -> str:
        name = address[2:].partition(b"\0")[0] if address[:2] == UNIX else b""
        return self._files.absolute(thread, os.fsdecode(name))

    def _keep_apart(self, listener: Socket) -> None:
        """From other machines, and from a real server that would share its port and its clients."""
        port = listener.getsockname()[1]
        is_shared = listener.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT)
        if is_shared and all(port != own for _, own in self._served) and _is_served(port):
            raise refusal(errno.EADDRINUSE)
        if not listener.getsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, 16):
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")

    def _private(self, address: bytes) -> bytes:
        """Abstract names are the whole machine's, so the trial's get a prefix."""
        if address.startswith(UNIX + b"\0"):
            address = UNIX + self._prefix + address[2:].removeprefix(self._prefix)
        if address.startswith(UNIX) and len(address) > MAX_UNIX_ADDRESS:
            raise refusal(errno.ENAMETOOLONG)
        return address


def _connect(borrowed: Socket, address: bytes) -> int:
    number = borrowed.fileno()
    would_wait = os.get_blocking(number)
    os.set_blocking(number, False)
    try:
        return kernel.call("connect", number, address, len(address))
    except BlockingIOError:
        if would_wait:
            raise kernel.WouldWait from None
        raise
    finally:
        os.set_blocking(number, would_wait)


def _is_served(port: int) -> bool:
    for path in filter(os.path.exists, ("/proc/net/tcp", "/proc/net/tcp6")):
        with open(path) as table:
            rows = [line.split() for line in table]
        if any(row[1].endswith(f":{port:04X}") and row[3] == LISTENING for row in rows):
            return True
    return False


def _address(thread: Thread) -> bytes:
    return thread.read(thread["address"], max(0, min(thread.integer("size"), MAX_ADDRESS)))


def _plain(host: str, port: int) -> tuple[str, int]:
    host = host.removeprefix("::ffff:") if "." in host else host
    return LOOPBACK.get(host, host), port


@contextlib.contextmanager
def _borrowed(thread: Thread) -> Iterator[Socket]:
    process = os.pidfd_open(thread.process)
    try:
        number = kernel.call("syscall", kernel.PIDFD_GETFD, process, thread.integer("socket"), 0)
    finally:
        os.close(process)
    with Socket(fileno=number) as borrowed:
        yield borrowed
