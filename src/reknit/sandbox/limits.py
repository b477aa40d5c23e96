"""How much of the machine a trial may use."""

import contextlib
import os
import resource
from collections.abc import Sequence

MAX_PROCESSES = 256
MAX_MEMORY = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2
MAX_FILE = 1 << 30


def for_each_process() -> dict[int, int]:
    # A limit on address space would crash runtimes that reserve far more than they use.
    caps = {
        resource.RLIMIT_DATA: MAX_MEMORY,
        resource.RLIMIT_FSIZE: MAX_FILE,
        resource.RLIMIT_CORE: 0,
    }
    hard = {kind: resource.getrlimit(kind)[1] for kind in caps}
    return {
        kind: cap if hard[kind] == resource.RLIM_INFINITY else min(cap, hard[kind])
        for kind, cap in caps.items()
    }


def exceeded(sizes: Sequence[int]) -> str | None:
    """The cap that processes of these sizes are over, together.

    Kernel limits hold for one process each, and root is exempt from the one on their number.
    """
    if len(sizes) > MAX_PROCESSES:
        return f"more than {MAX_PROCESSES} processes"
    return f"more than {MAX_MEMORY >> 20} MB of memory" if sum(sizes) > MAX_MEMORY else None


def sizes(first: int) -> list[int]:
    """Of all in the namespace that has this first process."""
    table = f"/proc/{first}/root/proc"
    with contextlib.suppress(OSError):
        if not os.path.samefile(table, "/proc"):  # else it is not set up yet
            return [size(f"{table}/{name}") for name in os.listdir(table) if name.isdigit()]
    return []


def size(entry: str) -> int:
    """The memory in use by the process with this folder in /proc."""
    with contextlib.suppress(OSError, IndexError), open(f"{entry}/statm") as file:
        return int(file.read().split()[1]) * resource.getpagesize()
    return 0
