from typing import Any

import arena
from arena import Action, helpers
from arena.helpers import CompiledView

from .reads import strength


@arena.compiled(play=0.65, bluff=0.5, memory=2)
def maniac(view: CompiledView, params: Any, memory: Any) -> Action:
    """Loose-aggressive: raises most hands, and keeps betting with or without one."""
    if view.drawing:
        return helpers.best_discard(view)
    resistance = max(view.raises, 1)  # each raise that it meets makes it a little more honest
    if view.street == 0:
        percentile = helpers.preflop_percentile(view)
        if percentile <= params.play / resistance:
            return helpers.bet_pot(view, 1.0)
        if percentile <= params.play and helpers.pot_odds(view) < 0.4:
            return Action.call()
        return helpers.check_or_fold(view)
    hand = strength(view, memory)
    bluff = params.bluff / (1 + 2 * view.raises)
    if hand >= 0.5 + 0.1 * min(view.raises, 4) or helpers.roll(view) < bluff:
        return helpers.bet_pot(view, 1.0)
    if hand >= 0.15 + helpers.pot_odds(view) or helpers.outs(view) >= 8:
        return Action.call()
    return helpers.check_or_fold(view)
