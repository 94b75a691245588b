"""A league's running totals: a run's, and also those of each pair of bots."""

from typing import Any

import numpy as np

from arena.config.structure import Structure
from arena.jobs.job import Outcome
from arena.jobs.results.head_to_head import HeadToHead
from arena.jobs.results.league_result import Standing
from arena.jobs.results.result import AgentResult
from arena.jobs.results.tally import Tally
from arena.statistics import standings
from arena.statistics.arrays import Floats
from arena.statistics.nash_averaging import DECIMALS, nash_averaging

SETS_AT_ONCE = 4096


class LeagueTally(Tally):
    """A bot's score is as in `HeadToHead`."""

    def __init__(self, structure: Structure, names: list[str]) -> None:
        super().__init__(structure, names, set_size=structure.entrants)
        bots = len(names)
        self.head_to_head = HeadToHead(structure, bots)
        self.stakes = np.zeros(bots)
        # Over sets: the products of each bot's net and stake with each other's.
        self.products = np.zeros((2 * bots, 2 * bots))

    def add(self, outcome: Outcome) -> None:
        super().add(outcome)
        rows = outcome.rows.reshape(outcome.count, -1)
        agents = rows["agent"].copy()
        self.head_to_head.add(agents, rows)
        net, stake = self.head_to_head.net_and_stake(rows)
        self.stakes += np.bincount(agents.ravel(), stake.ravel(), len(self.bots))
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

    def _covariance(self, scores: Any, half_widths: Any, samples: Any) -> Any:
        """Estimate the covariance of the scores, by the delta method.

        No bot's is narrower than its own interval, which allows for outcomes too rare to have been
        seen.
        """
        freedom = np.maximum(samples, 2)
        scale = np.sqrt(freedom / (freedom - 1)) / np.maximum(self.stakes, 1)
        weights = np.hstack(
            [np.diag(scale / self.head_to_head.stake_cents), np.diag(-scores * scale)]
        )
        covariance = weights @ self.products @ weights.T
        stated = (half_widths / standings.margin_in_errors(freedom)) ** 2
        np.fill_diagonal(covariance, np.maximum(covariance.diagonal(), stated))
        return covariance

    def _nash_fields(self, edges: Floats, scores: Floats) -> dict[int, dict[str, Any]]:
        """Return the `Standing` fields of Nash averaging, for each bot that has played.

        For two bots that never met, the difference of their scores stands in for the edge.
        """
        if not len(played := np.flatnonzero(self.stakes)):
            return {}
        edges = np.where(np.isnan(edges), scores[:, None] - scores, edges)
        nash = nash_averaging(edges[np.ix_(played, played)].round(DECIMALS))
        columns = played, nash.weights.round(DECIMALS), nash.averages, nash.ranks
        return {
            bot: {"nash_weight": weight, "nash_average": average, "nash_rank": rank}
            for bot, weight, average, rank in zip(*(c.tolist() for c in columns), strict=True)
        }

    def standings(self, agents: list[AgentResult]) -> tuple[list[Standing], dict[str, Any]]:
        """Return the standings, best first, and the head-to-head matrices in that order."""
        scores, lows, highs = np.array(list(map(self.head_to_head.unit.score, agents)), float).T
        order = np.argsort(-scores, kind="stable").tolist()  # any that has not played comes last
        scores, half_widths = np.nan_to_num([scores, (highs - lows) / 2])
        samples = np.array([bot.returns.count for bot in self.bots])
        evidence = scores, self._covariance(scores, half_widths, samples), samples
        no_chances = np.empty((len(agents), 0))
        chances = standings.rank_chances(*evidence) if samples.min() > 1 else no_chances
        others, edges = 1 - np.eye(len(agents)), self.head_to_head.edges()
        ratings = standings.ratings(self.head_to_head.ahead * others)
        run_off = standings.run_off(edges, order[::-1])
        nash = self._nash_fields(edges, scores)
        table = [
            Standing(
                **vars(agents[bot]),
                rank=rank,
                clear_of_next=(
                    None if below is None else standings.can_be_told_apart(*evidence, bot, below)
                ),
                rank_chances=chances[bot].tolist(),
                rating=round(float(ratings[bot]), 1),
                run_off_rank=run_off.index(bot) + 1,
                **nash.get(bot, {}),
            )
            for rank, (bot, below) in enumerate(zip(order, [*order[1:], None], strict=True), 1)
        ]
        return table, self.head_to_head.matrices(order, self.names)
