"""`arena.sweep`: the best parameters for a bot, from a grid."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from arena.config.arguments import read_int
from arena.config.load import Config
from arena.config.numerals import exact_number
from arena.config.structure import load_structure
from arena.errors import InputError, brief
from arena.experiments.paired import (
    FIELD,
    Block,
    PairedExperiment,
    largest_difference,
    paired_line_up,
)
from arena.experiments.sweep_plot import plot_sweep
from arena.jobs.arguments import MAX_TOURNAMENTS
from arena.jobs.interrupts import interruptibly
from arena.jobs.job import Job
from arena.jobs.lifecycle import run_work
from arena.jobs.results.arrow import arrow_table
from arena.jobs.results.manifest import Out
from arena.jobs.runner import read_run_options
from arena.jobs.workers.cluster import Cluster
from arena.seats.isolation.limits import read_limits
from arena.seats.lineup.player import BotLike, LineUp, Player, bots_or_default, split_given
from arena.statistics.luck import PRIOR
from arena.statistics.sequential import (
    ALPHA,
    MIN_SAMPLES,
    LuckFit,
    Moments,
    anytime_error,
    plain_error,
)
from arena.statistics.units import ROI, UNITS, Unit

MAX_POINTS = 500
DEFAULT_ENTRIES = 1_800_000  # the budget: 300,000 sit-and-gos
FRESH_SHARE = 0.2  # of the budget, kept for measuring the winner again


@dataclass(frozen=True)
class SweepPoint:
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
    points: list[SweepPoint]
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
        """Return an Arrow table with a row for each point, and a column for each parameter."""
        rows = [asdict(point) for point in self.points]
        return arrow_table({**row.pop("params"), **row} for row in rows)


def read_values(key: str, given: Any) -> list[Any]:
    """Read a parameter's values: a list, or text such as `0.1:0.5:9`, `0.4,0.7` or `AA,KK;22+`."""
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


class SweepJudge:
    """Races a grid's points, and then measures the winner again beside the bot as it was given.

    The points still in the race play every deal. One drops out when the leader is clearly better.
    """

    def __init__(self, keys: list[str], points: int, budget: int, reach: float) -> None:
        self.keys, self.points, self.budget, self.reach = keys, points, budget, reach
        self.playing, self.moments = list(range(points)), Moments(points)
        self.fit = LuckFit(PRIOR)
        self.fresh = Moments(3)  # the winner's result, the given bot's, and what the winner paid
        self.dropped: dict[str, dict[str, Any]] = {}  # by point: its last `_standing`
        self.retest_end = 0  # the total of tournaments, set when the race ends

    @property
    def winner(self) -> int:
        return self.playing[int(self.moments.means.argmax())]

    def next_round(self, played: int) -> tuple[list[int], int]:
        kept = _fresh_budget(self.budget)
        if not self.retest_end:
            if 1 < len(self.playing) <= self.budget - kept - played:
                return self.playing, self.budget - kept
            self.retest_end = min(self.budget, played + kept)
        return [self.winner, self.points], self.retest_end

    def add(self, block: Block) -> None:
        results = block.results
        if block.luck is not None:
            results = self.fit.remove(block.results, block.luck)
            self.fit.learn(block.results.mean(axis=1), block.luck.mean(axis=1))
        if self.retest_end:
            self.fresh.add(np.column_stack([results, block.paid[:, 0]]))
            return
        self.moments.add(results)
        if self.moments.count >= MIN_SAMPLES:
            self._drop_losers()

    def checkpoint(self) -> dict[str, Any]:
        return {
            "playing": self.playing,
            "race": self.moments.to_dict(),
            "dropped": self.dropped,
            "retest": self.fresh.to_dict(),
            "retest_end": self.retest_end,
            "luck_fit": self.fit.to_dict(),
        }

    def restore(self, stored: dict[str, Any]) -> None:
        self.playing, self.dropped = stored["playing"], stored["dropped"]
        self.moments = Moments.from_dict(stored["race"])
        self.fresh, self.retest_end = Moments.from_dict(stored["retest"]), stored["retest_end"]
        self.fit = LuckFit.from_dict(stored["luck_fit"])

    def _drop_losers(self) -> None:
        gaps, deviations = self.moments.gaps_to(int(self.moments.means.argmax()))
        alpha = ALPHA / (self.points - 1)
        beaten = gaps + anytime_error(self.moments.count, deviations, alpha, self.reach) < 0
        for column in np.flatnonzero(beaten):
            self.dropped[str(self.playing[column])] = self._standing(self.playing[column])
        staying = np.flatnonzero(~beaten).tolist()
        self.playing, self.moments = [self.playing[i] for i in staying], self.moments.only(staying)

    def _standing(self, point: int) -> dict[str, Any]:
        """Return how a point stands against each of those now in the race, one of which wins."""
        gaps, deviations = self.moments.gaps_to(self.playing.index(point))
        return {
            "deals": self.moments.count,
            "rivals": self.playing,
            "leads": (0.0 - gaps).tolist(),
            "deviations": deviations.tolist(),
        }

    def _point(self, index: int, player: Player) -> SweepPoint:
        standing = self.dropped.get(str(index)) or self._standing(index)
        column, deals = standing["rivals"].index(self.winner), standing["deals"]
        reach = 0.0 if index == self.winner else self.reach
        gap = _interval(standing["leads"], standing["deviations"], column, deals, reach)
        known = {**player.params, **(player.chart.params if player.chart else {})}
        params = {key: known.get(key, player.stream) for key in self.keys}
        if player.is_process or player.chart:  # its parameters are still text
            params = {key: _as_number(value) for key, value in params.items()}
        return SweepPoint(player.name, params, deals, str(index) in self.dropped, *gap)

    def _fresh_score(self, unit: Unit) -> tuple[float, float, float]:
        """Return the winner's score on the fresh deals, and its interval.

        An ROI is over all that was paid, rebuys included, so it cannot be below -100%.
        """
        fresh, least = self.fresh, -1.0 if unit is ROI else -math.inf
        net, _, paid = fresh.means.tolist()
        weights = np.array([1, 0, -net / paid]) / paid  # the delta method
        deviation = math.sqrt(max(weights @ fresh.covariance @ weights, 0))
        error = float(plain_error(max(fresh.count, 2), deviation, reach=self.reach / paid))
        score = max(net / paid, least)
        return score, max(score - error, least), score + error

    def result(self, line_up: LineUp, facts: dict[str, Any]) -> SweepResult:
        points = [self._point(i, player) for i, player in enumerate(line_up.players[: self.points])]
        fresh, retest, plot = self.fresh, None, None
        if facts["status"] == "finished":
            own = self._fresh_score(UNITS[facts["unit"]])
            gain = _interval(*fresh.gaps_to(1), 0, fresh.count, self.reach)
            retest = Retest(fresh.count, *own, *gain)
        if facts["out"] and facts["status"] != "stopped":
            plot = str(plot_sweep(points, facts["unit"], Path(facts["out"])))
        name, best = line_up.players[self.points].name, points[self.winner].params
        return SweepResult(name, best, retest, points, plot, **facts)


def _as_number(value: Any) -> Any:
    """Return the number that some text spells, or else the value as it is."""
    if not isinstance(value, str) or not re.fullmatch(r"-?\d{1,18}(\.\d+)?", value):
        return value
    return float(value) if "." in value else int(value)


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
    isolate: bool = False,
    sandbox: bool = True,
    resume: bool = False,
    scheduler: str | Cluster | None = None,
    progress: bool = True,
    **limits: Any,
) -> SweepResult:
    """Try every combination in `grid`, such as `{"open": "0.1:0.5:9", "cbet": [0.4, 0.7]}`, on
    common deals. Clear losers stop early, and the winner is measured again on fresh deals.

    adjust: by default, unless all the bots are compiled: more tournaments are then cheaper.
    The other arguments are those of `arena.compare`.
    """
    points = grid_points(grid)
    structure = interruptibly(lambda: load_structure(config, settings))
    run_options = read_run_options(workers, scheduler, out, resume, progress, isolate, sandbox)
    least = math.ceil(MIN_SAMPLES * (len(points) + 2) / (1 - FRESH_SHARE))
    usual = max(DEFAULT_ENTRIES // structure.entrants, least)
    budget = read_int("tournaments", tournaments, 1, MAX_TOURNAMENTS, usual)
    if budget < least:
        raise InputError(f"tournaments = {budget}: too few for this grid; give {least} or more")
    source, fixed = split_given(bot)
    fixed.pop("name", None)
    bots: list[BotLike] = [{"bot": source, **fixed, **point} for point in points]
    line_up = paired_line_up([*bots, bot], bots_or_default(field, structure, FIELD), run_options)
    if adjust is None:
        adjust = not all(player.is_compiled for player in line_up.players)
    seed, bot_limits = run_options.seed(seed), read_limits(limits)
    job = Job(structure, line_up, seed, True, 0, None, bot_limits, bool(adjust))
    judge = SweepJudge(list(grid), len(points), budget, largest_difference(structure))
    experiment = PairedExperiment("sweep", job, judge, budget, run_options, compared=len(bots) + 1)
    return run_work(experiment, out, resume)
