"""The results of a batch so far, by which it resumes. It is gone once the batch has ended."""

import contextlib
import fcntl
import hashlib
import json
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from reknit import folders
from reknit.batch.jobs import Order, is_file
from reknit.records.job import ReknitError


@dataclass(frozen=True)
class Result:
    job: str
    verdict: str  # or `error`
    message: str
    id: int | None = None
    tokens: int = 0
    cost: float | None = 0.0
    rivals: Sequence[int] = ()


class Ledger:
    def __init__(self, jobs_file: str, orders: Sequence[Order]) -> None:
        """A job is known by what it runs, so options and other jobs may change before a resume."""
        seen = Counter[str]()
        self._keys: dict[str, str] = {}
        for order in orders:
            what = _digest(
                order.words, order.test, order.cwd, order.stdin, "dry_run" in order.flags
            )
            seen[what] += 1
            self._keys[order.name] = f"{what}-{seen[what]}"
        name = os.path.realpath(jobs_file) if is_file(jobs_file) else sorted(seen)
        self._path = os.path.join(folders.state(), f"batch-{_digest(name)}")
        self._file = open(self._path, "a+")  # noqa: SIM115
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._file.close()
            raise ReknitError("this batch is running already") from None
        self._file.seek(0)
        names = {key: name for name, key in self._keys.items()}
        self.results: dict[str, Result] = {}
        for line in self._file:
            with contextlib.suppress(ValueError):  # it was killed as it wrote
                key, fields = json.loads(line)
                if key in names:
                    self.results[names[key]] = Result(**fields | {"job": names[key]})

    def add(self, result: Result) -> None:
        self.results[result.job] = result
        line = json.dumps([self._keys[result.job], asdict(result)])
        print(f"\n{line}", file=self._file, flush=True)
        os.fsync(self._file.fileno())

    def discard(self) -> None:
        os.unlink(self._path)

    def close(self) -> None:
        self._file.close()


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
