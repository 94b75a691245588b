"""A compiled bot. Try: arena run examples/raiser.py,width=0.3 tag"""

from typing import Any

import arena
from arena import Action, helpers


@arena.compiled(width=0.2, value=0.75)
def raiser(view: helpers.CompiledView, params: Any, memory: Any) -> Action:
    """Raises its best starting hands, then bets when it has hit and draws when it is cheap."""
    if view.street == 0:
        strong = helpers.preflop_percentile(view) <= params.width
    else:
        strong = helpers.hand_strength(view) >= params.value
    if strong:
        return helpers.bet_pot(view, 0.75)
    if 0.02 * helpers.outs(view) >= helpers.pot_odds(view):
        return Action.call()
    return Action.fold()
