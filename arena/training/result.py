"""What training gives back, which is also its folder's `training.json`."""

import shlex
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from typing import Any


@dataclass(frozen=True)
class Evaluation:
    """The policy in one seat and a bot in all the others: ROI, or in a cash game bb/100."""

    opponent: str
    tournaments: int
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Point:
    """A checkpoint on the learning curve. Its losses are means since the one before."""

    steps: int
    seconds: float
    entropy: float | None
    value_loss: float | None
    kl: float | None
    evaluations: list[Evaluation]

    @staticmethod
    def from_dict(fields: dict[str, Any]) -> "Point":
        point = Point(**fields)
        return replace(point, evaluations=[Evaluation(**e) for e in fields["evaluations"]])


@dataclass(frozen=True)
class TrainResult:
    kind: str  # train or exploit
    status: str  # finished or interrupted; and in its folder, running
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
    curve: list[Point]
    target: str | None = None  # the bot that `exploit` was set on
    result: Evaluation | None = None  # and what was won from it, on fresh deals

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"seed": str(self.seed)}

    @property
    def form(self) -> str:
        """How to print an evaluation."""
        return "+.1%" if self.unit == "roi" else "+.1f"

    @property
    def unit_name(self) -> str:
        return "ROI" if self.unit == "roi" else "bb/100"

    @property
    def break_even(self) -> float:
        """What each player gets at a table of equals: nothing, less the fee."""
        fee, buy_in = self.settings.get("fee", 0), self.settings.get("buy_in", 0)
        return float(-fee / (buy_in + fee)) if fee and self.unit == "roi" else 0.0

    @property
    def config_flags(self) -> str:
        """Those of its command, to go at the end of another."""
        words = shlex.split(self.command.partition("; arena ")[0])
        flags = [pair for pair in pairwise(words) if pair[0] in ("--config", "--set")]
        return "".join(f" {shlex.join(pair)}" for pair in flags)

    def latest_news(self) -> str:
        point, form = self.curve[-1], self.form
        found = ", ".join(
            f"{e.value:{form}} ({e.low:{form}} to {e.high:{form}}) against {e.opponent}"
            for e in point.evaluations
        )
        return f"{point.steps:>13,} steps, {point.seconds:5.0f} s: {self.unit_name} {found}"

    def to_arrow(self) -> Any:
        """The learning curve: a row for each checkpoint and opponent."""
        import pyarrow as pa

        return pa.Table.from_pylist(self.curve_rows())

    def curve_rows(self) -> list[dict[str, Any]]:
        return [
            {key: value for key, value in vars(point).items() if key != "evaluations"} | vars(found)
            for point in self.curve
            for found in point.evaluations
        ]
