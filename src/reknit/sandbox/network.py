"""What of the network the user has opened to trials."""

import contextlib
import select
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
    services: tuple[tuple[str, int], ...] = ()  # numeric addresses
    # A trial cannot ask a name server, so the services' names are added to its hosts file.
    files: Mapping[str, bytes] = field(default_factory=dict)

    @classmethod
    def allowed(cls, settings: Settings) -> "Network":
        if settings.allow_network or not settings.allow_connect:
            return cls(settings.allow_network)
        services, names = [], ""
        for address in settings.allow_connect:
            host, _, port = address.rpartition(":")
            host = host.strip("[]")
            try:
                found = socket.getaddrinfo(host, int(port), type=socket.SOCK_STREAM)
            except (OSError, UnicodeError) as error:
                raise SandboxError(f"--allow-connect: cannot find {host} ({error})") from error
            for number in (str(entry[4][0]) for entry in found):
                services.append((number, int(port)))
                names += f"{number} {host}\n" * (number != host)
        files = {HOSTS: names.encode() + Path(HOSTS).read_bytes()} if names else {}
        return cls(False, tuple(dict.fromkeys(services)), files)

    @contextlib.contextmanager
    def relayed(self, process: int) -> Iterator[None]:
        """Stand in for each service in the network namespace of a process, and pass all on."""
        with contextlib.ExitStack() as stack:
            if self.services:
                stop, stopping = map(stack.enter_context, socket.socketpair())
                doors = [stack.enter_context(door) for door in self._doors(process)]
                thread = threading.Thread(target=_admit, args=(doors, stop), daemon=True)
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


def _admit(doors: list[socket.socket], stop: socket.socket) -> None:
    waiting = select.poll()
    numbered = {each.fileno(): each for each in (*doors, stop)}
    for number in numbered:
        waiting.register(number, select.POLLIN)
    while stop not in (ready := [numbered[number] for number, _ in waiting.poll()]):
        for door in ready:
            with contextlib.suppress(ConnectionError):
                threading.Thread(target=_relay, args=door.accept()[:1], daemon=True).start()


def _relay(trial: socket.socket) -> None:
    # The door has the service's own address.
    address = trial.getsockname()[:2]
    with trial, contextlib.suppress(OSError), socket.create_connection(address) as service:
        back = threading.Thread(target=_copy, args=(service, trial), daemon=True)
        back.start()
        _copy(trial, service)
        back.join()


def _copy(source: socket.socket, target: socket.socket) -> None:
    with contextlib.suppress(OSError):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(1 << 16):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_WR)
