"""A league's running totals: a run's, and also those of each pair of bots."""

from typing import Any

import numpy as np

from arena.analysis import standings
from arena.config.structure import Structure
from arena.experiments.job import Outcome
from arena.experiments.league_result import Matrix, Standing
from arena.experiments.result import AgentResult
from arena.experiments.tally import Tally

DECIMALS = 6
SETS_AT_ONCE = 4096


def _matrix(values: Any) -> Matrix:
    rows: Matrix = np.where(np.isnan(values), np.array(None), values.round(DECIMALS)).tolist()
    return rows


def _divided(tops: Any, bottoms: Any) -> Any:
    return np.divide(tops, bottoms, out=np.full(np.shape(tops), np.nan), where=bottoms > 0)


class LeagueTally(Tally):
    """A bot's score is its net winnings over its stake: the money paid, or in cash, the hands."""

    def __init__(self, structure: Structure, names: list[str]) -> None:
        super().__init__(structure, names, set_size=structure.entrants)
        bots, self.is_cash = len(names), structure.settings.is_cash
        # Cents a hand are chips a hundred hands.
        self.unit = structure.schedule.stakes[0][0].big_blind if self.is_cash else 1
        # For each pair, in the tournaments that both played: the row's totals.
        self.meetings, self.ahead, self.net, self.stake = np.zeros((4, bots, bots))
        # Over sets: the products of each bot's net and stake with each other's.
        self.products = np.zeros((2 * bots, 2 * bots))

    def add(self, outcome: Outcome) -> None:
        super().add(outcome)
        rows = outcome.rows.reshape(outcome.count, -1)
        agents, places = rows["agent"].copy(), rows["place"].copy()
        net = (rows["prize"] - rows["paid"]).astype(float)
        stake = rows["hands" if self.is_cash else "paid"].astype(float)
        for shift in range(1, self.set_size):
            pairs = (agents * len(self.bots) + np.roll(agents, shift, axis=1)).ravel()
            ahead = (1 + np.sign(np.roll(places, shift, axis=1) - places)) / 2
            sums = (self.ahead, ahead), (self.net, net), (self.stake, stake)
            np.add.at(self.meetings.ravel(), pairs, 1.0)
            for totals, values in sums:
                np.add.at(totals.ravel(), pairs, values.ravel())
        step = SETS_AT_ONCE * self.set_size
        for start in range(0, outcome.count, step):
            self._add_products(*(column[start : start + step] for column in (agents, net, stake)))

    def _add_products(self, agents: Any, net: Any, stake: Any) -> None:
        from scipy.sparse import csr_array

        sets, bots = len(agents) // self.set_size, len(self.bots)
        columns = np.hstack([agents.reshape(sets, -1), bots + agents.reshape(sets, -1)])
        values = np.hstack([net.reshape(sets, -1), stake.reshape(sets, -1)])
        starts = np.arange(sets + 1) * columns.shape[1]
        by_set = csr_array((values.ravel(), columns.ravel(), starts), shape=(sets, 2 * bots))
        by_set.sum_duplicates()
        self.products += (by_set.T @ by_set).toarray()

    def _estimate(self, agent: AgentResult) -> tuple[Any, ...]:
        if self.is_cash:
            return agent.bb_per_100, agent.bb_per_100_low, agent.bb_per_100_high
        return agent.roi, agent.roi_low, agent.roi_high

    def _covariance(self, scores: Any, half_widths: Any, samples: Any) -> Any:
        """Of the scores, by the delta method; but no bot's is narrower than its own interval, which
        allows for outcomes too rare to have been seen."""
        stakes = [(bot.winnings if self.is_cash else bot.returns).bottom for bot in self.bots]
        freedom = np.maximum(samples, 2)
        scale = np.sqrt(freedom / (freedom - 1)) / np.maximum(np.array(stakes, float), 1)
        weights = np.hstack([np.diag(scale / self.unit), np.diag(-scores * scale)])
        covariance = weights @ self.products @ weights.T
        stated = (half_widths / standings.margin_in_errors(freedom)) ** 2
        np.fill_diagonal(covariance, np.maximum(covariance.diagonal(), stated))
        return covariance

    def _edges(self) -> Any:
        scores = _divided(self.net, self.stake * self.unit)
        np.fill_diagonal(scores, np.nan)
        return scores - scores.T

    def standings(self, agents: list[AgentResult]) -> tuple[list[Standing], dict[str, Any]]:
        """Best first, with the head-to-head matrices in that order."""
        scores, lows, highs = np.array(list(map(self._estimate, agents)), float).T
        order = np.argsort(-scores, kind="stable").tolist()  # any that has not played comes last
        scores, half_widths = np.nan_to_num([scores, (highs - lows) / 2])
        samples = np.array([bot.returns.count for bot in self.bots])
        evidence = scores, self._covariance(scores, half_widths, samples), samples
        chances = standings.rank_chances(*evidence) if samples.min() > 1 else [[]] * len(agents)
        others, edges = 1 - np.eye(len(agents)), self._edges()
        ratings = standings.ratings(self.ahead * others)
        run_off = standings.run_off(edges, order[::-1])
        table = [
            Standing(
                **vars(agents[bot]),
                rank=rank,
                clear_of_next=(
                    None if below is None else standings.can_be_told_apart(*evidence, bot, below)
                ),
                rank_chances=np.asarray(chances[bot]).tolist(),
                rating=round(float(ratings[bot]), 1),
                run_off_rank=run_off.index(bot) + 1,
            )
            for rank, (bot, below) in enumerate(zip(order, [*order[1:], None], strict=True), 1)
        ]
        ranked = np.ix_(order, order)
        return table, {
            "names": [self.names[bot] for bot in order],
            "meetings": (self.meetings * others)[ranked].astype(int).tolist(),
            "ahead": _matrix(_divided(self.ahead, self.meetings * others)[ranked]),
            "edge": _matrix(edges[ranked]),
        }
