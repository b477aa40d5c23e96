"""One traced thread: its registers, its memory, and the system call at which it is stopped."""

import ctypes
import errno
import os

from . import kernel

GET_REGISTERS, SET_REGISTERS = 0x4204, 0x4205
GENERAL_SET, ARM_CALL_SET = 1, 0x404
if kernel.IS_ARM:
    COUNT, NUMBER, RESULT, STACK, ARGUMENTS = 34, 8, 0, 31, (0, 1, 2, 3, 4, 5)
else:
    COUNT, NUMBER, RESULT, STACK, ARGUMENTS = 27, 15, 10, 19, (14, 13, 12, 7, 9, 8)
MAX_PATH = 4096
ROOM = 64 << 10  # in each process, for the paths that are put in place of its own


class Thread:
    def __init__(self, number: int) -> None:
        self.number = number
        with open(f"/proc/{number}/status", "rb") as status:
            self.process = int(status.read().partition(b"\nTgid:")[2].split()[0])
        self.room = 0
        self.borrowed: list[tuple[int, int]] = []  # the parts of the room that its call is using
        self.replaced: dict[int, int] = {}
        self.redirections: dict[str, str] = {}
        self.moves_things = False
        self._names: list[str] = []
        self._memory = os.open(f"/proc/{number}/mem", os.O_RDWR)
        self._registers = (ctypes.c_long * COUNT)()
        self._vector = _vector(self._registers)

    def close(self) -> None:
        os.close(self._memory)

    def load(self) -> int:
        """Read the registers, and give the number of the call."""
        kernel.call("ptrace", GET_REGISTERS, self.number, GENERAL_SET, self._vector)
        return int(self._registers[NUMBER])

    def name_arguments(self, names: list[str]) -> None:
        self._names, self.redirections, self.moves_things = names, {}, False

    def __getitem__(self, name: str) -> int:
        """An argument, or 0 if this call has none such."""
        return self._registers[ARGUMENTS[self._names.index(name)]] if name in self._names else 0

    def integer(self, name: str, default: int = 0) -> int:
        """An argument that is a C int: the upper half of its register may hold anything."""
        return ctypes.c_int(self[name]).value if name in self._names else default

    def text(self, name: str) -> str:
        for size in (256, MAX_PATH):
            text, end, _ = self.read(self[name], size).partition(b"\0")
            if end:
                return os.fsdecode(text)
        raise kernel.refusal(errno.ENAMETOOLONG)

    def read(self, address: int, size: int) -> bytes:
        try:
            return os.pread(self._memory, size, address)
        except OSError:
            raise kernel.refusal(errno.EFAULT) from None

    def write(self, address: int, data: bytes) -> int:
        return os.pwrite(self._memory, data, address)

    def answer(self, result: int) -> None:
        """Skip the call."""
        if kernel.IS_ARM:
            nothing = ctypes.c_int(-1)
            kernel.call("ptrace", SET_REGISTERS, self.number, ARM_CALL_SET, _vector(nothing))
        else:
            self._registers[NUMBER] = -1
        self._registers[RESULT] = result
        self._store()

    def redirect(self, taken: list[tuple[int, int]]) -> None:
        """Let the call go ahead with other paths. Other threads' calls are using `taken`."""
        self.room = self.room or self._layout()[0] - ROOM
        for name, path in self.redirections.items():
            data, start = os.fsencode(path) + b"\0", 0
            for low, high in sorted(taken + self.borrowed):
                start = max(start, high) if start + len(data) > low else start
            if start + len(data) > ROOM:
                raise kernel.refusal(errno.ENOMEM)
            self.write(self.room + start, data)
            self.borrowed.append((start, start + len(data)))
            register = ARGUMENTS[self._names.index(name)]
            self.replaced[register] = self._registers[register]
            self._registers[register] = self.room + start
        self._store()

    def restore(self) -> None:
        """Compiled code expects a call to leave its arguments as they were."""
        self.load()
        for register, value in self.replaced.items():
            if register != RESULT:
                self._registers[register] = value
        self.replaced, self.borrowed = {}, []
        self._store()

    def make_room(self) -> None:
        """Move a new program's stack down. Below its pointer is not free: Go's stacks are tiny."""
        self.load()
        start, end = self._layout()
        self._registers[STACK] = (start - ROOM - (end - start)) & ~15
        self.write(self._registers[STACK], self.read(start, end - start))
        self._store()

    def _layout(self) -> tuple[int, int]:
        """Where the kernel put the program's tables of arguments and variables."""
        with open(f"/proc/{self.number}/stat", "rb") as file:
            fields = file.read().rpartition(b")")[2].split()
        return int(fields[25]), int(fields[45])

    def _store(self) -> None:
        kernel.call("ptrace", SET_REGISTERS, self.number, GENERAL_SET, self._vector)


def _vector(data: "ctypes.Array[ctypes.c_long] | ctypes.c_int") -> object:
    return (ctypes.c_ulong * 2)(ctypes.addressof(data), ctypes.sizeof(data))
