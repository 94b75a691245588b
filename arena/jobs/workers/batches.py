"""Sharing a job's tournaments among workers, in batches that come back in order."""

import math
import os
import pickle
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from arena.errors import BotError
from arena.jobs.job import Job, Outcome, play_batch
from arena.jobs.standard_streams import drop_unread_output
from arena.jobs.workers.cluster import cluster
from arena.jobs.workers.pool import WorkerPool, pickled_job
from arena.seats.fault_log import FaultLog
from arena.seats.replaying import Stored

BATCH_SECONDS = 0.2  # what Ctrl-C may lose, and how often the progress bar moves
CLUSTER_BATCH_SECONDS = 1.0
ADJUSTED_BATCH_SECONDS = 2.0  # adding up and storing a batch's luck has a fixed cost
SECONDS_A_TABLE = 0.001  # at least: each batch must clear the memory of a large field
FIRST_DEALS = 8  # in the first batch, if it has processes to start
FIRST_BATCHES_TO_WAIT = 8  # for each worker, in a job that is long enough to time one batch alone
PLAY_PER_START = 10  # seconds of play for each second spent on starting bots' processes
LONGEST_BATCH_SECONDS = 300.0
GROWTH, FAST_GROWTH = 8, 64  # from one batch to the next; the faster if there are processes
MAX_ROWS = 60_000  # in a batch
MAX_KEPT_ROWS = 1000  # when its hands are kept
WAITING_BATCHES = 16  # for each worker: how far the others may run ahead of a slow batch
# An adaptive cluster asks for a worker for each five seconds of work that its scheduler holds. So
# with this much for each worker, it keeps doubling until it reaches its maximum.
QUEUED_SECONDS = 10.0
MIN_QUEUED, MAX_QUEUED = 2, 64  # batches for each of a cluster's workers


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _threads(job: Job, workers: int) -> Iterator[WorkerPool]:
    """Play on threads, which start at once and suit compiled bots, for those release the GIL.

    A lone worker is a thread too, which leaves this one free to hear Ctrl-C whatever a bot is
    doing.
    """
    pool, stop = ThreadPoolExecutor(workers), threading.Event()
    try:
        yield WorkerPool(
            lambda first, count, faults, stored: pool.submit(
                play_batch, job, first, count, stop.is_set, faults, stored
            ),
            lambda: workers,
        )
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _this_thread(job: Job) -> Iterator[WorkerPool]:
    """Play on this thread, where a debugger or profiler can see Python bots."""

    def submit(first: int, count: int, faults: FaultLog, stored: Stored) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(play_batch(job, first, count, earlier=faults, stored=stored))
        return future

    yield WorkerPool(submit, lambda: 1)


_job_of_this_process: list[Job] = []


def _start_process(parent: int, scratch: str) -> None:
    tempfile.tempdir = scratch  # this process is killed at the end, so the parent clears up
    drop_unread_output()  # or a bot that prints would be at fault
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means

    def die_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=die_with_parent, daemon=True).start()


def _play_in_process(
    pickled: bytes, first: int, count: int, faults: FaultLog, stored: Stored
) -> Outcome | None:
    if not _job_of_this_process:
        _job_of_this_process.append(pickle.loads(pickled))
    return play_batch(_job_of_this_process[0], first, count, earlier=faults, stored=stored)


@contextmanager
def _processes(job: Job, workers: int) -> Iterator[WorkerPool]:
    """Play in loky's processes, which need no `__main__` guard and can run a notebook's bots."""
    import loky

    pickled = pickled_job(job, "use workers=1")
    scratch = tempfile.TemporaryDirectory(prefix="arena-", ignore_cleanup_errors=True)
    start = (os.getpid(), scratch.name)
    pool = loky.ProcessPoolExecutor(workers, initializer=_start_process, initargs=start)
    try:
        yield WorkerPool(
            lambda *batch: pool.submit(_play_in_process, pickled, *batch), lambda: workers
        )
    except loky.BrokenProcessPool:
        raise BotError(
            "a worker process died: a bot may have crashed it or used up memory"
        ) from None
    finally:
        pool.shutdown(wait=True, kill_workers=True)
        scratch.cleanup()


def _pool(job: Job, workers: int, scheduler: str | None) -> AbstractContextManager[WorkerPool]:
    if scheduler is not None:
        return cluster(job, scheduler)
    if all(player.is_compiled for player in job.line_up.players):
        return _threads(job, workers)
    if workers > 1:
        return _processes(job, workers)
    return _this_thread(job) if sys.gettrace() or sys.getprofile() else _threads(job, 1)


def _next_size(outcome: Outcome, size: int, seconds: float) -> int:
    """Return the size of a batch that lasts `seconds`, or is worth its bots' start-up."""
    seconds = max(seconds, min(PLAY_PER_START * outcome.starting_seconds, LONGEST_BATCH_SECONDS))
    fitting = outcome.count * seconds / max(outcome.seconds - outcome.starting_seconds, 1e-4)
    growth = FAST_GROWTH if outcome.starting_seconds else GROWTH
    return int(min(fitting, growth * max(size, outcome.count)))


def _count_with_processes(job: Job, first: int, stop: int, size: int, share: int) -> int:
    """Return the length of a batch that starts its bots anew, and so should be one of few.

    `size` is the length that is wanted, and `share` is one worker's part of the whole job.
    """
    entrants, left = job.structure.entrants, stop - first
    count = min(size, share)
    if left - count <= size // 2:  # too few would be left to be worth their start-up
        count = min(left, share)
    many_kept = (job.keep_below - first) * entrants > MAX_KEPT_ROWS
    return min(count, (MAX_KEPT_ROWS if many_kept else MAX_ROWS) // entrants)


def _queue_length(outcome: Outcome) -> int:
    """Return how many batches like this one to give a cluster for each of its workers."""
    needed = math.ceil(QUEUED_SECONDS / max(outcome.seconds, 1e-3))
    return min(max(needed, MIN_QUEUED), MAX_QUEUED)


def play(
    job: Job,
    first: int,
    stop: int,
    workers: int,
    scheduler: str | None = None,
    earlier: FaultLog | None = None,
    block_end: Callable[[int], int] | None = None,
    stored_in: Callable[[range], Stored] | None = None,
) -> Generator[Outcome, None, None]:
    """Yield the outcomes of tournaments `first` up to `stop`, in order.

    Close it to stop the workers. With a `scheduler`, the workers are that cluster's. `earlier` has
    a resumed run's faults. A batch that starts at `n` does not go past `block_end(n)`.
    `stored_in` gives those of a batch's tournaments that an earlier league has played.
    """
    if first == stop:
        return
    step, faults = job.set_size, (earlier or FaultLog()).without_log()
    seconds = BATCH_SECONDS if scheduler is None else CLUSTER_BATCH_SECONDS
    seconds = ADJUSTED_BATCH_SECONDS if job.adjust else seconds
    seconds = max(seconds, SECONDS_A_TABLE * job.structure.tables)
    running: set[Future[Any]] = set()
    finished: dict[int, Outcome] = {}
    queued = 0  # for each worker of a cluster, once the length of a batch is known
    size, unsent, total = FIRST_DEALS * step if job.has_processes else 1, first, stop - first
    # The first batch shows how long the rest may be. Each worker would start every bot for its own,
    # so in a long job the others wait for one.
    is_long = total >= FIRST_BATCHES_TO_WAIT * workers * size
    timing_alone = job.has_processes and scheduler is None and is_long
    shared = total - size * timing_alone
    with _pool(job, min(workers, total // step), scheduler) as pool:
        while first < stop:
            workers = pool.workers()
            # A batch that waits its turn does not know of the latest faults, so with isolated bots
            # only a cluster has a queue.
            at_once = max(workers + (workers > 1 and not job.has_processes), workers * queued)
            at_once = 1 if timing_alone else at_once
            ahead = workers * max(1 if job.has_processes else WAITING_BATCHES, queued)
            while unsent < stop and len(running) < at_once and len(finished) < ahead:
                if job.has_processes:
                    share = step * math.ceil(shared / step / workers)
                    count = _count_with_processes(job, unsent, stop, size, share)
                else:  # batches shrink near the end, so that the workers finish together
                    rows = MAX_KEPT_ROWS if unsent < job.keep_below else MAX_ROWS
                    count = min(size, rows // job.structure.entrants, (stop - unsent) // workers)
                count = min(count, block_end(unsent) - unsent) if block_end else count
                count = max(count - count % step, step)
                stored = stored_in(range(unsent, unsent + count)) if stored_in else {}
                running.add(pool.submit(unsent, count, faults.without_log(), stored))
                unsent += count
            done, running = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
            for outcome in (future.result() for future in done):
                finished[outcome.first] = outcome
                faults.add(outcome.faults.without_log())
                grown = _next_size(outcome, size, seconds)
                # While batches are still growing fast, a queue would fill with tiny ones.
                if scheduler is not None and (grown <= 2 * outcome.count or outcome.count < size):
                    queued = _queue_length(outcome)
                size, timing_alone = grown, False
            while first in finished:
                outcome = finished.pop(first)
                first += outcome.count
                yield outcome
