from typing import Any

import arena
from arena import Action, helpers
from arena.helpers import CompiledView


@arena.compiled(memory=0)
def random(view: CompiledView, params: Any, memory: Any) -> Action:
    """Picks evenly among fold (if facing a bet), call, a pot-sized raise and all in."""
    if view.drawing:
        discards, cards, allowed = 0, view.hole, view.rules.max_discards
        tosses = int(helpers.roll(view) * 256)  # a coin for each card
        while cards and allowed:
            card, thrown = cards & -cards, tosses & 1
            cards, tosses = cards ^ card, tosses >> 1
            discards, allowed = discards | card * thrown, allowed - thrown
        return Action.discard(discards)
    pot_raise = max(view.bets[view.seat] + 2 * view.to_call + view.pot, view.min_raise_to)
    # Count each different action once: a pot raise may be the most there is, or not be allowed.
    folds = int(view.to_call > 0)
    choices = folds + 1 + int(view.can_raise) + int(pot_raise < view.max_raise_to)
    choice = int(helpers.roll(view) * choices) - folds
    if choice <= 0:
        return Action.call() if choice == 0 else Action.fold()
    return Action.all_in() if choice == 1 else Action.raise_to(pot_raise)
