from typing import Any

import arena
from arena import Action, helpers
from arena.helpers import CompiledView

from .reads import strength


@arena.compiled(play=0.12, memory=2)
def rock(view: CompiledView, params: Any, memory: Any) -> Action:
    """Tight-passive: plays few hands, and calls with them more than it raises."""
    if view.drawing:
        return helpers.best_discard(view)
    if view.street == 0:
        percentile = helpers.preflop_percentile(view)
        if percentile <= params.play / 4:
            return helpers.bet_pot(view, 1.0)
        # Even a rock loosens up when few are left, or when the blinds are eating it.
        width = params.play * (3 if view.players_left <= 3 else 1)
        if view.stack < 4 * view.big_blind:
            width *= 2
        if view.to_call > 3 * view.big_blind:
            width /= 2
        return Action.call() if percentile <= width else helpers.check_or_fold(view)
    hand = strength(view, memory)
    if hand >= 0.9:
        return helpers.bet_pot(view, 0.6)
    if hand >= 0.3 + 1.6 * helpers.pot_odds(view):
        return Action.call()
    return helpers.check_or_fold(view)
