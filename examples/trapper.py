"""A bot in a style that no house bot has. `ppo` never met it in training.

arena run ppo examples/trapper.py
"""

import arena
from arena import Action, helpers


@arena.compiled(play=0.3)
def trapper(view, params, memory):
    """Limps and checks its good hands, lets others do the betting, and springs late."""
    if view.drawing:
        return helpers.best_discard(view)
    if view.street == 0:
        hand, depth = helpers.preflop_percentile(view), view.stack / view.big_blind
        if view.aggressor >= 0 and view.to_call:
            if hand < (0.04 if depth > 20 else 0.12):
                return Action.all_in()
            fair_price = helpers.equity_against(view, 0.3) > helpers.pot_odds(view) + 0.05
            return Action.call() if fair_price else Action.fold()
        if depth < 10:
            return Action.all_in() if hand < 0.35 else helpers.check_or_fold(view)
        wide = params.play * (2 if helpers.players_behind(view) <= 1 else 1)
        return Action.call() if hand < wide else helpers.check_or_fold(view)
    hand = helpers.hand_strength(view) ** helpers.opponents(view)
    if view.to_call == 0:
        last_chance = view.street == view.rules.street_count - 1
        return helpers.bet_pot(view, 1.0) if last_chance and hand > 0.75 else Action.call()
    if hand > 0.88 and view.street >= 2:
        return helpers.bet_pot(view, 1.0)
    return Action.call() if hand > 0.4 + 0.8 * helpers.pot_odds(view) else Action.fold()
