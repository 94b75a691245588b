"""What every kind of worker has in common."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

from arena.errors import InputError
from arena.seats.fault_log import FaultLog
from arena.seats.replaying import Stored


class WorkerPool(NamedTuple):
    # It takes a batch's first and count, the faults so far, and the tournaments that it reuses.
    submit: Callable[[int, int, FaultLog, Stored], Future[Any]]
    workers: Callable[[], int]  # a cluster's can change


def pickled_job(job: Any, advice: str) -> bytes:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(job))
    except Exception as error:
        raise InputError(f"a bot cannot be sent to other processes ({error}); {advice}") from None
