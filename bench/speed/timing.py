"""Time shell commands side by side in a throwaway project."""

import contextlib
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

MIN_RUNS, MAX_RUNS, ENOUGH_SECONDS = 3, 31, 2.5


class Project:
    """`files` are written before each run, since a repair changes them. `ballast` is not."""

    def __init__(self, folder: Path, files: Mapping[str, str]) -> None:
        self.folder, self._files = folder, files
        self.said = ""  # the last line on stderr, of the last command

    def write(self, files: Mapping[str, str]) -> None:
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists() or path.read_text() != text:
                path.write_text(text)

    def seconds(self, command: str) -> float:
        self.write(self._files)
        started = time.perf_counter()
        done = subprocess.run(command, shell=True, cwd=self.folder, input=b"", capture_output=True)
        taken = time.perf_counter() - started
        self.said = done.stderr.decode().strip().rpartition("\n")[2]
        return taken

    def medians(self, *commands: str) -> list[float]:
        """The commands take turns, so that each meets the same machine."""
        rounds: list[list[float]] = []
        while len(rounds) < MIN_RUNS or (
            len(rounds) < MAX_RUNS and sum(map(sum, rounds)) < ENOUGH_SECONDS
        ):
            rounds.append([self.seconds(command) for command in commands])
        return [statistics.median(times) for times in zip(*rounds, strict=True)]

    def compare(self, label: str, plain: str, ours: str, verdict: str = "") -> tuple[float, float]:
        """A run that ends otherwise than expected is said, since its time means little."""
        *theirs, mine = self.medians(*filter(None, (plain, ours)))
        beside = f"beside {shown(theirs[0])} ({(mine - theirs[0]) * 1e3:+,.0f} ms)" if plain else ""
        is_expected = f"reknit: {verdict}" in self.said if verdict else "error" not in self.said
        show(label, mine, beside + f"  UNEXPECTED: {self.said[:200]}" * (not is_expected))
        return theirs[0] if plain else 0, mine


@contextlib.contextmanager
def project(
    files: Mapping[str, str], ballast: Mapping[str, str] | None = None
) -> Iterator[Project]:
    with tempfile.TemporaryDirectory() as name:
        made = Project(Path(name), files)
        made.write({**files, **(ballast or {})})
        yield made


def compare(label: str, files: Mapping[str, str], plain: str, ours: str, verdict: str = "") -> None:
    with project(files) as made:
        made.compare(label, plain, ours, verdict)


def shown(seconds: float) -> str:
    if seconds < 1e-4:
        return f"{seconds * 1e6:.2f} µs"
    return f"{seconds:.2f} s" if seconds >= 0.3 else f"{seconds * 1e3:.3g} ms"


def show(label: str, seconds: float, note: str = "") -> None:
    print(f"  {label:58}{shown(seconds):>9}  {note}", flush=True)
