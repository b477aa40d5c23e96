"""Listen in another process's network namespace, and send the sockets back over stdin.

Usage: python doors.py PID (ADDRESS PORT)...

It is a program of its own because a process with threads cannot change its user namespace.
"""

import contextlib
import ctypes
import fcntl
import ipaddress
import os
import socket
import struct
import sys

NS_GET_USERNS = 0xB701
SIOCSIFADDR = 0x8916
IP_FREEBIND = 15


def enter(namespace: int) -> None:
    if ctypes.CDLL(None, use_errno=True).setns(namespace, 0):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def door(number: int, host: str, port: int) -> socket.socket:
    address = ipaddress.ip_address(host)
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    listener = socket.socket(family)
    if not address.is_loopback:
        if address.version == 4:
            request = struct.pack("16sH2x4s16x", b"lo:%d" % number, family, address.packed)
        else:
            request = struct.pack("16sIi", address.packed, 128, socket.if_nametoindex("lo"))
        with contextlib.suppress(FileExistsError):  # added for another of its ports
            fcntl.ioctl(listener, SIOCSIFADDR, request)
    listener.setsockopt(socket.SOL_IP, IP_FREEBIND, 1)  # the loopback may not be up yet
    listener.bind((host, port))
    listener.listen()
    return listener


def main(process: str, *words: str) -> None:
    network = os.open(f"/proc/{process}/ns/net", os.O_RDONLY)
    owner = fcntl.ioctl(network, NS_GET_USERNS)
    if not os.path.samestat(os.fstat(owner), os.stat("/proc/self/ns/user")):
        enter(owner)
    enter(network)
    doors = [door(at, words[at], int(words[at + 1])) for at in range(0, len(words), 2)]
    socket.send_fds(socket.socket(fileno=0), [b"."], [each.fileno() for each in doors])


if __name__ == "__main__":
    main(*sys.argv[1:])
