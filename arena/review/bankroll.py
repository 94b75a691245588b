"""`arena.bankroll`: what a result folder says of each bot's swings."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.config.arguments import read_int
from arena.errors import InputError
from arena.jobs.results.arrow import arrow_table
from arena.jobs.results.reader import ResultFolder, Source
from arena.statistics.bankroll import PRECISION, Swings, risk_of_ruin
from arena.statistics.sequential import MIN_SAMPLES


@dataclass(frozen=True)
class BotBankroll:
    """One bot's swings and risk of ruin. Amounts are in buy-ins."""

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


def bankroll(result: Source, buy_ins: int | str | None = 100) -> Bankroll:
    """Return each bot's downswings, and its risk of ruin if it starts with `buy_ins`."""
    buy_ins = read_int("buy_ins", buy_ins, 1, 10**9, 100)
    folder = ResultFolder(result)
    swings: dict[str, Swings] = defaultdict(Swings)
    for name, money in _results(folder):
        swings[name].add(money / folder.structure.cost)
    enough = {name: bot for name, bot in swings.items() if bot.counts.total() >= MIN_SAMPLES}
    if not enough:
        raise InputError(
            f"{folder.path} has too few tournaments: a bot needs {MIN_SAMPLES} or more"
        )
    agents = [_figures(name, bot, buy_ins) for name, bot in enough.items()]
    return Bankroll(buy_ins, sorted(agents, key=lambda bot: -bot.mean))


def _results(folder: ResultFolder) -> Iterator[tuple[str, NDArray[np.int64]]]:
    """Yield each bot's winnings in order. Of several seats in a tournament, take each in turn."""
    for part in folder.outcomes(("tournament", "agent", "prize", "paid")):
        for index in np.unique(part.rows["agent"]):
            own = part.rows[part.rows["agent"] == index]
            played, first, seats = np.unique(
                own["tournament"], return_index=True, return_counts=True
            )
            yield folder.names[index], (own["prize"] - own["paid"])[first + played % seats]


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
