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
INTERNET = (socket.AF_INET, socket.AF_INET6)
LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}
UNIX = socket.AF_UNIX.to_bytes(2, sys.byteorder)
Socket = socket.socket


class Sockets:
    def __init__(self, files: Files, is_open: bool, services: Iterable[tuple[str, int]]) -> None:
        self._files, self._is_open = files, is_open
        self._reachable = {_plain(*service) for service in services}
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
        if path := self._path(thread, address):
            place = self._files.view.find(path, thread.process, False)
            address = UNIX + os.fsencode(self._files.for_writing(place))
        with _borrowed(thread) as borrowed:
            return self._call("bind", borrowed, address)

    def listen(self, thread: Thread) -> int:
        with _borrowed(thread) as borrowed:
            is_private = borrowed.family in INTERNET and not self._is_open
            if is_private and not borrowed.getsockopt(
                socket.SOL_SOCKET, socket.SO_BINDTODEVICE, 16
            ):
                borrowed.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
            borrowed.listen(thread.integer("backlog"))
            if is_private:
                host, port = borrowed.getsockname()[:2]
                self._reachable.add(_plain(host, port))
                if host == "::" and not borrowed.getsockopt(
                    socket.IPPROTO_IPV6, socket.IPV6_V6ONLY
                ):
                    self._reachable.add(("127.0.0.1", port))
        return 0

    def connect(self, thread: Thread) -> int:
        address = _address(thread)
        family = int.from_bytes(address[:2], sys.byteorder)
        if family in INTERNET and not self._is_open:
            packed = address[4:8] if family == socket.AF_INET else address[8:24]
            host, port = _plain(socket.inet_ntop(family, packed), int.from_bytes(address[2:4]))
            if (host, port) not in self._reachable:
                is_local = host == "::1" or host.startswith("127.")
                raise refusal(errno.ECONNREFUSED if is_local else errno.ENETUNREACH)
        with _borrowed(thread) as borrowed:
            if not (path := self._path(thread, address)):
                return self._call("connect", borrowed, address)
            if not self._files.with_own(
                self._files.view.find(path, thread.process, True)[1],
                lambda held: self._call("connect", borrowed, UNIX + held.encode()),
            ):
                raise refusal(errno.ECONNREFUSED)
        return 0

    def _path(self, thread: Thread, address: bytes) -> str:
        name = address[2:].partition(b"\0")[0] if address[:2] == UNIX else b""
        return self._files.absolute(thread, os.fsdecode(name))

    def _call(self, function: str, borrowed: Socket, address: bytes) -> int:
        # Abstract names are the whole machine's, so the trial's get a prefix.
        if address.startswith(UNIX + b"\0"):
            address = UNIX + self._prefix + address[2:].removeprefix(self._prefix)
        if address.startswith(UNIX) and len(address) > MAX_UNIX_ADDRESS:
            raise refusal(errno.ENAMETOOLONG)
        return kernel.call(function, borrowed.fileno(), address, len(address))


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
