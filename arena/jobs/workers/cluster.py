"""Playing on a Dask cluster. The job carries the bots' files, so no disk need be shared."""

import hashlib
import logging
import pickle
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Protocol

import arena
from arena.errors import BotError, InputError, brief
from arena.jobs.job import Job, Outcome, play_batch
from arena.jobs.workers.pool import WorkerPool, pickled_job
from arena.seats.fault_log import FaultLog
from arena.seats.isolation.load import JOB_FOLDER, packed, unpacked
from arena.seats.lineup.player import LineUp
from arena.seats.replaying import Stored

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 2.0  # how often to ask how many workers there are
JOBS_KEPT = 4  # unpacked, by a worker

_jobs: dict[str, tuple[Job, tempfile.TemporaryDirectory[str]]] = {}
_unpacking = threading.Lock()


class Cluster(Protocol):
    """One of Dask's cluster objects, which may be given in place of its address."""

    @property
    def scheduler_address(self) -> str: ...


def _job_from(pickled: bytes, digest: str) -> Job:
    with _unpacking:
        if digest not in _jobs:
            job, players = pickle.loads(pickled)
            folder = tempfile.TemporaryDirectory(prefix=JOB_FOLDER)
            players = [unpacked(player, folder.name) for player in players]
            if len(_jobs) == JOBS_KEPT:
                del _jobs[next(iter(_jobs))]
            _jobs[digest] = replace(job, line_up=LineUp(players, job.line_up.order)), folder
        return _jobs[digest][0]


def _play(
    version: str,
    pickled: bytes,
    digest: str,
    first: int,
    count: int,
    faults: FaultLog,
    stored: Stored,
) -> Outcome | None:
    from distributed import get_worker

    if version != arena.__version__:
        raise InputError(f"a worker has poker-arena {arena.__version__}; install {version} there")
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    # Dask cannot stop a task. It marks one that nobody waits for, as when the client is killed.
    job = _job_from(pickled, digest)
    return play_batch(job, first, count, lambda: task.state == "cancelled", faults, stored)


def connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            f"scheduler = {brief(address)}: needs Dask; install poker-arena with [cluster]"
        ) from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"scheduler = {brief(address)}: must be the address that `dask scheduler` prints, "
            f"such as tcp://10.0.0.5:8786 ({' '.join(str(error).split())})"
        ) from None


@contextmanager
def cluster(job: Job, address: str) -> Iterator[WorkerPool]:
    """Play on a Dask cluster. If a worker dies, Dask gives its batches to another."""
    bare = replace(job, line_up=LineUp([], job.line_up.order))
    players = [packed(player) for player in job.line_up.players]
    pickled = pickled_job((bare, players), "give it as a file")
    digest = hashlib.sha256(pickled).hexdigest()
    counted, threads = -RECOUNT_SECONDS, 1

    def workers() -> int:
        nonlocal counted, threads
        if time.monotonic() - counted >= RECOUNT_SECONDS:
            if client.status != "running":
                raise CancelledError
            before, threads = threads, sum(client.nthreads().values())
            counted = time.monotonic()
            if before and not threads:
                print(f"Waiting for a worker to join {address}", file=sys.stderr)
        return max(threads, 1)

    client = connect(address)
    from distributed import KilledWorker

    # It would log a traceback for each thing that fails when the scheduler is lost.
    log = logging.getLogger("distributed.client")
    was_disabled, log.disabled = log.disabled, True
    try:
        # A task's result rather than scattered data, which would be lost with its worker.
        shipped, executor = client.submit(bytes, pickled), client.get_executor(pure=False)
        version = arena.__version__
        yield WorkerPool(
            lambda *batch: executor.submit(_play, version, shipped, digest, *batch), workers
        )
    except KilledWorker:
        raise BotError("one batch killed several workers: a bot may have crashed them") from None
    except CancelledError:
        raise ConnectionError(f"lost the scheduler at {address}") from None
    finally:
        client.close()
        log.disabled = was_disabled
