from typing import Any

import arena
from arena import Action, helpers
from arena.helpers import CompiledView

from .reads import strength


@arena.compiled(play=0.6, memory=2)
def station(view: CompiledView, params: Any, memory: Any) -> Action:
    """Loose-passive: sees most flops, and calls down with any pair or draw."""
    if view.drawing:
        return helpers.best_discard(view)
    if view.street == 0:
        percentile = helpers.preflop_percentile(view)
        if percentile <= 0.02:
            return helpers.bet_pot(view, 0.5)
        dear = view.to_call > 5 * view.big_blind
        width = params.play / 2 if dear else params.play
        return Action.call() if percentile <= width else helpers.check_or_fold(view)
    hand = strength(view, memory)
    if hand >= 0.93:
        return helpers.bet_pot(view, 0.5)
    if hand >= 0.1 + helpers.pot_odds(view) or helpers.outs(view) >= 4:
        return Action.call()
    return helpers.check_or_fold(view)
