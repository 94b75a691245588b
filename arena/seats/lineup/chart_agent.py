"""A chart over any bot as a Python `Agent`, for `load_agent`."""

from collections import defaultdict
from typing import Any

import numpy as np

from arena.bot.action import Action
from arena.bot.agent import (
    Agent,
    HandEnd,
    Strategy,
    TournamentEnd,
    TournamentStart,
    checked_strategy,
    has_strategy,
)
from arena.bot.view import View, checked_view
from arena.charts.rules import NEGLIGIBLE, NO_RULE, chart_action, chart_chances
from arena.helpers.helper import view_words
from arena.jit.decorator import unchecked
from arena.seats.lineup.player import Player


class ChartAgent(Agent):
    """Follows a chart, and asks its base about all that the chart does not cover."""

    def __init__(self, player: Player, base: Agent) -> None:
        assert player.chart
        self.player, self.base, self.__name__ = player, base, player.name
        self._rules, self._rulebook = len(player.chart.rules), player.chart.new_words()

    def act(self, view: View) -> Action:
        words: Any = view_words(checked_view(view))
        code = unchecked(chart_action)(words, self._rulebook)
        return self.base.act(view) if code == NO_RULE else Action(code)

    def _sampled_strategy(self, view: View) -> Strategy:
        """Return the rules' exact chances, and share what is left by the base's strategy."""
        words: Any = view_words(view)
        codes: Any = np.zeros(self._rules, np.int64)
        chances: Any = np.zeros(self._rules)
        count = unchecked(chart_chances)(words, self._rulebook, codes, chances)
        strategy: dict[Action, float] = defaultdict(float)
        for code, chance in zip(codes[:count].tolist(), chances[:count].tolist(), strict=True):
            strategy[Action(code)] += chance
        if not strategy:
            return self.base.strategy(view)
        if (left := 1 - sum(strategy.values())) > NEGLIGIBLE:
            largest = Action.raise_to(view.max_raise_to)
            for move, chance in checked_strategy(self.base.strategy(view)).items():
                all_in = move == largest and Action.all_in() in strategy
                strategy[Action.all_in() if all_in else move] += left * chance
        return {move: chance for move, chance in strategy.items() if chance > NEGLIGIBLE}

    def buy(self, view: View) -> bool | None:
        return self.base.buy(view)

    def on_tournament_start(self, start: TournamentStart) -> None:
        self.base.on_tournament_start(start)

    def on_hand_end(self, hand: HandEnd) -> None:
        self.base.on_hand_end(hand)

    def on_tournament_end(self, end: TournamentEnd) -> None:
        self.base.on_tournament_end(end)

    def __repr__(self) -> str:
        return f"<agent {self.player.name}>"


class ExactChartAgent(ChartAgent):
    """A chart whose base gives its exact strategy, as the chart then does everywhere."""

    def strategy(self, view: View) -> Strategy:
        return self._sampled_strategy(checked_view(view))


def chart_agent(player: Player, base: Agent) -> ChartAgent:
    """Return an `Agent` for a player that has a chart, given one for its base."""
    return (ExactChartAgent if has_strategy(base) else ChartAgent)(player, base)
