"""Record what is typed at a terminal, and type it again for a rerun."""

import builtins
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MAX_BYTES = 1 << 20


def overheard(ask: "Callable[..., str]", heard: "Callable[[str], None]") -> "Callable[..., str]":
    def getpass(*arguments: object, **options: object) -> str:
        try:
            answer = ask(*arguments, **options)
        except BaseException as error:
            # A bare `raise` adds no frame, so this one stays hidden.
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
            raise
        heard(answer)
        return answer

    return getpass


def record(typed: bytearray, answers: bytes, heard_password: "Callable[[str], None]") -> None:
    waiting = answers.splitlines(keepends=True)
    plain_input, plain = builtins.input, sys.stdin
    termios = __import__("termios")
    had_echo = termios.tcgetattr(0)[3] & termios.ECHO  # an editor's terminal may never have it

    def keep(data: bytes) -> None:
        if not os.isatty(0):
            return
        modes = termios.tcgetattr(0)[3]
        if modes & termios.ECHO:
            typed.extend(data * (len(typed) < MAX_BYTES))
        elif had_echo and modes & termios.ICANON:  # a whole line, and not the keys of a game
            heard_password(data.decode(plain.encoding, "replace").rstrip("\n"))

    class Keyboard(io.FileIO):
        read, readall = io.RawIOBase.read, io.RawIOBase.readall  # type: ignore[assignment]

        def readinto(self, buffer: "Any") -> "Any":
            if waiting and len(waiting[0]) <= len(buffer):
                line = waiting.pop(0)
                os.write(2, line)
                buffer[: len(line)] = line
                return len(line)
            count = super().readinto(buffer)
            keep(bytes(buffer[:count]))
            return count

    def ask(prompt: object = "", /) -> str:
        if sys.stdin is stdin and waiting:
            print(prompt, end="", flush=True)
            return stdin.readline().rstrip("\n")
        # Between two terminals, `input` reads past `sys.stdin`.
        before = len(typed)
        try:
            answer = plain_input(prompt)
        except BaseException as error:
            error.__traceback__ = None  # a bare `raise` adds no frame, so this one stays hidden
            raise
        if sys.stdin is stdin and len(typed) == before:
            keep(answer.encode(stdin.encoding, "replace") + b"\n")
        return answer

    keyboard = Keyboard(0, closefd=False)
    keyboard.name = "<stdin>"
    stdin = io.TextIOWrapper(io.BufferedReader(keyboard), plain.encoding, plain.errors, "\n", True)
    vars(stdin)["mode"] = "r"
    vars(sys).update(stdin=stdin, __stdin__=stdin)
    vars(builtins)["input"] = ask
