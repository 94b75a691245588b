"""Measuring a policy against a table of one bot, and reading a curve of such measurements."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from arena.config.structure import Structure
from arena.jobs.job import Job
from arena.jobs.runner import RunOptions, run_job
from arena.seats.isolation.limits import Limits
from arena.seats.lineup.player import LineUp, Player
from arena.statistics.units import unit_of
from arena.training.opponents import policy_player
from arena.training.result import Checkpoint, Evaluation

BEGINNING, INTERVAL, TEST, FINAL_TEST, PLAY_OFF, ATTACKS = range(6)  # what a random stream is for
MIN_POINTS = 4  # in the later half of a curve, to say how it is going
SMALL_RISE = 0.1  # of the curve's height, or of a typical large edge if that is more
LARGE_EDGES = {"roi": 0.5, "bb_per_100": 100.0}


def random_stream(seed: int, purpose: int, steps: int = 0) -> np.random.Generator:
    """Return the random numbers that a training run uses for one purpose at one checkpoint."""
    return np.random.default_rng([purpose, steps, seed])


@dataclass(frozen=True)
class Evaluator:
    """Plays one bot against a table of another, on deals that depend on the training's seed."""

    structure: Structure
    seed: int
    workers: int
    limits: Limits

    def measure(
        self, player: Player | Path, rival: Player, tournaments: int, purpose: int, steps: int = 0
    ) -> Evaluation:
        """Measure a bot or a policy's file in one seat, with the rival in all the others."""
        if isinstance(player, Path):
            player = policy_player(player, f"not {rival.name}")
        line_up = LineUp([player, rival], [0, *[1] * (self.structure.entrants - 1)])
        seed = int(random_stream(self.seed, purpose, steps).integers(2**63))
        job = Job(self.structure, line_up, seed, True, keep_below=0, limits=self.limits)
        found = run_job(job, {"first": 0, "planned": tournaments}, RunOptions(self.workers))
        figures: Any = unit_of(self.structure.settings.format).score(found.agents[0])
        return Evaluation(rival.name, tournaments, *figures)


def trend_of(curve: list[Checkpoint], unit: str) -> str:
    """Say whether the later half of a learning curve is rising, level, or too noisy to tell.

    It is level only if the 95% interval of a line through it rules out all but a small rise.
    """
    from scipy.stats import linregress, t

    later = curve[len(curve) // 2 :]
    if len(later) < MIN_POINTS:
        return "unclear"
    steps, values = [point.steps for point in later], [p.evaluations[0].value for p in later]
    line, span = linregress(steps, values), steps[-1] - steps[0]
    rise, margin = line.slope * span, t.ppf(0.975, len(later) - 2) * line.stderr * span
    if rise + margin < SMALL_RISE * max(abs(float(np.mean(values))), LARGE_EDGES[unit]):
        return "level"
    return "rising" if rise > margin else "unclear"
