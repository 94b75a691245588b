"""`arena.league`: a round-robin competition that survives its bots."""

import hashlib
import secrets
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from arena.config.load import Config
from arena.config.structure import Structure, load_structure
from arena.errors import InputError
from arena.experiments.round_robin import RoundRobin, make_schedule
from arena.jobs.arguments import read_count, read_keep
from arena.jobs.interrupts import interruptibly
from arena.jobs.job import Job
from arena.jobs.lifecycle import run_work
from arena.jobs.results.league_result import LeagueResult, publish
from arena.jobs.results.league_tally import LeagueTally
from arena.jobs.results.manifest import Out, describe
from arena.jobs.runner import FixedRun, prepare_job, read_run_options
from arena.jobs.workers.cluster import Cluster
from arena.seats.isolation.limits import read_limits
from arena.seats.isolation.load import load_entrants
from arena.seats.isolation.sandbox import require
from arena.seats.lineup.bot_files import relative_path
from arena.seats.lineup.player import BotLike, LineUp, bots_or_default

MAX_BOTS = 500
MAX_ENTRANTS = 1000  # each deal is played once for every entrant
MAX_IN_DEAL = 10**16  # a cash game's chips: in cents, a deal's sum must fit 64 bits
DEFAULT_MIN_DEALS = 20  # a deal is one sample, and in a large field it takes many tournaments
SALT_BYTES = 16

Bots = BotLike | Iterable[BotLike] | None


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

    def __str__(self) -> str:
        design = "every combination" if self.complete else "a balanced design"
        return (
            f"{self.bots} bots in {design}: {self.deals:,} deals in {self.seats} rotations, "
            f"{self.tournaments:,} tournaments, about {self.entries_each:,.0f} entries each"
        )


def _plan(schedule: RoundRobin, line_up: LineUp) -> LeaguePlan:
    isolated = [player for player in line_up.players if player.is_process]
    return LeaguePlan(
        bots=schedule.bots,
        seats=schedule.seats,
        complete=schedule.complete,
        deals=schedule.sets,
        tournaments=schedule.tournaments,
        entries_each=schedule.tournaments * schedule.seats / schedule.bots,
        files={bot.name: list(map(relative_path, bot.bot_files.paths)) for bot in isolated},
    )


def _given(bots: Bots, structure: Structure) -> Any:
    if bots is None and not structure.settings.agents:
        raise InputError(f"a league needs from 2 to {MAX_BOTS} bots, as in: arena league bots/*.py")
    return bots_or_default(bots, structure, ())


def _schedule(structure: Structure, line_up: LineUp, tournaments: Any, seed: int) -> RoundRobin:
    if not 2 <= len(line_up.players) <= MAX_BOTS:
        raise InputError(
            f"a league needs from 2 to {MAX_BOTS} different bots, not {len(line_up.players):,}; "
            "to enter one twice, give each a ,name="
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
    return make_schedule(len(line_up.players), structure.entrants, budget, seed)


def plan_league(
    bots: Bots = None,
    config: Config = "sng6",
    *,
    settings: Mapping[str, Any] | None = None,
    tournaments: int | str | None = None,
    trusted: bool = False,
) -> LeaguePlan:
    """Return the size of the league that these arguments would play."""
    structure = load_structure(config, settings)
    line_up = load_entrants(_given(bots, structure), not trusted, True, Path("results"))
    return _plan(_schedule(structure, line_up, tournaments, seed=0), line_up)


def seed_hash(salt: str, seed: int) -> str:
    """Hash the seed. Published before play, this shows that it was not picked for its results."""
    return hashlib.sha256(f"{salt}:{seed}".encode()).hexdigest()


class LeagueRun(FixedRun):
    """A run that announces its seed's hash first, and publishes standings at the end."""

    tally: LeagueTally

    def perform(self) -> None:
        if self.run_options.progress:
            plan = _plan(cast(RoundRobin, self.job.schedule), self.job.line_up)
            print(f"{plan}\nSeed hash {self.description['seed_hash']}", file=sys.stderr)
        super().perform()

    def result(self, status: str) -> LeagueResult:
        figures = vars(super().result(status))
        figures |= {key: self.description[key] for key in ("salt", "seed_hash")}
        figures["agents"], figures["head_to_head"] = self.tally.standings(figures["agents"])
        ranked = LeagueResult(**figures)
        if ranked.out:
            publish(ranked, Path(ranked.out))
        return ranked


def league(
    bots: Bots = None,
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
    trusted: bool = False,
    sandbox: bool = True,
    require_sandbox: bool = False,
    resume: bool = False,
    scheduler: str | Cluster | None = None,
    progress: bool = True,
    **limits: Any,
) -> LeagueResult:
    """Play every bot against the others on duplicate deals, and rank them.

    tournaments: the budget. It is rounded down to whole rounds, but up if a bot would not play.
    trusted: let Python and compiled bots run in our own processes, which is faster.
    require_sandbox: raise an InputError, instead of warning, if bots cannot be sandboxed.
    The other arguments are those of `arena.run`. A fault never stops a league.
    """
    if require_sandbox:
        require(not trusted, sandbox)
    structure = interruptibly(lambda: load_structure(config, settings))
    run_options = read_run_options(workers, scheduler, out, resume, progress, not trusted, sandbox)
    seed, line_up = run_options.seed(seed), run_options.load_bots(_given(bots, structure))
    schedule = _schedule(structure, line_up, tournaments, seed)
    kept = read_keep(keep, structure, schedule.tournaments)
    job = Job(
        structure,
        line_up,
        seed,
        False,
        kept * (out is not False),
        schedule,
        read_limits(limits),
        adjust=bool(adjust),
        track=bool(stats),
        require_sandbox=bool(require_sandbox),
    )
    job = prepare_job(job, run_options)
    salt = str(run_options.earlier.get("salt") or secrets.token_hex(SALT_BYTES))
    description = describe(
        "league", job, range(schedule.tournaments), salt=salt, seed_hash=seed_hash(salt, seed)
    )
    work = LeagueRun(job, LeagueTally(structure, job.names), description, run_options)
    return cast(LeagueResult, run_work(work, out, resume))
