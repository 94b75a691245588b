"""What every kind of worker has in common."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

from arena.errors import InputError
from arena.seats.fault_log import FaultLog


class WorkerPool(NamedTuple):
    submit: Callable[[int, int, FaultLog], Future[Any]]  # first, count and the faults so far
    workers: Callable[[], int]  # a cluster's can change


def pickled_job(job: Any, advice: str) -> bytes:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(job))
    except Exception as error:
        raise InputError(f"a bot cannot be sent to other processes ({error}); {advice}") from None
