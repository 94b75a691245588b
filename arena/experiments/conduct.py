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
from arena.experiments.arguments import MAX_WORKERS, whole
from arena.experiments.cluster import connect
from arena.experiments.folders import claim_folder, locked
from arena.experiments.interrupts import interruptibly, uninterrupted
from arena.experiments.job import Job
from arena.experiments.result import Interrupted, RunResult
from arena.experiments.resume import Out, refuse_changes
from arena.experiments.store import Store
from arena.experiments.tally import Tally
from arena.experiments.workers import available_cores, play
from arena.jit import Kernel
from arena.seats.audition import audition_all
from arena.seats.driver import Driver
from arena.seats.sandbox import warn_once, why_missing

# Turns the figures that every job has into a command's own result, and may add files to the folder.
Finish = Callable[[RunResult], RunResult]


@dataclass(frozen=True)
class Venue:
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


def read_venue(
    workers: Any, scheduler: str | None, out: Out, resume: bool, progress: bool
) -> Venue:
    workers = whole("workers", workers, 1, MAX_WORKERS, available_cores())
    return Venue(workers, scheduler, out, resume, progress)


def make_ready(job: Job, venue: Venue) -> Job:
    """Find what would stop a job before it has a folder, and compile it once for all workers."""
    if venue.scheduler is not None:
        connect(venue.scheduler).close()
    if job.wants_sandbox:
        warn_once(why_missing())
    line_up = interruptibly(
        lambda: audition_all(
            job.line_up, job.structure, job.limits, venue.workers, strict=job.stop_on_fault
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
def _opened(job: Job, tally: Tally, description: dict[str, Any], venue: Venue) -> Iterator[Any]:
    """The store, if there is to be one, with all that it already holds added to the tally."""
    if venue.out is False:
        yield None
        return
    folder = venue.private_folder if venue.resume else claim_folder(venue.out)
    with locked(folder):
        store = Store(folder, job.names, description)
        if venue.resume:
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


def conduct(
    job: Job,
    numbers: range,
    tally: Tally,
    description: dict[str, Any],
    venue: Venue,
    finish: Finish = lambda result: result,
    announce: Callable[[], None] = lambda: None,
) -> RunResult:
    """Play the tournaments that the folder does not have yet, and give the result of all."""
    with _opened(job, tally, description, venue) as store:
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
            _play_rest(job, numbers, tally, store, venue, clock)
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
    venue: Venue,
    clock: Callable[[], float],
) -> None:
    bar = tqdm(
        total=len(numbers),
        initial=tally.tournaments,
        unit=" tournaments",
        disable=not venue.progress,
        leave=False,
        mininterval=0.1 if sys.stderr.isatty() else 10,
    )
    first = numbers.start + tally.tournaments
    outcomes = play(job, first, numbers.stop, venue.workers, venue.scheduler, tally.faults)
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
