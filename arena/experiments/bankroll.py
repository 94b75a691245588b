"""`arena.bankroll`: what a result folder says of each bot's swings."""

import json
import math
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq

from arena.analysis.bankroll import PRECISION, Swings, risk_of_ruin
from arena.analysis.sequential import FEWEST_SAMPLES
from arena.config.structure import load_structure
from arena.errors import InputError, brief
from arena.experiments.arguments import whole
from arena.experiments.result import RunResult
from arena.experiments.store import DAMAGE, FORMAT_VERSION
from arena.experiments.tables import arrow_table


@dataclass(frozen=True)
class BotBankroll:
    """Amounts are in buy-ins."""

    name: str
    tournaments: int
    mean: float
    deviation: float
    worst_downswing: float  # in these results
    longest_downswing: int  # tournaments spent below an earlier peak
    usual_downswing: float  # the median of the worst in 1,000 tournaments
    bad_downswing: float  # what is passed in one such stretch in twenty
    risk_of_ruin: float
    risk_low: float  # if its true mean is at either end of its 95% interval
    risk_high: float


@dataclass(frozen=True)
class Bankroll:
    buy_ins: int
    agents: list[BotBankroll]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def to_arrow(self) -> Any:
        return arrow_table(self.agents)


def bankroll(result: RunResult | str | os.PathLike[str], buy_ins: int | str = 100) -> Bankroll:
    """Each bot's downswings, and its risk of ruin if it starts with `buy_ins`."""
    buy_ins = whole("buy_ins", buy_ins, 1, 10**9, 100)
    folder = result.out if isinstance(result, RunResult) else result
    if folder is None:
        raise InputError("a bankroll needs a result folder: run without out=False")
    cost = load_structure(_settings(Path(folder) / "run.json")).cost / 100
    swings: dict[str, Swings] = defaultdict(Swings)
    for name, money in _results(Path(folder)):
        swings[name].add(money / cost)
    enough = {name: bot for name, bot in swings.items() if bot.counts.total() >= FEWEST_SAMPLES}
    if not enough:
        raise InputError(f"{folder} has too few tournaments: a bot needs {FEWEST_SAMPLES} or more")
    agents = [_figures(name, bot, buy_ins) for name, bot in enough.items()]
    return Bankroll(buy_ins, sorted(agents, key=lambda bot: -bot.mean))


def _settings(path: Path) -> dict[str, Any]:
    try:
        summary = json.loads(path.read_bytes())
        version, settings = summary["format_version"], dict(summary["settings"])
    except DAMAGE as error:
        raise InputError(
            f"cannot read {path}: {getattr(error, 'strerror', 'it is damaged')}"
        ) from None
    if version != FORMAT_VERSION:
        raise InputError(f"{path} has format {brief(version)}; we read {FORMAT_VERSION}")
    return settings


def _results(folder: Path) -> Iterator[tuple[str, Any]]:
    """Each bot's winnings, in order. Of several seats in a tournament, it takes each in turn."""
    for path in sorted(folder.glob("entries/[0-9]*.parquet")):
        try:
            columns = ["tournament", "agent", "prize", "paid"]
            part = pq.read_table(path, columns=columns, read_dictionary=["agent"]).combine_chunks()
        except DAMAGE as error:
            raise InputError(f"{path} is damaged: {error}") from None
        agents, numbers = part["agent"].chunk(0), part["tournament"].to_numpy()
        money, indices = (
            part["prize"].to_numpy() - part["paid"].to_numpy(),
            agents.indices.to_numpy(),
        )
        for index, name in enumerate(agents.dictionary.to_pylist()):
            own = np.flatnonzero(indices == index)
            played, first, seats = np.unique(numbers[own], return_index=True, return_counts=True)
            if len(own):
                yield name, money[own[first + played % seats]]


def _figures(name: str, swings: Swings, buy_ins: int) -> BotBankroll:
    (values, shares), count = swings.distribution(), swings.counts.total()
    mean = float(values @ shares)
    deviation = math.sqrt(float((values - mean) ** 2 @ shares) * count / (count - 1))
    error = 1.96 * deviation / math.sqrt(count)
    return BotBankroll(
        name,
        count,
        mean,
        deviation,
        swings.deepest / PRECISION,
        swings.longest,
        *swings.expected_downswings(0.5, 0.95),
        *(risk_of_ruin(values + shift, shares, buy_ins) for shift in (0, error, -error)),
    )
