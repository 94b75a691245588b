from typing import Any

import arena
from arena import Action, helpers
from arena.helpers import CompiledView

from .reads import strength


def biggest_rival(view: CompiledView) -> int:
    rival, most = view.seat, -1
    for seat in range(view.seats):
        if seat != view.seat and not view.folded[seat] and view.starting_stacks[seat] > most:
            rival, most = seat, view.starting_stacks[seat]
    return rival


def worth_calling(view: CompiledView, width: float) -> bool:
    """Whether to play for stacks against a raiser who has the best `width` of hands.

    Near the money, a chip lost costs the bubble factor times what a chip won gains.
    """
    raiser = view.aggressor if view.aggressor >= 0 else biggest_rival(view)
    mine = view.stack + view.bets[view.seat]
    stake = min(mine, view.stacks[raiser] + view.bets[raiser])
    risk, reward = max(stake - view.bets[view.seat], view.to_call), view.pot
    for seat in range(view.seats):
        reward -= max(view.bets[seat] - mine, 0)
    reward += max(stake - view.bets[raiser], 0)
    # Each other player who has called, or may yet, takes a little equity away.
    equity = helpers.equity_against(view, width) - 0.015 * (helpers.opponents(view) - 1)
    if equity * reward < (1 - equity) * risk:
        return False
    return equity * reward >= (1 - equity) * risk * helpers.bubble_factor(view, raiser)


def worth_pushing(view: CompiledView) -> bool:
    """Whether moving all in first beats folding, if the others call as good players would."""
    stake, rivals = helpers.effective_stack(view), helpers.opponents(view)
    width = min(3.7 * view.big_blind / max(stake, 1) / rivals**0.5, 1.0)
    all_fold = (1 - width) ** rivals
    equity = helpers.equity_against(view, width)
    gain = all_fold * view.pot + (1 - all_fold) * equity * (view.pot + stake - view.big_blind)
    loss = (1 - all_fold) * (1 - equity) * (stake - view.bets[view.seat])
    return gain >= loss and gain >= loss * helpers.bubble_factor(view, biggest_rival(view))


def shoving_range(view: CompiledView) -> float:
    """The share of hands that a good player raises with, at this depth and table size."""
    depth = view.starting_stacks[view.aggressor] / view.big_blind
    players = min(view.players_left, view.seats)
    return float(min(11 / max(depth, 1) / players, 0.9) / max(view.raises - 1, 1))


@arena.compiled(widest=1.0, memory=2)
def pushfold(view: CompiledView, params: Any, memory: Any) -> Action:
    """Moves all in or folds before the flop, and tightens up as ICM says."""
    if view.drawing:
        return helpers.best_discard(view)
    if view.street > 0:
        play = strength(view, memory) >= (
            0.5 + 0.7 * helpers.pot_odds(view) if view.to_call else 0.8
        )
    elif helpers.preflop_percentile(view) > params.widest:
        play = False
    elif view.aggressor >= 0:
        play = worth_calling(view, max(shoving_range(view), 0.15))
    else:
        play = worth_pushing(view)
    return Action.all_in() if play else helpers.check_or_fold(view)
