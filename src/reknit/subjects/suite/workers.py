"""Warm interpreters in the sandbox, one for each core."""

import contextlib
import json
import os
import socket
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any

from reknit.seams import BenchError
from reknit.subjects.suite.runs import cores


class Workers:
    def __init__(self, folder: str, launch: Callable[[str], object], seconds: float) -> None:
        """`launch` runs one worker to its end, given the socket that it is to connect to.

        One that has not connected within `seconds` is done without.
        """
        deadline = time.monotonic() + seconds
        self.count = cores()
        self.tests: list[str] = []
        self._connections: list[socket.socket] = []
        self._idle: SimpleQueue[Any] = SimpleQueue()
        self._pool = ThreadPoolExecutor(self.count)
        address = os.path.join(folder, f"{id(self):x}")
        with socket.create_server(address, family=socket.AF_UNIX) as server:
            server.settimeout(0.02)
            threads = [
                threading.Thread(target=launch, args=(address,), daemon=True)
                for _ in range(self.count)
            ]
            for thread in threads:
                thread.start()
            while time.monotonic() < deadline and len(self._connections) < sum(
                thread.is_alive() for thread in threads
            ):
                with contextlib.suppress(TimeoutError):
                    self._connections.append(server.accept()[0])
        os.unlink(address)
        self.count = len(self._connections)
        for connection in self._connections:
            stream = connection.makefile("rw")
            self.tests = json.loads(stream.readline() or "[]")
            self._idle.put(stream)

    def each(self, action: str, requests: Sequence[Sequence[object]]) -> list[Any]:
        """Share out the requests, and give their answers in order."""
        return list(self._pool.map(lambda arguments: self._ask(action, arguments), requests))

    def all(self, action: str, *arguments: object) -> None:
        for _ in range(self.count):  # the queue goes round
            self._ask(action, arguments)

    def _ask(self, action: str, arguments: Sequence[object]) -> Any:
        stream = self._idle.get()
        try:
            print(json.dumps([action, arguments]), file=stream, flush=True)
            return json.loads(stream.readline())
        except (OSError, ValueError) as error:
            raise BenchError("a candidate ran into the sandbox's limits") from error
        finally:
            self._idle.put(stream)

    def close(self) -> None:
        for connection in self._connections:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
            connection.close()
        self._pool.shutdown(cancel_futures=True)
