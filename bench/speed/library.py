"""`@reknit.heal`: its import, healthy calls, and repairs in a pipeline and in a service."""

import asyncio
import os
import random
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import inputs
import timing
from inputs import LARGE, PYTHON, SMALL

import reknit

EXAMPLES = Path(__file__).parents[2] / "examples"
FIRST_STEP_SECONDS = 5
CLIENTS = 20
IMPORT = "import time; t = time.perf_counter(); {}; print(time.perf_counter() - t)"
STEP = """import reknit
@reknit.heal
def summary(rows):
    largest = max(rows)
    return largets
print(summary([(number, str(number)) for number in range(ROWS)]))
"""


def run(chance: random.Random) -> None:
    imports()
    calls()
    for lines, rows in ((SMALL, 10), (LARGE, 10), (SMALL, 1_000_000)):
        source = inputs.definitions(PYTHON, inputs.functions(lines, chance))
        files = {"main.py": source + STEP.replace("ROWS", str(rows))}
        label, plain = f"a step, {lines:,} lines, {rows:,} rows", "REKNIT_DISABLE=1 python main.py"
        timing.compare(label, files, plain, "python main.py", "repaired")
    with tempfile.TemporaryDirectory() as scratch:
        pipeline(Path(scratch))
        asyncio.run(service(Path(scratch)))


def imports() -> None:
    for code in ("import reknit", "import reknit; reknit.heal(len)"):
        command = [sys.executable, "-c", IMPORT.format(code)]
        times = [float(subprocess.check_output(command)) for _ in range(21)]
        timing.show(code, statistics.median(times))


def calls() -> None:
    def plain(value: object) -> object:
        return value

    def refuse() -> None:
        raise ValueError

    for size in (1, 10_000_000):
        scope = {"plain": plain, "step": reknit.heal(plain), "value": [0] * size}
        bare, healed = (
            min(timeit.repeat(f"{name}(value)", globals=scope, number=200_000)) / 200_000
            for name in ("plain", "step")
        )
        timing.show(f"added to a healthy call with a list of {size:,}", healed - bare)
    statement = "try: call()\nexcept ValueError: pass"
    bare, healed = (
        min(timeit.repeat(statement, globals={"call": each}, number=20_000)) / 20_000
        for each in (refuse, reknit.heal(refuse))
    )
    timing.show("added to an exception raised on purpose", healed - bare)


def pipeline(folder: Path) -> None:
    """Beside a rerun from the start: a plain run that fails, and one that is mended at no cost."""
    copy = shutil.copytree(EXAMPLES / "pipeline", folder / "pipeline")
    command = [sys.executable, "pipeline.py", str(FIRST_STEP_SECONDS)]

    def seconds(is_off: str, status: int) -> float:
        started, environment = time.perf_counter(), os.environ | {"REKNIT_DISABLE": is_off}
        done = subprocess.run(command, cwd=copy, env=environment, capture_output=True)
        assert done.returncode == status, done.stderr
        return time.perf_counter() - started

    failed, healed, rerun = seconds("1", 1), seconds("0", 0), seconds("1", 0)
    timing.show("the pipeline example", healed, f"beside {failed + rerun:.1f} s to fail and rerun")


async def service(folder: Path) -> None:
    copy = shutil.copytree(EXAMPLES / "service", folder / "service")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        number, port = listener.fileno(), listener.getsockname()[1]
        command = [
            sys.executable,
            "-m",
            "uvicorn",
            "app:app",
            "--fd",
            str(number),
            "--no-access-log",
        ]
        server = subprocess.Popen(command, cwd=copy, pass_fds=[number], stderr=subprocess.DEVNULL)
    waits: dict[str, list[float]] = {"/health": [], "/quote/3": []}
    lost = 0

    async def ask(path: str, seconds: float) -> None:
        nonlocal lost
        end = time.perf_counter() + seconds
        while (started := time.perf_counter()) < end:
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(f"GET {path} HTTP/1.0\r\n\r\n".encode())
            answer = await reader.read()
            writer.close()
            lost += b" 200 " not in answer[:15]
            waits[path].append(time.perf_counter() - started)

    try:
        await ask("/health", 0.01)
        waits["/health"].clear()
        await asyncio.gather(*(ask(path, 8) for path in waits for _ in range(CLIENTS // 2)))
    finally:
        server.terminate()
        server.wait()
    for path, times in waits.items():
        note = f"{len(times):,} requests, the slowest {timing.shown(max(times))}; {lost} lost"
        timing.show(f"{path}, as the service heals", statistics.median(times), note)
