"""Time the library: python bench/live.py. It needs a quiet machine."""

import asyncio
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import reknit

EXAMPLES = Path(__file__).parent.parent / "examples"
FIRST_STEP_SECONDS = 5
CLIENTS = 20
IMPORT = "import time; t = time.perf_counter(); {}; print(time.perf_counter() - t)"


def imports() -> None:
    for code in ("import reknit", "import reknit; reknit.heal(len)"):
        command = [sys.executable, "-c", IMPORT.format(code)]
        times = [float(subprocess.check_output(command)) for _ in range(21)]
        print(f"{code}: {statistics.median(times) * 1e3:.2f} ms")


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
        print(f"a healthy call with a list of {size}: adds {(healed - bare) * 1e9:.0f} ns")
    statement = "try: call()\nexcept ValueError: pass"
    bare, healed = (
        min(timeit.repeat(statement, globals={"call": each}, number=20_000)) / 20_000
        for each in (refuse, reknit.heal(refuse))
    )
    print(f"an exception raised on purpose: adds {(healed - bare) * 1e9:.0f} ns")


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
    print(f"pipeline: healed in {healed:.1f} s; failed and rerun in {failed + rerun:.1f} s")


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
        middle, worst = statistics.median(times) * 1e3, max(times) * 1e3
        print(f"{path}: {len(times)} requests, median {middle:.0f} ms, slowest {worst:.0f} ms")
    print(f"lost: {lost}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        os.environ |= {"REKNIT_MODEL": "none", "XDG_STATE_HOME": scratch}
        imports()
        calls()
        pipeline(Path(scratch))
        asyncio.run(service(Path(scratch)))
