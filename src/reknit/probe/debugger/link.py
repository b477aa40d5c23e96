"""Lines of JSON between Reknit and a stopped program. Both ends use this file."""

from __future__ import annotations

import json
import socket
from collections.abc import Callable, Mapping
from typing import Any

MAX_MESSAGE = 32 << 20
GO_ON = "go on"


class Link:
    """Raises an OSError once the other end has gone."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._lines = connection.makefile("rb")

    @classmethod
    def to(cls, address: str) -> Link:
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(None)  # the program may have set a default
        connection.connect(address)
        return cls(connection)

    def close(self) -> None:
        self._lines.close()
        self._connection.close()

    def send(self, message: object) -> None:
        self._connection.sendall(json.dumps(message).encode() + b"\n")

    def receive(self) -> Any:
        try:
            return json.loads(self._lines.readline(MAX_MESSAGE))
        except ValueError:
            raise ConnectionResetError from None

    def ask(self, action: str, *arguments: object) -> Any:
        self.send([action, *arguments])
        return self.receive()

    def serve(self, actions: Mapping[str, Callable[..., object]]) -> Any:
        """Answer until told to go on, and return what came with that."""
        while True:
            action, *arguments = self.receive()
            if action == GO_ON:
                return arguments[0]
            self.send(actions[action](*arguments))
