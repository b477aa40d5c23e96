"""Jobs on a Dask cluster. The caller and each worker import this."""

import contextlib
import logging
import warnings
from collections.abc import Callable, Iterator

from distributed import Client, Reschedule, Status, get_worker

from reknit.batch import packing
from reknit.batch.dispatch import GONE, Crew
from reknit.batch.jobs import Order
from reknit.batch.work import Answer, work
from reknit.records.job import ReknitError

CONNECT_SECONDS = 10


@contextlib.contextmanager
def crew(address: str, workers: int | None, say: Callable[[str], None]) -> Iterator[Crew]:
    # Neither advice on sending less nor the traceback of a lost connection is for our user.
    warnings.filterwarnings("ignore", "Sending large graph")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ReknitError(f"cannot reach a Dask scheduler at {address}: {error}") from error

    def threads() -> int:
        try:
            return int(sum(client.nthreads().values()))
        except OSError:
            raise ReknitError(GONE) from None

    with client:
        if not threads():
            say(f"waiting for a worker; start one with: dask worker {address}")
        executor = client.get_executor(pure=False)
        yield Crew(
            lambda order: executor.submit(work_on_copy, order, packing.packed(order.root)),
            lambda: workers or threads() + 1,
        )


def work_on_copy(order: Order, archive: bytes) -> Answer:
    """Dask cannot stop a task whose caller has gone. It only marks it as cancelled."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def is_abandoned() -> bool:
        return task.state == "cancelled" or worker.status is Status.closing

    with packing.unpacked(archive, order) as copy:
        answer = work(copy, is_abandoned)
    if is_abandoned():  # the answer of a job that was stopped is no result
        raise Reschedule
    return answer
