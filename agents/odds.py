from typing import Any

import arena
from arena import Action, helpers
from arena.helpers import CompiledView

from .reads import draw_equity, strength


@arena.compiled(play=0.25, implied=0.04, memory=2)
def odds(view: CompiledView, params: Any, memory: Any) -> Action:
    """Bets its good hands, and calls with a draw when its outs beat the pot odds."""
    if view.drawing:
        return helpers.best_discard(view)
    price = helpers.pot_odds(view)
    if view.street == 0:
        percentile = helpers.preflop_percentile(view)
        if view.raises <= 1:
            if percentile <= params.play:
                return helpers.bet_pot(view, 0.75)
            return helpers.check_or_fold(view)
        if helpers.equity_against(view, params.play) >= price:
            return Action.call()
        return helpers.check_or_fold(view)
    hand = strength(view, memory)
    if hand >= (0.9 if view.to_call else 0.75):
        return helpers.bet_pot(view, 0.67)
    # With chips behind, a draw that comes in wins more than is in the pot now.
    drawing = draw_equity(view)
    implied = params.implied if drawing and view.stack > 4 * view.to_call else 0.0
    if drawing + implied >= price or hand >= 0.5 + price / 2:
        return Action.call()
    return helpers.check_or_fold(view)
