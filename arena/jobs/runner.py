"""Seeing a job through: its folder, its workers, the progress bar, and however it ends."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from arena.errors import BotError
from arena.jit.decorator import Kernel
from arena.jobs.arguments import MAX_WORKERS, read_int
from arena.jobs.interrupts import interruptibly, uninterrupted
from arena.jobs.job import Job
from arena.jobs.results.locking import claim_folder, locked
from arena.jobs.results.manifest import Out, refuse_changes
from arena.jobs.results.result import Interrupted, RunResult
from arena.jobs.results.store import Store
from arena.jobs.results.tally import Tally
from arena.jobs.workers.batches import available_cores, play
from arena.jobs.workers.cluster import connect
from arena.seats.driver import Driver
from arena.seats.isolation.handshake import probe_bots
from arena.seats.isolation.sandbox import warn_once, why_missing

# Turns the figures that every job has into a command's own result, and may add files to the folder.
Finish = Callable[[RunResult], RunResult]


@dataclass(frozen=True)
class RunOptions:
    """Where a job is played and kept. None of this changes its results."""

    workers: int
    scheduler: str | None
    out: Out
    resume: bool
    progress: bool

    @property
    def private_folder(self) -> Path:
        """Where the results will be, which no isolated bot may see."""
        return Path(self.out or "results")


def read_run_options(
    workers: Any, scheduler: str | None, out: Out, resume: bool, progress: bool
) -> RunOptions:
    workers = read_int("workers", workers, 1, MAX_WORKERS, available_cores())
    return RunOptions(workers, scheduler, out, resume, progress)


def prepare_job(job: Job, run_options: RunOptions) -> Job:
    """Find what would stop a job before it has a folder, and compile it once for all workers."""
    if run_options.scheduler is not None:
        connect(run_options.scheduler).close()
    if job.wants_sandbox:
        warn_once(why_missing())
    line_up = interruptibly(
        lambda: probe_bots(
            job.line_up, job.structure, job.limits, run_options.workers, strict=job.stop_on_fault
        )
    )
    interruptibly(
        lambda: Driver(
            job.structure,
            line_up,
            seed=0,
            first=0,
            count=1,
            stop_on_fault=False,
            adjust=job.adjust,
            track=job.track,
            ledger=job.ledger,
        ).compile()
    )
    return replace(job, line_up=line_up)


@contextmanager
def _opened(
    job: Job, tally: Tally, description: dict[str, Any], run_options: RunOptions
) -> Iterator[Any]:
    """The store, if there is to be one, with all that it already holds added to the tally."""
    if run_options.out is False:
        yield None
        return
    folder = run_options.private_folder if run_options.resume else claim_folder(run_options.out)
    with locked(folder):
        store = Store(folder, job.names, description)
        if run_options.resume:
            refuse_changes(folder, description)
            for outcome in store.restore(description["first"]):
                tally.add(outcome)
        try:
            store.write_summary({"status": "running"})
            yield store
        except OSError as error:  # a full disk, say
            if not (folder / "run.json").exists():
                (folder / "entries").rmdir()
                raise
            raise OSError(f"{error}; to go on later, add --resume --out {folder}") from error


def run_job(
    job: Job,
    numbers: range,
    tally: Tally,
    description: dict[str, Any],
    run_options: RunOptions,
    finish: Finish = lambda result: result,
    announce: Callable[[], None] = lambda: None,
) -> RunResult:
    """Play the tournaments that the folder does not have yet, and give the result of all."""
    with _opened(job, tally, description, run_options) as store:
        announce()
        started = time.perf_counter() - Kernel.seconds_loading - (store.clock if store else 0)

        def clock() -> float:
            return time.perf_counter() - Kernel.seconds_loading - started

        def close(status: str) -> RunResult:
            with uninterrupted():
                if store:
                    store.flush()
                    store.write_faults(tally.faults)
                result = finish(tally.result(status, job.seed, clock(), store and store.folder))
                if store:
                    store.write_summary(result.to_dict())
            return result

        try:
            _play_rest(job, numbers, tally, store, run_options, clock)
        except KeyboardInterrupt:
            raise Interrupted(close("interrupted")) from None
        except BotError:
            close("stopped")
            raise
        return close("finished")


def _play_rest(
    job: Job,
    numbers: range,
    tally: Tally,
    store: Store | None,
    run_options: RunOptions,
    clock: Callable[[], float],
) -> None:
    bar = tqdm(
        total=len(numbers),
        initial=tally.tournaments,
        unit=" tournaments",
        disable=not run_options.progress,
        leave=False,
        mininterval=0.1 if sys.stderr.isatty() else 10,
    )
    first = numbers.start + tally.tournaments
    outcomes = play(
        job, first, numbers.stop, run_options.workers, run_options.scheduler, tally.faults
    )
    with bar, closing(outcomes):
        for outcome in outcomes:
            with uninterrupted():
                logged = len(tally.faults.log)
                tally.add(outcome)
                if store:
                    store.add(outcome, clock())
                    if len(tally.faults.log) > logged:
                        store.write_faults(tally.faults)
            warn_once(outcome.no_sandbox)
            bar.update(outcome.count)
