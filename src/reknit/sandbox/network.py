"""What of the network the user has opened to trials."""

import contextlib
import selectors
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from reknit.records.job import Settings
from reknit.seams.sandbox import SandboxError

HOSTS = "/etc/hosts"
DOORS = str(Path(__file__).with_name("doors.py"))


@dataclass(frozen=True)
class Network:
    is_open: bool = False
    # Each numeric address and port, with all the addresses of the same host.
    services: Mapping[tuple[str, int], list[str]] = field(default_factory=dict)
    # A trial cannot ask a name server, so the services' names are added to its hosts file.
    files: Mapping[str, bytes] = field(default_factory=dict)

    @classmethod
    def allowed(cls, settings: Settings) -> "Network":
        if settings.allow_network or not settings.allow_connect:
            return cls(settings.allow_network)
        services, names = {}, ""
        family = socket.AF_UNSPEC if socket.has_dualstack_ipv6() else socket.AF_INET
        for address in settings.allow_connect:
            host, _, port = address.rpartition(":")
            host = host.strip("[]")
            try:
                found = socket.getaddrinfo(host, int(port), family, socket.SOCK_STREAM)
            except (OSError, UnicodeError) as error:
                raise SandboxError(f"--allow-connect: cannot find {host} ({error})") from error
            for number in (numbers := [str(entry[4][0]) for entry in found]):
                services[number, int(port)] = [number, *numbers]
                names += f"{number} {host}\n" * (number != host)
        files = {HOSTS: names.encode() + Path(HOSTS).read_bytes()} if names else {}
        return cls(False, services, files)

    @contextlib.contextmanager
    def relayed(self, process: int) -> Iterator[None]:
        """Stand in for each service in the network namespace of a process, and pass all on."""
        with contextlib.ExitStack() as stack:
            if self.services:
                stop, stopping = map(stack.enter_context, socket.socketpair())
                doors = [stack.enter_context(door) for door in self._doors(process)]
                thread = threading.Thread(target=self._admit, args=(doors, stop), daemon=True)
                thread.start()
                stack.callback(thread.join)
                stack.callback(stopping.close)
            yield

    def _doors(self, process: int) -> list[socket.socket]:
        words = [str(part) for service in self.services for part in service]
        ours, theirs = socket.socketpair()
        with ours, theirs:
            command = [sys.executable, "-I", "-S", DOORS, str(process), *words]
            done = subprocess.run(command, stdin=theirs.fileno(), capture_output=True, text=True)
            if done.returncode:
                problem = done.stderr.strip().rpartition("\n")[2]
                raise SandboxError(
                    f"--allow-connect cannot reach into this sandbox ({problem}); "
                    "use another, or --allow-network"
                )
            descriptors = socket.recv_fds(ours, 1, len(self.services))[1]
        return [socket.socket(fileno=descriptor) for descriptor in descriptors]

    def _admit(self, doors: list[socket.socket], stop: socket.socket) -> None:
        with selectors.DefaultSelector() as waiting:
            waiting.register(stop, selectors.EVENT_READ)
            for door, service in zip(doors, self.services, strict=True):
                waiting.register(door, selectors.EVENT_READ, (door, service))
            while all(ready := [key.data for key, _ in waiting.select()]):
                for door, service in ready:
                    with contextlib.suppress(ConnectionError):
                        arguments = door.accept()[0], self.services[service], service[1]
                        threading.Thread(target=_relay, args=arguments, daemon=True).start()


def warning(settings: Settings) -> str | None:
    opened = "the network" if settings.allow_network else ", ".join(settings.allow_connect)
    if not opened:
        return None
    return f"trials can reach {opened}: each trial's effects there are real, and there may be many"


def why_unreachable(settings: Settings) -> str:
    if settings.allow_network:
        return "it needs a service that trials cannot reach"
    return (
        "it needs the network, which trials do not have "
        "(--allow-connect HOST:PORT or --allow-network opens it, with real effects)"
    )


def _relay(trial: socket.socket, hosts: list[str], port: int) -> None:
    """The trial believes itself connected, so it will not try the host's next address itself."""
    with trial:
        for host in hosts:
            with contextlib.suppress(OSError), socket.create_connection((host, port)) as service:
                back = threading.Thread(target=_copy, args=(service, trial), daemon=True)
                back.start()
                _copy(trial, service)
                back.join()
                return


def _copy(source: socket.socket, target: socket.socket) -> None:
    with contextlib.suppress(OSError):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(1 << 16):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_WR)
