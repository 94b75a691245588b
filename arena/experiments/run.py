"""`arena.run`: play many tournaments between some bots."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from arena.config.arguments import read_argument, read_int
from arena.config.load import Config
from arena.config.structure import load_structure
from arena.config.values import read_choice
from arena.errors import BotError
from arena.jobs.arguments import MAX_TOURNAMENTS, read_count, read_keep
from arena.jobs.command import command_line, config_words, limit_words, option_words
from arena.jobs.interrupts import interruptibly
from arena.jobs.job import Job
from arena.jobs.results.manifest import Out, describe
from arena.jobs.results.result import RunResult
from arena.jobs.runner import RunOptions, prepare_job, read_run_options, run_job
from arena.jobs.workers.cluster import Cluster
from arena.seats.isolation.limits import read_limits
from arena.seats.lineup.player import DEFAULT_LINE_UP, BotLike, bots_or_default


def run(
    bots: BotLike | Iterable[BotLike] | None = None,
    config: Config = "sng6",
    *,
    settings: Mapping[str, Any] | None = None,
    tournaments: int | str | None = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    out: Out = None,
    keep: int | str | None = None,
    adjust: bool = False,
    stats: bool = False,
    on_fault: str = "stop",
    first: int | str | None = 0,
    isolate: bool = False,
    sandbox: bool = True,
    resume: bool = False,
    scheduler: str | Cluster | None = None,
    progress: bool = True,
    **limits: Any,
) -> RunResult:
    """Play tournaments, and report how each bot did.

    bots: specs, Agent classes or instances, or compiled bots. They repeat to fill the field.
    config: a preset's name, a TOML file or a mapping. `settings` changes some of its keys.
    tournaments: 10,000 at one table, and fewer by default for a large field.
    seed: drawn if not given. It decides the results, whatever the number of `workers`.
    out: the result folder; by default a new one under `results`. False writes nothing.
    keep: how many tournaments' hands to write, or "all". By default 100 at one table.
    adjust: also give each ROI without the luck of the cards, for a narrower interval.
    stats: also keep tracker statistics, by position and stack depth.
    on_fault: "stop" raises BotError; "continue" checks or folds for the bot, and counts it.
    first: the first tournament's number, to play again one from the middle of a run.
    isolate: give every user's bot a process of its own, in a `sandbox` where there is one.
    resume: go on with the run in `out`, which must have been started with the same arguments.
    scheduler: the address of a Dask cluster to play on.
    limits: for bots in their own processes: `move_time`, `time_bank`, `startup_time` (seconds),
        `memory` (MB), `output` (kB a move) and `max_faults`.
    """
    structure = interruptibly(lambda: load_structure(config, settings))
    count = read_count(tournaments, structure)
    first = read_int("first", first, 0, MAX_TOURNAMENTS, 0)
    kept = read_keep(keep, structure, count)
    run_options = read_run_options(workers, scheduler, out, resume, progress, isolate, sandbox)
    given = bots_or_default(bots, structure, DEFAULT_LINE_UP)
    job = Job(
        structure,
        run_options.load_bots(given),
        seed=run_options.seed(seed),
        stop_on_fault=read_argument("on_fault", on_fault, read_choice, ("stop", "continue"))
        == "stop",
        keep_below=0 if out is False else first + kept,
        limits=read_limits(limits),
        adjust=bool(adjust),
        track=bool(stats),
    )
    job = prepare_job(job, run_options)
    try:
        return run_job(job, describe("run", job, range(first, first + count)), run_options)
    except BotError as error:
        if error.tournament is not None:
            line = _command(job, config, settings, run_options, error.tournament)
            error.args = (f"{error}\nTo see it again: {line}",)
        raise


def _command(
    job: Job, config: Config, changes: Mapping[str, Any] | None, options: RunOptions, number: int
) -> str:
    """Say how to play one tournament of a run again."""
    specs = [job.line_up.players[i].spec for i in job.line_up.order]
    if None in specs or not isinstance(config, str | os.PathLike):
        return f"call arena.run as before, with seed={job.seed}, first={number}, tournaments=1"
    words = [*map(str, specs), *config_words(config, changes)]
    words += option_words(seed=job.seed, first=number, tournaments=1, isolate=options.isolate)
    return command_line("run", words + limit_words(job.limits), no_sandbox=not options.sandbox)
