"""Sharing a job's tournaments among workers, in batches that come back in order."""

import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any

from arena.errors import BotError, InputError
from arena.experiments.job import Job, Outcome, play_batch

Submit = Callable[[int, int], Future[Any]]

BATCH_SECONDS = 0.2  # what Ctrl-C may lose, and how often the progress bar moves
MOST_ROWS = 60_000  # in a batch
MOST_KEPT_ROWS = 1000  # when its hands are kept
WAITING_BATCHES = 16  # for each worker: how far the others may run ahead of a slow batch


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _threads(job: Job, workers: int) -> Iterator[Submit]:
    """Compiled bots release the GIL, so threads will do, and they start at once."""
    pool, stop = ThreadPoolExecutor(workers), threading.Event()
    try:
        yield lambda first, count: pool.submit(play_batch, job, first, count, stop.is_set)
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _this_thread(job: Job) -> Iterator[Submit]:
    """One worker for Python bots: here, where debuggers and profilers can see them."""

    def submit(first: int, count: int) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(play_batch(job, first, count))
        return future

    yield submit


_job_of_this_process: list[Job] = []


def _start_process(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means

    def die_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=die_with_parent, daemon=True).start()


def _play_in_process(pickled_job: bytes, first: int, count: int) -> Outcome | None:
    if not _job_of_this_process:
        _job_of_this_process.append(pickle.loads(pickled_job))
    return play_batch(_job_of_this_process[0], first, count)


@contextmanager
def _processes(job: Job, workers: int) -> Iterator[Submit]:
    """loky's processes need no `__main__` guard, and can run bots defined in a notebook."""
    import cloudpickle
    import loky

    try:
        pickled = cloudpickle.dumps(job)
    except Exception as error:
        raise InputError(
            f"a bot cannot be sent to other processes ({error}); use workers=1"
        ) from None
    pool = loky.ProcessPoolExecutor(workers, initializer=_start_process, initargs=(os.getpid(),))
    try:
        yield lambda first, count: pool.submit(_play_in_process, pickled, first, count)
    except loky.BrokenProcessPool:
        raise BotError(
            "a worker process died: a bot may have crashed it or used up memory"
        ) from None
    finally:
        pool.shutdown(wait=True, kill_workers=True)


def play(job: Job, first: int, stop: int, workers: int) -> Generator[Outcome, None, None]:
    """The outcomes of tournaments `first` up to `stop`, in order. Close it to stop the workers."""
    workers = min(workers, stop - first)
    if all(player.is_compiled for player in job.line_up.players):
        pool, at_once = _threads(job, workers), workers + 1
    elif workers == 1:
        pool, at_once = _this_thread(job), 1
    else:
        pool, at_once = _processes(job, workers), workers + 1
    running: set[Future[Any]] = set()
    finished: dict[int, Outcome] = {}
    size, unsent = 1, first
    with pool as submit:
        while first < stop:
            while (
                unsent < stop
                and len(running) < at_once
                and len(finished) < WAITING_BATCHES * workers
            ):
                rows = MOST_KEPT_ROWS if unsent < job.keep_below else MOST_ROWS
                # Batches shrink near the end, so that the workers finish together.
                count = min(size, rows // job.structure.entrants, (stop - unsent) // workers)
                running.add(submit(unsent, max(count, 1)))
                unsent += max(count, 1)
            done, running = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
            for outcome in (future.result() for future in done):
                finished[outcome.first] = outcome
                fitting = outcome.count * BATCH_SECONDS / max(outcome.seconds, 1e-4)
                size = int(min(fitting, 8 * max(size, 1)))
            while first in finished:
                outcome = finished.pop(first)
                first += outcome.count
                yield outcome
