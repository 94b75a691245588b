"""Playing a job's tournaments: checking it first, then tallying and storing each batch."""

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from arena.config.arguments import read_int
from arena.config.seeds import read_seed
from arena.errors import InputError
from arena.jit.decorator import Kernel, compiling_meanwhile, prepare
from arena.jobs.arguments import MAX_WORKERS
from arena.jobs.interrupts import interruptibly, uninterrupted
from arena.jobs.job import Job, Outcome
from arena.jobs.lifecycle import ResultT, Work, progress_bar, run_work
from arena.jobs.results.manifest import Out, read_earlier, refuse_changes
from arena.jobs.results.result import RunResult
from arena.jobs.results.store import Store
from arena.jobs.results.tally import Tally
from arena.jobs.workers.batches import available_cores, play
from arena.jobs.workers.cluster import Cluster, connect
from arena.seats.driver import Driver
from arena.seats.isolation.handshake import probe_bots
from arena.seats.isolation.load import load_entrants
from arena.seats.isolation.sandbox import warn_once, why_missing
from arena.seats.lineup.player import BotLike, LineUp
from arena.seats.replaying import Stored
from arena.tournament.loop import advance, step_tournament


@dataclass(frozen=True)
class RunOptions:
    """Where a job and its bots are run, and where its results are kept."""

    workers: int
    scheduler: str | None = None
    out: Out = False
    resume: bool = False
    progress: bool = False
    isolate: bool = False
    sandbox: bool = True
    install_requirements: bool = False

    @property
    def private_folder(self) -> Path:
        """Where the results will be, which no isolated bot may see."""
        return Path(self.out or "results")

    @cached_property
    def earlier(self) -> dict[str, Any]:
        """The `run.json` of the job to resume, or nothing for a new job."""
        return read_earlier(Path(self.out or "")) if self.resume else {}

    def seed(self, given: Any) -> int:
        """Return the given seed, or else that of the job to resume, or else a new one."""
        return read_seed(self.earlier.get("seed") if given is None else given)

    def load_bots(self, bots: BotLike | Iterable[BotLike], forgive: bool = False) -> LineUp:
        """Load bots, isolated if that was asked for. With `forgive`, a broken one sits out."""
        if self.install_requirements and self.scheduler is not None:
            raise InputError(
                "--install-requirements installs on this machine alone; on a cluster, install "
                "the entrants' packages on every worker instead"
            )
        options = {"forgive": forgive, "install_requirements": self.install_requirements}
        return load_entrants(bots, self.isolate, self.sandbox, self.private_folder, **options)


def read_run_options(
    workers: Any,
    scheduler: str | Cluster | None,
    out: Out,
    resume: bool,
    progress: bool,
    isolate: bool = False,
    sandbox: bool = True,
) -> RunOptions:
    """Check the arguments that every job takes."""
    workers = read_int("workers", workers, 1, MAX_WORKERS, available_cores())
    if resume and (out is None or out is False):
        raise InputError("resume needs the folder of the run to go on with: add --out DIR")
    if scheduler is not None and not isinstance(scheduler, str):
        scheduler = scheduler.scheduler_address
    return RunOptions(workers, scheduler, out, resume, progress, bool(isolate), bool(sandbox))


def prepare_job(job: Job, run_options: RunOptions, forgive: bool = False) -> Job:
    """Find what would stop a job before it has a folder, and compile it once for all workers.

    With `forgive`, a file or folder that cannot play sits out, as in a league.
    """
    if run_options.scheduler is not None:
        connect(run_options.scheduler).close()
    if job.wants_sandbox:
        warn_once(why_missing())
    line_up = interruptibly(
        lambda: probe_bots(
            job.line_up, job.structure, job.limits, run_options.workers, job.stop_on_fault, forgive
        )
    )
    job = replace(job, line_up=line_up)
    interruptibly(lambda: _compile(job, run_options.workers))
    return job


def _compile(job: Job, workers: int) -> None:
    """Compile the bots and the loop. With several workers, the two are compiled side by side."""
    at_once = workers > 1 and any(player.is_compiled for player in job.line_up.players)
    with compiling_meanwhile(step_tournament) if at_once else nullcontext():
        driver = Driver(
            job.structure,
            job.line_up,
            seed=0,
            first=0,
            count=1,
            stop_on_fault=False,
            adjust=job.adjust,
            track=job.track,
            compared=job.compared,
        )
        prepare(advance)
    driver.compile()


class TournamentWork(Work[ResultT]):
    """Work that plays tournaments. It keeps their tally, and stores them if there is a folder."""

    def __init__(
        self, job: Job, tally: Tally, description: dict[str, Any], run_options: RunOptions
    ) -> None:
        self.job, self.tally = job, tally
        self.description, self.run_options = description, run_options
        self.store: Store | None = None
        self.stored_in: Callable[[range], Stored] | None = None  # as `batches.play` takes it
        self.started = time.perf_counter() - Kernel.seconds_loading

    def open(self, folder: Path | None, resume: bool) -> None:
        if folder:
            self.store = Store(folder, self.job.names, self.description)
            if resume:
                refuse_changes(folder, self.description)
                self.restore(self.store)
            self.store.write_summary({"status": "running"})

    def restore(self, store: Store) -> None:
        """Take in the tournaments that the folder already holds."""
        for outcome in store.restore(self.description["first"]):
            self.tally.add(outcome)
        self.started = time.perf_counter() - Kernel.seconds_loading - store.clock

    def seconds(self) -> float:
        """Return the time spent playing, including that before a resume but not compiling."""
        return time.perf_counter() - Kernel.seconds_loading - self.started

    def outcomes(
        self, job: Job, numbers: range, block_end: Callable[[int], int] | None = None
    ) -> Generator[Outcome, None, None]:
        """Play these tournaments on the workers, and yield their batches in order."""
        where = self.run_options.workers, self.run_options.scheduler
        faults = self.tally.faults
        return play(job, numbers.start, numbers.stop, *where, faults, block_end, self.stored_in)

    def record(self, outcome: Outcome) -> None:
        """Add the next tournaments to the tally and the folder."""
        logged = len(self.tally.faults.log)
        self.tally.add(outcome)
        if self.store:
            self.store.add(outcome, self.seconds())
            if len(self.tally.faults.log) > logged:
                self.store.write_faults(self.tally.faults)
        warn_once(outcome.no_sandbox)

    def write_summary(self, summary: dict[str, Any]) -> None:
        """Complete the folder. The summary comes last, for it says what the other files hold."""
        if self.store:
            self.store.flush()
            self.store.write_faults(self.tally.faults)
            self.store.write_summary(summary)

    def kept(self) -> str:
        return f"{self.tally.tournaments:,} tournaments"


class FixedRun(TournamentWork[RunResult]):
    """Plays a number of tournaments that is known beforehand."""

    def perform(self) -> None:
        first, planned = self.description["first"], self.description["planned"]
        done = self.tally.tournaments
        bar = progress_bar(self.run_options.progress, total=planned, initial=done)
        with bar, closing(self.outcomes(self.job, range(first + done, first + planned))) as batches:
            for outcome in batches:
                with uninterrupted():
                    self.record(outcome)
                bar.update(outcome.count)

    def result(self, status: str) -> RunResult:
        """Return the figures so far."""
        folder = self.store.folder if self.store else None
        return self.tally.result(status, self.job.seed, self.seconds(), folder)

    def save(self, status: str) -> RunResult:
        result = self.result(status)
        self.write_summary(result.to_dict())
        return result


def run_job(job: Job, description: dict[str, Any], run_options: RunOptions) -> RunResult:
    """Play the described tournaments that the folder does not have yet, and report on them all."""
    work = FixedRun(job, Tally(job.structure, job.names), description, run_options)
    return run_work(work, run_options.out, run_options.resume)
