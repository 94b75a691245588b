"""The charts of a line-up during play: those over bots outside the kernel, and all their counts."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from arena.bot.records import dtype_of
from arena.bot.view_record import ViewRecord
from arena.charts.counts import RuleCounts
from arena.charts.rules import NO_RULE, chart_action
from arena.jit.decorator import unchecked
from arena.seats.lineup.player import Player

Waiting = list[tuple[int, ...]]  # rows of `arena.tournament.batch.Waiting`


class ChartSeats:
    """Answers from the rules before a bot outside the kernel is asked.

    A chart over a compiled bot needs none of this, and only its counts are read here.
    """

    def __init__(self, players: Sequence[Player]) -> None:
        self.players = players
        self.rulebooks = {
            agent: player.chart.new_words()
            for agent, player in enumerate(players)
            if player.chart and not player.is_compiled
        }

    def decide(
        self,
        waiting: Waiting,
        outbox: bytes,
        slots: Any,
        ask_bots: Callable[[Waiting, bytes], list[int]],
    ) -> list[int]:
        """Return each waiting seat's action: its chart's, or else the one from `ask_bots`."""
        if not self.rulebooks:
            return ask_bots(waiting, outbox)
        agents, codes = slots["entries"]["agent"], [NO_RULE] * len(waiting)
        view: Any = np.zeros(dtype_of(ViewRecord).itemsize, np.uint8)
        for i, (start, end, entry, _, slot, _) in enumerate(waiting):
            rulebook = self.rulebooks.get(agents[slot, entry % agents.shape[1]])
            if rulebook is not None:
                view.data[: end - start] = outbox[start:end]
                codes[i] = unchecked(chart_action)(view, rulebook)
        if rest := [i for i, code in enumerate(codes) if code == NO_RULE]:
            for i, code in zip(rest, ask_bots([waiting[i] for i in rest], outbox), strict=True):
                codes[i] = code
        return codes

    def counts(self, setup_block: Any) -> RuleCounts:
        """Return how often each chart's rules have decided so far."""
        counts = {}
        for agent, player in enumerate(self.players):
            if player.chart and player.is_compiled:
                params = setup_block["params"][0, setup_block["bots"]["params_start"][0, agent] :]
                counts[player.name] = player.chart.counts(player.bot.rulebook_in(params))
            elif player.chart:
                counts[player.name] = player.chart.counts(self.rulebooks[agent])
        return counts
