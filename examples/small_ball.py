"""A bot in a style that no house bot has. `ppo` never met it in training.

arena run ppo examples/small_ball.py
"""

import arena
from arena import Action, helpers


@arena.compiled(open=0.35, stab=0.6)
def small_ball(view, params, memory):
    """Min-raises many hands, stabs small at pots, floats in position, and avoids big pots."""
    if view.drawing:
        return helpers.best_discard(view)
    in_position = helpers.position(view) <= 1
    if view.street == 0:
        hand = helpers.preflop_percentile(view)
        if view.aggressor >= 0 and view.to_call:
            if hand < 0.05:
                return helpers.bet_pot(view, 1.0)
            cheap = view.to_call < view.stack / 10 and hand < (0.4 if in_position else 0.25)
            fair_price = helpers.equity_against(view, 0.25) > helpers.pot_odds(view) + 0.05
            return Action.call() if cheap or fair_price else Action.fold()
        if hand > params.open * (1.7 if helpers.players_behind(view) <= 2 else 0.7):
            return helpers.check_or_fold(view)
        short = helpers.effective_stack(view) < 11 * view.big_blind
        return Action.all_in() if short else helpers.bet_pot(view, 0.0)
    hand, rivals = helpers.hand_strength(view), helpers.opponents(view)
    if view.to_call == 0:
        stabs = rivals <= 2 and view.street <= 2 and helpers.roll(view) < params.stab
        return helpers.bet_pot(view, 0.35) if hand > 0.7 or stabs else Action.call()
    if hand > 0.94:
        return helpers.bet_pot(view, 0.7)
    floats = in_position and view.street == 1 and view.to_call < view.stack / 12 and hand > 0.3
    return Action.call() if floats or hand > 0.45 + helpers.pot_odds(view) else Action.fold()
