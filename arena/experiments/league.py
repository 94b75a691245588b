"""`arena.league`: a round-robin competition that survives its bots."""

import hashlib
import os
import secrets
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from arena.config.load import Config
from arena.config.seeds import is_guessable
from arena.config.structure import Structure
from arena.errors import InputError
from arena.experiments.reuse import Reuse
from arena.experiments.round_robin import Lottery, Schedule, make_lottery, make_schedule
from arena.experiments.season import MAX_BOTS, Bots, Season, announce_reuse
from arena.experiments.time_estimate import estimate_time
from arena.jobs.arguments import read_count, read_keep
from arena.jobs.interrupts import interruptibly
from arena.jobs.job import Job
from arena.jobs.lifecycle import run_work
from arena.jobs.results.league_result import SECRETS, LeagueResult, publish
from arena.jobs.results.league_tally import LeagueTally
from arena.jobs.results.manifest import Out, describe
from arena.jobs.results.reader import Source
from arena.jobs.runner import FixedRun, prepare_job, read_run_options
from arena.jobs.workers.cluster import Cluster
from arena.seats.isolation.sandbox import require
from arena.seats.lineup.bot_files import relative_path
from arena.seats.lineup.player import LineUp

MAX_ENTRANTS = 1000  # each deal is played once for every entrant
MAX_IN_DEAL = 10**16  # a cash game's chips: in cents, a deal's sum must fit 64 bits
DEFAULT_MIN_DEALS = 20  # a deal is one sample, and in a large field it takes many tournaments
SALT_BYTES = 16


@dataclass(frozen=True)
class LeaguePlan:
    """The size of a league."""

    bots: int
    seats: int
    complete: bool  # every combination of bots plays equally often; or else a balanced design
    deals: int
    tournaments: int
    entries_each: float  # on average
    files: dict[str, list[str]]  # that each isolated bot is given
    cannot_play: list[dict[str, str]] = field(default_factory=list)  # each `name` and `reason`
    # From a trial of a few deals: an estimate of the time, and each bot's faults by kind.
    seconds: float | None = None  # None if the trial was too slow to finish
    workers: int = 1
    faults: dict[str, dict[str, int]] = field(default_factory=dict)
    late_entries: bool = False  # seats are drawn by lot, in place of either design

    def __str__(self) -> str:
        design = "every combination" if self.complete else "a balanced design"
        design = "seats drawn by lot" if self.late_entries else design
        return (
            f"{self.bots} bots in {design}: {self.deals:,} deals in {self.seats} rotations, "
            f"{self.tournaments:,} tournaments, about {self.entries_each:,.0f} entries each"
        )


def _plan(schedule: Schedule, line_up: LineUp) -> LeaguePlan:
    isolated = [player for player in line_up.players if player.is_process]
    return LeaguePlan(
        bots=schedule.bots,
        seats=schedule.seats,
        complete=schedule.complete,
        deals=schedule.sets,
        tournaments=schedule.tournaments,
        entries_each=schedule.tournaments * schedule.seats / schedule.bots,
        files={bot.name: list(map(relative_path, bot.bot_files.paths)) for bot in isolated},
        cannot_play=line_up.cannot_play(),
        late_entries=isinstance(schedule, Lottery),
    )


def _schedule(
    structure: Structure, line_up: LineUp, tournaments: Any, seed: int, late_entries: bool
) -> Schedule:
    if not 2 <= len(line_up.players) <= MAX_BOTS:
        advice = "to enter one twice, give each a ,name="
        if len(line_up.order) == 1 and os.path.isdir(folder := str(line_up.players[0].spec)):
            advice = f"to enter all that the folder holds, write {os.path.join(folder, '*')}"
        raise InputError(
            f"a league needs from 2 to {MAX_BOTS} different bots, not {len(line_up.players):,}; "
            f"{advice}"
        )
    if structure.entrants > MAX_ENTRANTS:
        raise InputError(f"entrants = {structure.entrants}: at most {MAX_ENTRANTS:,} in a league")
    settings = structure.settings
    if settings.is_cash and structure.entrants**2 * settings.stack * settings.hands > MAX_IN_DEAL:
        raise InputError(
            f"stack = {settings.stack}: over all the rotations of a deal, a league may put at most "
            f"{MAX_IN_DEAL:,} chips in play"
        )
    budget = read_count(tournaments, structure)
    if tournaments is None:
        budget = max(budget, DEFAULT_MIN_DEALS * structure.entrants)
    if late_entries:
        return make_lottery([bot.name for bot in line_up.players], structure.entrants, budget, seed)
    return make_schedule(len(line_up.players), structure.entrants, budget, seed)


def plan_league(
    bots: Bots = None,
    config: Config | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    tournaments: int | str | None = None,
    workers: int | str | None = None,
    adjust: bool = False,
    stats: bool = False,
    trusted: bool = False,
    sandbox: bool = True,
    install_requirements: bool = False,
    from_league: Source | None = None,
    top: int | str | None = None,
    reuse: Source | None = None,
    late_entries: bool = False,
    **limits: Any,
) -> LeaguePlan:
    """Return the size and the likely duration of a league, and the bots that would sit out.

    Each bot is built and started, and plays a few deals, under the league's own limits. Nothing is
    stored, and the deals are not the league's. The arguments are those of `league`.
    """
    season = Season(from_league, top, reuse, late_entries)
    structure = interruptibly(lambda: season.structure(config, settings))
    run_options = read_run_options(workers, None, False, False, False, not trusted, sandbox)
    install = season.installs_requirements(install_requirements)
    run_options = replace(run_options, install_requirements=install)
    line_up = season.line_up(bots, structure, partial(run_options.load_bots, forgive=True))
    schedule = _schedule(structure, line_up, season.budget(tournaments), 0, season.late_entries)
    job = Job(structure, line_up, 0, False, 0, schedule, season.limits(limits))
    job = replace(job, adjust=bool(adjust), track=bool(stats))
    job = prepare_job(job, run_options, forgive=True)
    estimate = interruptibly(lambda: estimate_time(job, schedule.tournaments, run_options.workers))
    return replace(
        _plan(schedule, job.line_up),
        seconds=estimate.seconds,
        workers=run_options.workers,
        faults=estimate.faults,
    )


def seed_hash(salt: str, seed: int) -> str:
    """Hash the seed. Published before play, this shows that it was not picked for its results."""
    return hashlib.sha256(f"{salt}:{seed}".encode()).hexdigest()


class LeagueRun(FixedRun):
    """A run that announces its seed's hash first, and publishes standings at the end."""

    tally: LeagueTally
    reuse: Reuse | None = None

    def perform(self) -> None:
        if self.run_options.progress:
            plan = _plan(cast(Schedule, self.job.schedule), self.job.line_up)
            print(f"{plan}\nSeed hash {self.description['seed_hash']}", file=sys.stderr)
        if self.reuse:
            announce_reuse(self.reuse, self.job.names, self.description["planned"])
            self.stored_in = self.reuse.stored
        super().perform()
        if self.reuse and self.store:  # a bot may have had nothing left to play
            silent = set(self.job.names) - set(self.store.prints)
            self.store.add_prints({k: v for k, v in self.reuse.prints().items() if k in silent})

    def write_summary(self, summary: dict[str, Any]) -> None:
        """Complete the folder. The description has the seed and salt, even if they are secret."""
        super().write_summary({key: value for key, value in summary.items() if key not in SECRETS})

    def result(self, status: str) -> LeagueResult:
        figures = vars(super().result(status))
        figures |= {key: self.description[key] for key in ("salt", "seed_hash", "secret_seed")}
        figures["cannot_play"] = self.description["cannot_play"]
        figures["reused"] = self.reuse.count(self.tally.tournaments) if self.reuse else 0
        figures["agents"], figures["head_to_head"] = self.tally.standings(figures["agents"])
        ranked = LeagueResult(**figures)
        if ranked.out:
            publish(ranked, Path(ranked.out))
        return ranked


def league(
    bots: Bots = None,
    config: Config | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    tournaments: int | str | None = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    out: Out = None,
    keep: int | str | None = None,
    adjust: bool = False,
    stats: bool = False,
    trusted: bool = False,
    sandbox: bool = True,
    require_sandbox: bool = False,
    install_requirements: bool = False,
    resume: bool = False,
    from_league: Source | None = None,
    top: int | str | None = None,
    reuse: Source | None = None,
    late_entries: bool = False,
    secret_seed: bool | None = None,
    scheduler: str | Cluster | None = None,
    progress: bool = True,
    **limits: Any,
) -> LeagueResult:
    """Play every bot against the others on duplicate deals, and rank them.

    config: by default "sng6", or that of `from_league` or `reuse`.
    tournaments: the budget. It is rounded down to whole rounds, but up if a bot would not play.
    trusted: let Python and compiled bots run in our own processes, which is faster.
    require_sandbox: raise an InputError, instead of warning, if bots cannot be sandboxed.
    install_requirements: install each submission's requirements, as wheels only, for it alone.
    from_league, top: a finished league, and how many of its best bots play in this one.
    reuse: an earlier league, whose seed is used. Its tournaments between unchanged bots are not
        played again. This is fair only if that seed has stayed secret.
    late_entries: draw the seats by lot, so that a league that reuses this one plays again only the
        tournaments of bots that join, leave or change. Bots then get unequal numbers of deals.
    secret_seed: keep the seed out of all that is printed or published. By default, it is secret if
        it was in the league that is resumed or reused.
    The other arguments are those of `arena.run`. A fault never stops a league, and an entrant that
    cannot be unpacked, built or loaded sits out.
    """
    if require_sandbox:
        require(not trusted, sandbox)
    season = Season(from_league, top, reuse, late_entries)
    structure = interruptibly(lambda: season.structure(config, settings))
    run_options = read_run_options(workers, scheduler, out, resume, progress, not trusted, sandbox)
    install = season.installs_requirements(install_requirements)
    run_options = replace(run_options, install_requirements=install)
    seed, tournaments = run_options.seed(season.seed(seed)), season.budget(tournaments)
    line_up = season.line_up(bots, structure, partial(run_options.load_bots, forgive=True))
    schedule = _schedule(structure, line_up, tournaments, seed, season.late_entries)
    kept = read_keep(keep, structure, schedule.tournaments)
    job = Job(
        structure,
        line_up,
        seed,
        False,
        kept * (out is not False),
        schedule,
        season.limits(limits),
        adjust=bool(adjust),
        track=bool(stats),
        require_sandbox=bool(require_sandbox),
        keep_answers=out is not False and not all(bot.is_compiled for bot in line_up.players),
    )
    job = prepare_job(job, run_options, forgive=True)
    salt = str(run_options.earlier.get("salt") or secrets.token_hex(SALT_BYTES))
    if secret_seed is None:
        earlier = run_options.earlier or (season.reused.summary if season.reused else {})
        secret_seed = earlier.get("secret_seed")
    if secret_seed and is_guessable(seed):
        print("warning: a seed this small can be guessed; leave out --seed", file=sys.stderr)
    description = describe(
        "league",
        job,
        range(schedule.tournaments),
        salt=salt,
        seed_hash=seed_hash(salt, seed),
        secret_seed=bool(secret_seed),
        late_entries=season.late_entries or None,
        acpc_rules=job.line_up.has_acpc,
        budget=None if tournaments is None else read_count(tournaments, structure),
    )
    work = LeagueRun(job, LeagueTally(structure, job.names), description, run_options)
    work.reuse = Reuse(season.reused, job, schedule) if season.reused else None
    return cast(LeagueResult, run_work(work, out, resume))
