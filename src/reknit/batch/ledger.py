"""The results of a batch so far, by which it resumes. It is gone once the batch has ended."""

import contextlib
import fcntl
import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from reknit import folders
from reknit.batch.jobs import Order
from reknit.records.job import ReknitError


@dataclass(frozen=True)
class Result:
    job: str
    verdict: str  # or `error`
    message: str
    id: int | None = None
    tokens: int = 0
    cost: float | None = 0.0


class Ledger:
    def __init__(self, orders: Sequence[Order], flags: object) -> None:
        name = hashlib.sha256(ascii((orders, flags)).encode()).hexdigest()[:32]
        self._path = os.path.join(folders.state(), f"batch-{name}")
        self._file = open(self._path, "a+")  # noqa: SIM115
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._file.close()
            raise ReknitError("this batch is running already") from None
        self._file.seek(0)
        self.results: dict[str, Result] = {}
        for line in self._file:
            with contextlib.suppress(ValueError):  # it was killed as it wrote
                result = Result(**json.loads(line))
                self.results[result.job] = result

    def add(self, result: Result) -> None:
        self.results[result.job] = result
        print("\n" + json.dumps(asdict(result)), file=self._file, flush=True)
        os.fsync(self._file.fileno())

    def discard(self) -> None:
        os.unlink(self._path)

    def close(self) -> None:
        self._file.close()
