"""What training gives back, which is also its folder's `training.json`."""

from dataclasses import asdict, dataclass, field
from typing import Any

from arena.statistics.units import UNITS


@dataclass(frozen=True)
class Evaluation:
    """The policy in one seat and a bot in all the others: ROI, or in a cash game bb/100."""

    opponent: str
    tournaments: int
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Checkpoint:
    """A point on the learning curve. Its losses are means since the one before."""

    steps: int
    seconds: float
    entropy: float | None
    value_loss: float | None
    kl: float | None
    evaluations: list[Evaluation]


@dataclass(frozen=True)
class Attack:
    """What one simple strategy won at a table of the bot: ROI, or in a cash game bb/100."""

    name: str
    tournaments: int
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class TrainResult:
    kind: str  # train or exploit
    status: str  # finished, interrupted or stopped; and in its folder, running
    out: str
    policy: str  # the file, as of the last checkpoint
    command: str  # that makes it again
    settings: dict[str, Any]
    seed: int
    options: dict[str, Any]
    opponents: list[str]
    evaluate: list[str]
    device: str
    steps: int
    total_steps: int
    seconds: float
    unit: str  # of the evaluations: roi or bb_per_100
    curve: list[Checkpoint]
    target: str | None = None  # the bot that `exploit` was set on
    result: Evaluation | None = None  # and what the best checkpoint won from it, on fresh deals
    best_steps: int | None = None  # which checkpoint that was
    trend: str | None = None  # of the response's curve: rising, level or unclear
    attacks: list[Attack] = field(default_factory=list)  # best first
    self_play: bool = False
    mix: list[dict[str, Any]] | None = None  # the games and spots that it was trained in
    workers: int | None = None
    final_tournaments: int | None = None  # for each of the last measurements of `exploit`

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"seed": str(self.seed)}

    def to_arrow(self) -> Any:
        """Return the learning curve as an Arrow table, by checkpoint and opponent."""
        import pyarrow as pa

        rows = [
            {key: value for key, value in vars(point).items() if key != "evaluations"} | vars(found)
            for point in self.curve
            for found in point.evaluations
        ]
        return pa.Table.from_pylist(rows)


def break_even(result: TrainResult) -> float:
    """Return what each player makes at a table of equals: nothing, less the fee."""
    fee, buy_in = result.settings.get("fee", 0), result.settings.get("buy_in", 0)
    return float(-fee / (buy_in + fee)) if fee and result.unit == "roi" else 0.0


def latest_news(result: TrainResult) -> str:
    point, unit = result.curve[-1], UNITS[result.unit]
    form = unit.form()
    found = ", ".join(
        f"{e.value:{form}} ({e.low:{form}} to {e.high:{form}}) against {e.opponent}"
        for e in point.evaluations
    )
    return f"{point.steps:>13,} steps, {point.seconds:5.0f} s: {unit.label} {found}"
