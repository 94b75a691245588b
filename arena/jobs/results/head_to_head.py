"""How each pair of bots did in the tournaments that both played."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.config.structure import Structure
from arena.statistics.units import unit_of

Matrix = list[list[float | None]]

DECIMALS = 6


def _matrix(values: Any) -> Matrix:
    rows: Matrix = np.where(np.isnan(values), np.array(None), values.round(DECIMALS)).tolist()
    return rows


def _divided(tops: Any, bottoms: Any) -> Any:
    return np.divide(tops, bottoms, out=np.full(np.shape(tops), np.nan), where=bottoms > 0)


class HeadToHead:
    """A bot's score is its net winnings over its stake: the money paid, or in cash, the hands.

    With `reach`, an entry meets only those whose ids are that close to its own. Ids are drawn at
    random, so in a large field that is a fair sample, for much less work.
    """

    def __init__(self, structure: Structure, bots: int, reach: int | None = None) -> None:
        self.bots, self.unit, size = bots, unit_of(structure.settings.format), structure.entrants
        self.shifts = [i for i in range(1, size) if min(i, size - i) <= (reach or size)]
        self.stake_cents = self.unit.stake_cents(structure)
        self.count, self.ahead, self.net, self.stake = np.zeros((4, bots, bots))  # of the row

    def net_and_stake(self, rows: Any) -> tuple[Any, Any]:
        stake = rows[self.unit.stake]
        return (rows["prize"] - rows["paid"]).astype(float), stake.astype(float)

    def add(self, agents: Any, rows: Any) -> None:
        """Count some tournaments. Both arrays are by tournament, and then by entry."""
        places, (net, stake) = rows["place"].copy(), self.net_and_stake(rows)
        for shift in self.shifts:
            pairs = (agents * self.bots + np.roll(agents, shift, axis=1)).ravel()
            ahead = (1 + np.sign(np.roll(places, shift, axis=1) - places)) / 2
            np.add.at(self.count.ravel(), pairs, 1.0)
            for totals, values in (self.ahead, ahead), (self.net, net), (self.stake, stake):
                np.add.at(totals.ravel(), pairs, values.ravel())

    def edges(self) -> Any:
        scores = _divided(self.net, self.stake * self.stake_cents)
        np.fill_diagonal(scores, np.nan)
        return scores - scores.T

    def matrices(self, order: Sequence[int], names: Sequence[str]) -> dict[str, Any]:
        """Return the matrices of `LeagueResult.head_to_head`, with the bots in this order."""
        ranked, met = np.ix_(order, order), self.count * (1 - np.eye(self.bots))
        return {
            "names": [names[bot] for bot in order],
            "meetings": met[ranked].astype(int).tolist(),
            "ahead": _matrix(_divided(self.ahead, met)[ranked]),
            "edge": _matrix(self.edges()[ranked]),
        }
