from typing import Any

import arena
from arena import Action, helpers
from arena.helpers import CompiledView


@arena.compiled(samples=100, caution=0.08, memory=0)
def equity(view: CompiledView, params: Any, memory: Any) -> Action:
    """Samples its equity against random hands, then bets, calls or folds by the pot odds."""
    if view.drawing:
        return helpers.best_discard(view)
    share = helpers.sampled_equity(view, params.samples)
    fair_share = 1 / (1 + helpers.opponents(view))
    # Whoever bets holds better than a random hand, so each bet makes it want more.
    caution = params.caution * min(view.raises, 3)
    if share >= fair_share + (0.2 + caution) * (1 - fair_share):
        return helpers.bet_pot(view, 0.75)
    # Those who stay will add to the pot, so a good share of it is worth a cheap call.
    if share - caution >= helpers.pot_odds(view) or share >= 1.15 * fair_share + caution:
        return Action.call()
    return helpers.check_or_fold(view)
