from typing import Any

import arena
from arena import Action, helpers
from arena.helpers import CompiledView

from .pushfold import shoving_range, worth_calling, worth_pushing
from .reads import (
    MEMORY,
    betting_range,
    can_be_bluffed,
    draw_equity,
    raising_range,
    strength,
    watch,
)

SPECULATIVE = "22+,A2s+,KTs+,QTs+,JTs-54s"
# How wide to open, as a multiple of `open`, by the number of players still to speak.
# With four behind it is in middle position, and with two on the button.
BY_PLAYERS_BEHIND = (1.0, 2.2, 2.2, 1.35, 1.0, 0.8, 0.7, 0.6, 0.55, 0.5)
HEADS_UP = 3.8
STYLE = {
    "open": 0.2,  # the share of hands opened from middle position
    "open_size": 0.6,  # of the pot: 2.5 big blinds
    "three_bet": 0.05,  # the share of hands that re-raise a player who opens one hand in five
    "cbet": 0.65,
    "semi_bluff": 0.5,
    "check_raise": 0.4,
    "bet_size": 0.67,  # of the pot
    "short": 15.0,  # big blinds, below which it pushes or folds
}


def raise_or_commit(view: CompiledView, fraction: float) -> Action:
    """Bet part of the pot, unless that would leave too little behind to ever fold."""
    cost = view.to_call + fraction * (view.pot + view.to_call)
    if 2.5 * (view.bets[view.seat] + cost) >= helpers.effective_stack(view):
        return Action.all_in()
    return helpers.bet_pot(view, fraction)


def is_cheap_speculation(view: CompiledView) -> bool:
    deep = helpers.effective_stack(view) >= 18 * view.to_call
    return deep and helpers.is_holdem(view) and helpers.in_range(view, SPECULATIVE)


def open_pot(view: CompiledView, params: Any) -> Action:
    """Act on the first street when nobody has raised."""
    percentile, behind = helpers.preflop_percentile(view), helpers.players_behind(view)
    limpers = helpers.opponents(view) - behind
    heads_up = view.history_length == 0 and behind == 1
    width = params.open * (HEADS_UP if heads_up else BY_PLAYERS_BEHIND[behind])
    if percentile <= (0.7 * width if limpers else width):
        return raise_or_commit(view, 1.0 if limpers else params.open_size)
    getting_a_price = helpers.pot_odds(view) <= 0.2 and percentile <= 0.6
    if limpers and (getting_a_price or percentile <= 1.3 * width or is_cheap_speculation(view)):
        return Action.call()
    return helpers.check_or_fold(view)


def face_raise(view: CompiledView, params: Any, memory: Any) -> Action:
    """Act on the first street against a raise.

    The raiser's range is what it has been seen to raise, and narrower with each re-raise.
    """
    width = raising_range(memory, view.aggressor)
    if view.raises > 2:
        width *= max(width, 0.35)
    stake = min(
        helpers.effective_stack(view), view.stacks[view.aggressor] + view.bets[view.aggressor]
    )
    if helpers.is_no_limit(view) and 3 * view.bets[view.aggressor] >= stake:
        short = stake <= params.short * view.big_blind
        width = (width + shoving_range(view)) / 2 if short else width
        return Action.all_in() if worth_calling(view, width) else Action.fold()
    percentile = helpers.preflop_percentile(view)
    if percentile <= max(params.three_bet * width / 0.2, 0.012) / max(view.raises - 1, 1):
        return raise_or_commit(view, 0.9)
    # Out of position, and with money still to be bet, a hand wins less than its equity.
    realised = 0.95 if helpers.position(view) <= 1 else 0.85
    if realised * helpers.equity_against(view, width) >= helpers.pot_odds(view) + 0.03:
        return Action.call()
    return Action.call() if is_cheap_speculation(view) else Action.fold()


def first_round(view: CompiledView, params: Any, memory: Any) -> Action:
    if view.aggressor >= 0 and view.to_call:
        return face_raise(view, params, memory)
    short = helpers.effective_stack(view) <= params.short * view.big_blind
    if short and helpers.is_no_limit(view) and helpers.is_holdem(view):
        # With a free look at the flop, it takes a real hand to give that up.
        free = view.to_call == 0 and helpers.preflop_percentile(view) > 0.3
        return Action.all_in() if not free and worth_pushing(view) else helpers.check_or_fold(view)
    return open_pot(view, params)


def lead(view: CompiledView, params: Any, memory: Any, hand: float) -> Action:
    """Act on a later street when nobody has bet."""
    rivals, bluffable = helpers.opponents(view), can_be_bluffed(view, memory)
    aggressor_to_come = view.aggressor not in (-1, view.seat) and helpers.players_behind(view) > 0
    if hand >= 0.9 and aggressor_to_come and helpers.roll(view) < params.check_raise:
        return Action.call()
    if hand >= (0.72 if bluffable else 0.62) + 0.03 * (rivals - 1):
        return raise_or_commit(view, params.bet_size)
    if bluffable and rivals <= 2:
        if view.street == 1 and view.aggressor == view.seat and helpers.roll(view) < params.cbet:
            return helpers.bet_pot(view, 0.75 * params.bet_size)
        if helpers.outs(view) >= 8 and helpers.roll(view) < params.semi_bluff:
            return helpers.bet_pot(view, params.bet_size)
    return Action.call()


def face_bet(view: CompiledView, params: Any, memory: Any, hand: float) -> Action:
    """Act on a later street against a bet.

    Take the bettor to hold the best hands, as many of them as it has been seen to bet.
    """
    width = min(betting_range(memory, view.aggressor) + 0.2, 1.0) * 0.6 ** max(view.raises - 1, 0)
    equity = max(1 - (1 - hand) / width, 0.25 * hand)
    if not helpers.is_holdem(view) and view.street < view.rules.street_count - 1:
        equity = hand ** (1 / width)  # hands run closer in these games, and its draws are counted
    equity **= 1 + 0.3 * (helpers.opponents(view) - 1)
    if equity >= 0.72:
        return raise_or_commit(view, 0.8)
    price = helpers.pot_odds(view)
    if 2 * view.to_call >= view.stack:  # its tournament is at stake
        factor = helpers.bubble_factor(view, view.aggressor)
        price = price * factor / (price * factor + 1 - price)
    implied = 1.25 if view.stack > 4 * view.to_call else 1.0
    return Action.call() if max(equity, implied * draw_equity(view)) >= price else Action.fold()


def play(view: CompiledView, params: Any, memory: Any) -> Action:
    if view.drawing:
        return helpers.best_discard(view)
    watch(view, memory)
    if view.street == 0:
        return first_round(view, params, memory)
    if view.to_call:
        return face_bet(view, params, memory, strength(view, memory))
    return lead(view, params, memory, strength(view, memory))


@arena.compiled(memory=MEMORY, **STYLE)
def tag(view: CompiledView, params: Any, memory: Any) -> Action:
    """Tight-aggressive: plays by position, stack depth, ICM and what it has seen of each rival."""
    return play(view, params, memory)
