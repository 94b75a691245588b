"""Who the learner meets: bots, itself as it last was, and its past checkpoints."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from arena.config.structure import Structure
from arena.jobs.job import Job
from arena.jobs.runner import RunOptions, run_job
from arena.seats.isolation.handshake import probe_bots
from arena.seats.isolation.limits import Limits
from arena.seats.isolation.sandbox import warn_once, why_missing
from arena.seats.lineup.player import LineUp, Player
from arena.seats.lineup.policies.npz import load_policy
from arena.statistics.units import unit_of
from arena.training.result import Evaluation

BEGINNING, INTERVAL, TEST, FINAL_TEST = range(4)  # what a random stream is for
SELF, PAST = "self", "past"
DEFAULT_OPPONENTS = (
    *("tag", "nash") * 3,
    *(SELF, PAST, "pushfold", "rock", "odds", "station", "maniac", "random"),
)


def _is_own(bot: Any) -> bool:
    return isinstance(bot, str) and bot in (SELF, PAST)


def load_rivals(
    bots: Sequence[Any], structure: Structure, run_options: RunOptions, limits: Limits
) -> LineUp:
    """Load the opponents. `self` and `past` come last among the players, as places to fill."""
    others = [bot for bot in bots if not _is_own(bot)]
    line_up = run_options.load_bots(others) if others else LineUp([], [])
    if any(player.is_process and player.bot.sandbox for player in line_up.players):
        warn_once(why_missing())
    line_up = probe_bots(line_up, structure, limits, workers=1, strict=True)
    own = [name for name in (SELF, PAST) if name in filter(_is_own, bots)]
    numbers = iter(line_up.order)
    order = [len(line_up.players) + own.index(b) if _is_own(b) else next(numbers) for b in bots]
    return LineUp([*line_up.players, *(Player(name, None, {}, 0, name) for name in own)], order)


def specs_of(rivals: LineUp) -> list[str]:
    return [rivals.players[i].spec or rivals.players[i].name for i in rivals.order]


def with_checkpoints(
    rivals: LineUp, files: Sequence[Path], rng: np.random.Generator
) -> list[Player]:
    """Fill in `self`, and `past` from the later half of the checkpoints, which teach more."""
    past = int(rng.integers((len(files) - 1) // 2, len(files)))
    chosen = {SELF: files[-1], PAST: files[past]}
    return [
        player if player.bot else Player(player.name, load_policy(chosen[player.name]), {}, 0, None)
        for player in rivals.players
    ]


def evaluate(
    policy: Path,
    rival: Player,
    structure: Structure,
    tournaments: int,
    seed: int,
    workers: int,
    limits: Limits,
) -> Evaluation:
    """Measure a policy in one seat, with the rival in all the others."""
    learner = Player(f"not {rival.name}", load_policy(policy), {}, 0, None)
    line_up = LineUp([learner, rival], [0, *[1] * (structure.entrants - 1)])
    job = Job(structure, line_up, seed, stop_on_fault=True, keep_below=0, limits=limits)
    found = run_job(job, {"first": 0, "planned": tournaments}, RunOptions(workers)).agents[0]
    figures: Any = unit_of(structure.settings.format).score(found)
    return Evaluation(rival.name, tournaments, *figures)
