"""`arena.run`: play many tournaments between some bots."""

import os
import platform
import secrets
import shlex
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import closing
from importlib.metadata import version
from typing import Any, Literal

from tqdm import tqdm

import arena
from arena.config.load import Config
from arena.config.structure import Structure, load_structure
from arena.config.values import read_choice, read_whole
from arena.errors import BotError, InputError, brief
from arena.experiments.interrupts import interruptibly, uninterrupted
from arena.experiments.job import Job
from arena.experiments.result import Interrupted, RunResult
from arena.experiments.store import Store, claim_folder
from arena.experiments.tally import Tally
from arena.experiments.workers import available_cores, play
from arena.history.phh import toml
from arena.jit import Kernel
from arena.seats.driver import Driver
from arena.seats.player import DEFAULT_LINE_UP, BotLike, LineUp, load_line_up

MAX_TOURNAMENTS = 10**12
MAX_WORKERS = 1024
MAX_SEED = 2**128 - 1


def run(
    bots: BotLike | Iterable[BotLike] | None = None,
    config: Config = "sng6",
    *,
    settings: Mapping[str, Any] | None = None,
    tournaments: int | str | None = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    out: str | os.PathLike[str] | Literal[False] | None = None,
    keep: int | str | None = None,
    on_fault: str = "stop",
    first: int | str = 0,
    progress: bool = True,
) -> RunResult:
    """Play tournaments, and report how each bot did.

    bots: specs, Agent classes or instances, or compiled bots. They repeat to fill the field.
    config: a preset's name, a TOML file or a mapping. `settings` changes some of its keys.
    tournaments: 10,000 at one table, and fewer by default for a large field.
    seed: drawn if not given. It decides the results, whatever the number of `workers`.
    out: the result folder; by default a new one under `results`. False writes nothing.
    keep: how many tournaments' hands to write, or "all". By default 100 at one table.
    on_fault: "stop" raises BotError; "continue" checks or folds for the bot, and counts it.
    first: the first tournament's number, to play again one from the middle of a run.
    """
    structure = interruptibly(lambda: load_structure(config, settings))
    line_up = load_line_up(bots or structure.settings.agents or DEFAULT_LINE_UP)
    count = whole("tournaments", tournaments, 1, MAX_TOURNAMENTS, _usual_count(structure))
    first = whole("first", first, 0, MAX_TOURNAMENTS, 0)
    workers = whole("workers", workers, 1, MAX_WORKERS, available_cores())
    kept = (
        count if keep == "all" else whole("keep", keep, 0, MAX_TOURNAMENTS, _usual_keep(structure))
    )
    job = Job(
        structure,
        line_up,
        seed=read_seed(seed),
        stop_on_fault=_read_on_fault(on_fault) == "stop",
        keep_below=0 if out is False else first + kept,
    )
    interruptibly(lambda: _compile(job))
    names, store = [player.name for player in line_up.players], None
    if out is not False:
        store = Store(claim_folder(out), names, _describe(job, first, count))
    try:
        return _play(job, range(first, first + count), workers, store, progress)
    except BotError as error:
        if error.tournament is not None:
            line = _command(line_up, config, settings or {}, job.seed, error.tournament)
            error.args = (f"{error}\nTo see it again: {line}",)
        raise


def whole(key: str, value: Any, least: int, most: int, default: int) -> int:
    try:
        return default if value is None else read_whole(value, least, most)
    except ValueError as error:
        raise InputError(f"{key} = {brief(value)}: {error}") from None


def read_seed(seed: Any) -> int:
    text = str(secrets.randbits(128) if seed is None else seed)
    if not (text.isascii() and text.isdigit() and len(text) < 50 and int(text) <= MAX_SEED):
        raise InputError(f"seed = {brief(seed)}: must be a whole number from 0 to 2**128 - 1")
    return int(text)


def _read_on_fault(value: str) -> str:
    try:
        return read_choice(value, ("stop", "continue"))
    except ValueError as error:
        raise InputError(f"on_fault = {brief(value)}: {error}") from None


def _usual_count(structure: Structure) -> int:
    return 10_000 if structure.tables == 1 else max(20, 100_000 // structure.entrants)


def _usual_keep(structure: Structure) -> int:
    """About as many hands as a hundred sit-and-gos have."""
    settings = structure.settings
    if settings.is_cash:
        return max(1, min(100, 10_000 // (settings.hands * structure.tables)))
    return max(1, min(100, 1000 // structure.entrants))


def _compile(job: Job) -> None:
    """Compile the loop and the bots now, once, rather than in every worker."""
    Driver(job.structure, job.line_up, seed=0, first=0, count=1, stop_on_fault=False).compile()


def _describe(job: Job, first: int, count: int) -> dict[str, Any]:
    players = job.line_up.players
    return {
        "command": "run",
        "settings": job.structure.settings.model_dump(mode="json", exclude_none=True),
        "line_up": [{"name": players[i].name, "spec": players[i].spec} for i in job.line_up.order],
        "seed": str(job.seed),
        "first": first,
        "planned": count,
        "on_fault": "stop" if job.stop_on_fault else "continue",
        "versions": {
            "poker-arena": arena.__version__,
            "python": platform.python_version(),
            **{name: version(name) for name in ("numba", "numpy")},
        },
    }


def _play(job: Job, numbers: range, workers: int, store: Store | None, progress: bool) -> RunResult:
    tally = Tally(job.structure, [player.name for player in job.line_up.players])
    started = time.perf_counter() - Kernel.seconds_loading
    bar = tqdm(
        total=len(numbers),
        unit=" tournaments",
        disable=not progress,
        leave=False,
        mininterval=0.1 if sys.stderr.isatty() else 10,
    )

    def close(status: str) -> RunResult:
        with uninterrupted():
            if store:
                store.flush()
            result = RunResult(
                status=status,
                tournaments=tally.tournaments,
                hands=tally.hands,
                decisions=tally.decisions,
                play_seconds=time.perf_counter() - Kernel.seconds_loading - started,
                prize_pool=tally.prize_pool,
                seed=job.seed,
                reproducible=True,
                fingerprint=tally.fingerprint,
                out=str(store.folder) if store else None,
                agents=tally.agents(),
                settings=job.structure.settings.model_dump(mode="json", exclude_none=True),
            )
            if store:
                store.write_summary(result.to_dict())
        return result

    try:
        with bar, closing(play(job, numbers.start, numbers.stop, workers)) as outcomes:
            for outcome in outcomes:
                with uninterrupted():
                    tally.add(outcome)
                    if store:
                        store.add(outcome)
                bar.update(outcome.count)
    except KeyboardInterrupt:
        raise Interrupted(close("interrupted")) from None
    except BotError:
        close("stopped")
        raise
    return close("finished")


def _command(
    line_up: LineUp, config: Config, changes: Mapping[str, Any], seed: int, tournament: int
) -> str:
    """How to play one tournament of a run again."""
    specs = [line_up.players[i].spec for i in line_up.order]
    if None in specs or not isinstance(config, str | os.PathLike):
        return f"call arena.run as before, with seed={seed}, first={tournament}, tournaments=1"
    words = ["arena", "run", *map(str, specs), "--config", os.fspath(config)]
    for key, value in changes.items():
        words += ["--set", f"{key}={toml(value)}"]
    return shlex.join(
        [*words, "--seed", str(seed), "--first", str(tournament), "--tournaments", "1"]
    )
