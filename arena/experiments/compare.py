"""`arena.compare`: is one bot better than another?"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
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
from arena.jobs.arguments import MAX_TOURNAMENTS
from arena.jobs.interrupts import interruptibly
from arena.jobs.job import Job
from arena.jobs.lifecycle import run_work
from arena.jobs.results.arrow import arrow_table
from arena.jobs.results.manifest import Out
from arena.jobs.runner import read_run_options
from arena.jobs.workers.cluster import Cluster
from arena.seats.isolation.limits import read_limits
from arena.seats.lineup.kinds import is_policy
from arena.seats.lineup.player import BotLike, LineUp, bots_or_default
from arena.statistics.divergence import BUCKETS
from arena.statistics.luck import PRIOR
from arena.statistics.sequential import (
    ALPHA,
    MIN_SAMPLES,
    LuckFit,
    Moments,
    anytime_error,
    error_with_last_look,
    verdict,
)
from arena.statistics.units import unit_of

MAX_CHALLENGERS = 100
DEFAULT_ENTRIES = 6_000_000  # the budget: a million sit-and-gos


@dataclass(frozen=True)
class ComparisonPart:
    """The part of a difference from the deals on which two bots first diverged in one kind of spot.

    The parts with the same `by` add up to the whole difference. The interval is a plain 95% one.
    """

    by: str  # stage, depth or position
    bucket: str
    difference: float
    low: float
    high: float


@dataclass(frozen=True)
class Comparison:
    a: str
    b: str
    difference: float  # A less B
    low: float | None  # None if it was interrupted before the first look
    high: float | None
    verdict: str  # a, b, equal or undecided
    identical: bool  # they played every deal the same
    deals: int
    variance_cut: float | None  # beside two independent runs of as many tournaments
    parts: list[ComparisonPart]


@dataclass(frozen=True)
class CompareResult:
    """What `compare` found. The first four fields are those of the first comparison."""

    difference: float
    low: float | None
    high: float | None
    verdict: str
    comparisons: list[Comparison]
    margin: float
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
        """Return an Arrow table with a row for each challenger."""
        return arrow_table(self.comparisons).drop_columns("parts")

    def parts_table(self) -> Any:
        """Return an Arrow table of where the differences arise."""
        return arrow_table({"b": c.b, **asdict(p)} for c in self.comparisons for p in c.parts)


class Pair:
    """The evidence on the first bot against one challenger."""

    def __init__(self, alpha: float, reach: float, last: int | None) -> None:
        """Start with no evidence. `last` is the number of deals that the user planned, if any."""
        self.alpha, self.reach, self.last = alpha, reach, last
        self.moments = Moments(3)  # the difference with luck removed, and the two raw results
        self.parts = {key: Moments(len(buckets)) for key, buckets in BUCKETS.items()}
        self.fit = LuckFit(PRIOR)
        self.identical = True

    def add(self, block: Block, column: int) -> None:
        ours, theirs = block.results[:, 0], block.results[:, column]
        differences = raw = ours - theirs
        if block.luck is not None:
            luck = block.luck[:, 0] - block.luck[:, column]
            differences = self.fit.remove(raw, luck)
            self.fit.learn(raw, luck)
        self.moments.add(np.column_stack([differences, ours, theirs]))
        self.identical &= bool(block.alike[column])
        assert block.divergences is not None
        for key, spots in zip(BUCKETS, block.divergences[:, column].T, strict=True):
            self.parts[key].add(np.eye(len(BUCKETS[key]))[spots] * differences[:, None])

    def checkpoint(self) -> dict[str, Any]:
        return {
            "results": self.moments.to_dict(),
            "parts": {key: moments.to_dict() for key, moments in self.parts.items()},
            "luck_fit": self.fit.to_dict(),
            "identical": self.identical,
        }

    def restore(self, stored: dict[str, Any]) -> None:
        self.moments, self.identical = Moments.from_dict(stored["results"]), stored["identical"]
        self.parts = {key: Moments.from_dict(stored["parts"][key]) for key in BUCKETS}
        self.fit = LuckFit.from_dict(stored["luck_fit"])

    def interval(self) -> tuple[float, float]:
        count, mean = self.moments.count, float(self.moments.means[0])
        doubt = self.moments.deviations[0], self.alpha, self.reach
        if self.last is None:
            error = float(anytime_error(count, *doubt))
        else:
            error = float(error_with_last_look(count, self.last, *doubt))
        return mean - error, mean + error

    def verdict(self, margin: float) -> str:
        looked = self.moments.count >= MIN_SAMPLES
        return verdict(*self.interval(), margin) if looked else "undecided"

    def comparison(self, a: str, b: str, margin: float) -> Comparison:
        count, (paired, *alone) = self.moments.count, self.moments.deviations**2
        low, high = self.interval() if count >= MIN_SAMPLES else (None, None)
        identical = self.identical and count >= MIN_SAMPLES
        parts = []
        for key, moments in self.parts.items():
            errors = 1.96 * moments.deviations / max(count, 1) ** 0.5
            for bucket, mean, error in zip(
                BUCKETS[key], moments.means.tolist(), errors.tolist(), strict=True
            ):
                if mean or error:
                    parts.append(ComparisonPart(key, bucket, mean, mean - error, mean + error))
        return Comparison(
            a,
            b,
            difference=float(self.moments.means[0]),
            low=low,
            high=high,
            verdict="equal" if identical else self.verdict(margin),
            identical=identical,
            deals=count,
            variance_cut=float(sum(alone) / paired) if paired > 1e-12 else None,
            parts=parts,
        )


class CompareJudge:
    """Sets the first bot against each challenger, until that challenger has its verdict."""

    def __init__(self, pairs: list[Pair], margin: float, budget: int) -> None:
        self.pairs, self.margin, self.budget = pairs, margin, budget
        self.undecided = list(range(1, len(pairs) + 1))

    def next_round(self, played: int) -> tuple[list[int], int]:
        return [0, *self.undecided] if self.undecided else [], self.budget

    def add(self, block: Block) -> None:
        for column, challenger in enumerate(self.undecided, 1):
            self.pairs[challenger - 1].add(block, column)
        self.undecided = [
            bot for bot in self.undecided if self.pairs[bot - 1].verdict(self.margin) == "undecided"
        ]

    def checkpoint(self) -> dict[str, Any]:
        return {"undecided": self.undecided, "pairs": [pair.checkpoint() for pair in self.pairs]}

    def restore(self, stored: dict[str, Any]) -> None:
        self.undecided = stored["undecided"]
        for pair, evidence in zip(self.pairs, stored["pairs"], strict=True):
            pair.restore(evidence)

    def result(self, line_up: LineUp, facts: dict[str, Any]) -> CompareResult:
        a, *others = (player.name for player in line_up.players)
        found = [
            pair.comparison(a, b, self.margin) for pair, b in zip(self.pairs, others, strict=False)
        ]
        first = found[0]
        return CompareResult(
            first.difference, first.low, first.high, first.verdict, found, self.margin, **facts
        )


def compare(
    a: BotLike,
    b: BotLike,
    *others: BotLike,
    field: BotLike | Iterable[BotLike] | None = None,
    config: Config = "sng6",
    settings: Mapping[str, Any] | None = None,
    margin: float | str | None = None,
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
) -> CompareResult:
    """Play A and each challenger on the same deals, in the same seats, until it is clear which is
    better, or that they are within `margin` of each other.

    field: the other seats' bots; by default the house's.
    margin: a difference too small to matter: 0.01 of ROI, or in a cash game 1 bb/100.
    tournaments: the most to play, over all the bots.
    adjust: take the luck of the cards out; by default, only where the answer then comes sooner.
    The other arguments are those of `arena.run`. Any fault stops a comparison.
    """
    bots = [a, b, *others]
    if len(bots) > MAX_CHALLENGERS + 1:
        raise InputError(f"there are {len(bots) - 1} challengers; the most is {MAX_CHALLENGERS}")
    structure = interruptibly(lambda: load_structure(config, settings))
    run_options = read_run_options(workers, scheduler, out, resume, progress, isolate, sandbox)
    least = MIN_SAMPLES * len(bots)
    usual = max(DEFAULT_ENTRIES // structure.entrants, least)
    budget = read_int("tournaments", tournaments, 1, MAX_TOURNAMENTS, usual)
    if budget < least:
        raise InputError(f"tournaments = {budget}: too few for an interval; give {least} or more")
    margin = _read_margin(margin, unit_of(structure.settings.format).default_margin)
    line_up = paired_line_up(bots, bots_or_default(field, structure, FIELD), run_options)
    seed, bot_limits = run_options.seed(seed), read_limits(limits)
    adjust = _adjusting_saves_time(line_up, len(bots)) if adjust is None else adjust
    job = Job(structure, line_up, seed, True, 0, None, bot_limits, bool(adjust), compared=len(bots))
    # Each challenger gets its share of the 5% chance of any wrong verdict (Bonferroni).
    alpha = ALPHA / (len(bots) - 1)
    last = None if tournaments is None else budget // len(bots)
    pairs = [Pair(alpha, largest_difference(structure), last) for _ in bots[1:]]
    judge = CompareJudge(pairs, margin, budget)
    experiment = PairedExperiment(
        "compare",
        job,
        judge,
        budget,
        run_options,
        compared=len(bots),
        margin=margin,
        last_look=last,
    )
    return run_work(experiment, out, resume)


def _adjusting_saves_time(line_up: LineUp, compared: int) -> bool:
    """Say whether play is slow enough that taking out luck beats playing more deals."""
    field = [line_up.players[i] for i in line_up.order[compared:]]
    mostly_policies = 2 * sum(is_policy(player.bot) for player in field) >= len(field)
    return mostly_policies or not all(player.is_compiled for player in line_up.players)


def _read_margin(margin: Any, usual: float) -> float:
    percent = isinstance(margin, str) and margin.endswith("%")
    number = exact_number(usual if margin is None else margin[:-1] if percent else margin)
    if number is None or number < 0:
        raise InputError(f"margin = {brief(margin)}: must be zero or more, such as 0.01 or 1%")
    return float(number / 100 if percent else number)
