"""`arena.sweep`: the best parameters for a bot, from a grid."""

import itertools
import math
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from arena.config.load import Config
from arena.config.numerals import exact_number
from arena.config.seeds import read_seed
from arena.config.structure import load_structure
from arena.errors import InputError, brief
from arena.experiments.paired import FIELD, Block, PairedExperiment, paired_line_up
from arena.experiments.sweep_plot import plot_sweep
from arena.jobs.arguments import MAX_TOURNAMENTS, read_int
from arena.jobs.interrupts import interruptibly
from arena.jobs.job import Job
from arena.jobs.results.arrow import arrow_table
from arena.jobs.results.manifest import Out
from arena.jobs.results.result import Interrupted
from arena.jobs.runner import read_run_options
from arena.seats.lineup.player import BotLike, split_given
from arena.statistics.luck import PRIOR
from arena.statistics.sequential import (
    ALPHA,
    MIN_SAMPLES,
    LuckFit,
    Moments,
    anytime_error,
    plain_error,
)

MAX_POINTS = 500
DEFAULT_ENTRIES = 1_800_000  # the budget: 300,000 sit-and-gos
FRESH_SHARE = 0.2  # of the budget, kept for measuring the winner again


@dataclass(frozen=True)
class Point:
    name: str
    params: dict[str, Any]
    deals: int
    dropped: bool  # as clearly worse than another
    # Its result less the winner's, on the deals that both played, with a plain 95% interval. The
    # winner was picked for doing well on those, so this flatters it.
    gap: float
    low: float
    high: float


@dataclass(frozen=True)
class Retest:
    """The winner on fresh deals, with 95% intervals."""

    deals: int
    result: float
    low: float
    high: float
    gain: float  # over the bot as it was given
    gain_low: float
    gain_high: float


@dataclass(frozen=True)
class SweepResult:
    bot: str
    best: dict[str, Any]
    retest: Retest | None  # None if it was interrupted
    points: list[Point]
    plot: str | None
    status: str
    unit: str  # roi, or in a cash game bb/100
    tournaments: int
    seed: int
    reproducible: bool
    fingerprint: str
    out: str | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"seed": str(self.seed)}

    def to_arrow(self) -> Any:
        """A row for each point of the grid, with a column for each parameter."""
        rows = [asdict(point) for point in self.points]
        return arrow_table({**row.pop("params"), **row} for row in rows)


def read_values(key: str, given: Any) -> list[Any]:
    """A list; or text: `0.1:0.5:9` for nine steps, `0.4,0.7`, or `AA,KK;22+` with commas in."""
    if not isinstance(given, str):
        values = (
            list(itertools.islice(given, MAX_POINTS + 1))
            if isinstance(given, Iterable)
            else [given]
        )
        return [value.item() if isinstance(value, np.generic) else value for value in values]
    if ":" not in given:
        return [item.strip() for item in given.split(";" if ";" in given else ",") if item.strip()]
    first, last, count = (*map(exact_number, given.split(":")), None)[:3]
    if (
        given.count(":") != 2
        or first is None
        or last is None
        or count not in range(2, MAX_POINTS + 1)
    ):
        raise InputError(
            f"{key} = {brief(given)}: must be FIRST:LAST:COUNT, with 2 to {MAX_POINTS} steps"
        )
    assert count is not None
    steps = [first + (last - first) * i / (count - 1) for i in range(int(count))]
    return [int(step) if step.denominator == 1 else float(f"{float(step):.6g}") for step in steps]


def grid_points(grid: Mapping[str, Any]) -> list[dict[str, Any]]:
    axes = {key: list(dict.fromkeys(read_values(key, given))) for key, given in grid.items()}
    for key, values in axes.items():
        if not values or key == "name":
            raise InputError(f"{key} = {brief(grid[key])}: needs a parameter and values to try")
    size = math.prod(map(len, axes.values()))
    if not 2 <= size <= MAX_POINTS:
        raise InputError(
            f"the grid has {size * bool(axes):,} points; give from 2 to {MAX_POINTS}, "
            "as in open=0.1:0.5:9 cbet=0.4,0.7"
        )
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


class Race:
    """Those still in play every deal. One drops out when the leader is clearly better."""

    def __init__(self, experiment: PairedExperiment, points: int) -> None:
        self.experiment, self.fit, self.alpha = experiment, LuckFit(PRIOR), ALPHA / (points - 1)
        self.playing, self.moments = list(range(points)), Moments(points)
        self.dropped: dict[int, tuple[list[int], Moments]] = {}  # with the race as it then stood

    def without_luck(self, block: Block) -> Any:
        if block.luck is None:
            return block.results
        results = self.fit.remove(block.results, block.luck)
        self.fit.learn(block.results.mean(axis=1), block.luck.mean(axis=1))
        return results

    def run(self, budget: int) -> None:
        while len(self.playing) > 1 and (
            deals := (budget - self.experiment.tally.tournaments) // len(self.playing)
        ):
            with closing(self.experiment.blocks(self.playing, deals)) as blocks:
                for block in blocks:
                    self.moments.add(self.without_luck(block))
                    if self._drop_losers():
                        break

    def _drop_losers(self) -> bool:
        if self.moments.count < MIN_SAMPLES:
            return False
        gaps, deviations = self.moments.gaps_to(int(self.moments.means.argmax()))
        beaten = (
            gaps + anytime_error(self.moments.count, deviations, self.alpha, self.experiment.reach)
            < 0
        )
        for column in np.flatnonzero(beaten):
            self.dropped[self.playing[column]] = (self.playing, self.moments)
        staying = np.flatnonzero(~beaten).tolist()
        self.playing, self.moments = [self.playing[i] for i in staying], self.moments.only(staying)
        return bool(beaten.any())

    @property
    def winner(self) -> int:
        return self.playing[int(self.moments.means.argmax())]

    def point(self, index: int, keys: Iterable[str]) -> Point:
        player = self.experiment.job.line_up.players[index]
        playing, moments = self.dropped.get(index, (self.playing, self.moments))
        gaps, deviations = moments.gaps_to(playing.index(self.winner))
        reach = 0.0 if index == self.winner else self.experiment.reach
        gap, low, high = _interval(gaps, deviations, playing.index(index), moments.count, reach)
        params = {key: player.params.get(key, player.stream) for key in keys}
        return Point(player.name, params, moments.count, index in self.dropped, gap, low, high)

    def retest(self, given: int) -> Retest:
        moments, experiment = Moments(2), self.experiment
        deals = (
            min(experiment.budget - experiment.tally.tournaments, _fresh_budget(experiment.budget))
            // 2
        )
        for block in experiment.blocks([self.winner, given], deals):
            moments.add(self.without_luck(block))
        result = _interval(moments.means, moments.deviations, 0, deals, experiment.reach)
        return Retest(deals, *result, *_interval(*moments.gaps_to(1), 0, deals, experiment.reach))


def _interval(
    means: Any, deviations: Any, column: int, count: int, reach: float
) -> tuple[float, float, float]:
    mean = float(means[column])
    error = float(plain_error(max(count, 2), deviations[column], reach=reach))
    return mean, mean - error, mean + error


def _fresh_budget(budget: int) -> int:
    return max(int(budget * FRESH_SHARE), 2 * MIN_SAMPLES)


def sweep(
    bot: BotLike,
    grid: Mapping[str, Any],
    *,
    field: BotLike | Iterable[BotLike] | None = None,
    config: Config = "sng6",
    settings: Mapping[str, Any] | None = None,
    tournaments: int | str | None = None,
    adjust: bool | None = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    out: Out = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> SweepResult:
    """Try every combination in `grid`, such as `{"open": "0.1:0.5:9", "cbet": [0.4, 0.7]}`, on
    common deals. Clear losers stop early, and the winner is measured again on fresh deals.

    adjust: by default, unless all the bots are compiled: more tournaments are then cheaper.
    The other arguments are those of `arena.compare`.
    """
    points = grid_points(grid)
    structure = interruptibly(lambda: load_structure(config, settings))
    run_options = read_run_options(workers, scheduler, out, False, progress)
    least = math.ceil(MIN_SAMPLES * (len(points) + 2) / (1 - FRESH_SHARE))
    usual = max(DEFAULT_ENTRIES // structure.entrants, least)
    budget = read_int("tournaments", tournaments, 1, MAX_TOURNAMENTS, usual)
    if budget < least:
        raise InputError(f"tournaments = {budget}: too few for this grid; give {least} or more")
    source, fixed = split_given(bot)
    fixed.pop("name", None)
    bots: list[BotLike] = [{"bot": source, **fixed, **point} for point in points]
    line_up = paired_line_up([*bots, bot], field or structure.settings.agents or FIELD, run_options)
    if adjust is None:
        adjust = not all(player.is_compiled for player in line_up.players)
    job = Job(structure, line_up, read_seed(seed), True, 0, adjust=adjust)
    experiment, retest, plot = PairedExperiment(job, len(bots) + 1, budget, run_options), None, None
    race = Race(experiment, len(points))
    with experiment.running("sweep"):
        race.run(budget - _fresh_budget(budget))
        retest = race.retest(len(points))
    ranked = [race.point(index, grid) for index in range(len(points))]
    if experiment.store:
        plot = str(plot_sweep(ranked, experiment.unit, Path(experiment.store.folder)))
    name, best = job.names[len(points)], ranked[race.winner].params
    result = SweepResult(name, best, retest, ranked, plot, **experiment.facts())
    experiment.save(result.to_dict())
    if result.status == "interrupted":
        raise Interrupted(result)
    return result
