"""Helpers on the table and the betting."""

from arena.bot.action import Action
from arena.bot.view import View
from arena.bot.view_record import DREW, NO_LIMIT, ViewRecord
from arena.cards.streams import random_fraction
from arena.engine.state import next_seat, only_if
from arena.helpers.helper import check_view, helper
from arena.jit.decorator import Kernel
from arena.jit.intrinsics import count_bits
from arena.tournament.button import between


@helper
def is_no_limit(view: ViewRecord) -> bool:
    """Whether the betting is no-limit."""
    return view.rules.betting == NO_LIMIT


@helper
def opponents(view: ViewRecord) -> int:
    """How many others are still in the hand."""
    return count_bits(view.live & ~(1 << view.seat))


@helper
def position(view: ViewRecord) -> int:
    """How many players act after you on later streets: 0 on the button, 1 in the cutoff.

    It counts all who were dealt in, so the small blind has the largest number.
    """
    first = next_seat(view.dealt, view.button)
    return count_bits(view.dealt & between(view.seat, first))


@helper
def players_behind(view: ViewRecord) -> int:
    """How many opponents have yet to speak on this street, leaving out any who are all in."""
    waiting = view.live & ~(1 << view.seat)
    for i in range(view.history_length - 1, -1, -1):
        move = view.history[i]
        if move.street != view.street or move.kind == DREW:
            break
        waiting &= ~(1 << move.seat)
    count = 0
    for seat in range(view.seats):
        count += only_if(waiting, seat, view.stacks[seat]) > 0
    return count


@helper
def effective_stack(view: ViewRecord) -> int:
    """The most that you can have at stake on this street: your chips, or your deepest rival's."""
    deepest, rivals = 0, view.live & ~(1 << view.seat)
    for seat in range(view.seats):
        deepest = max(deepest, only_if(rivals, seat, view.stacks[seat] + view.bets[seat]))
    return min(view.stack + view.bets[view.seat], deepest)


@helper
def pot_odds(view: ViewRecord) -> float:
    """The equity that a call needs to break even. Bets that you cannot match are left out."""
    if view.to_call == 0:
        return 0.0
    pot, matched = view.pot + view.to_call, view.committed[view.seat] + view.to_call
    for seat in range(view.seats):
        pot -= max(view.committed[seat] - matched, 0)
    return view.to_call / pot


@helper
def check_or_fold(view: ViewRecord) -> Action:
    """Check if that is free, and otherwise fold."""
    return Action.fold() if view.to_call else Action.call()


@helper
def bet(view: ViewRecord, total: float) -> Action:
    """Bet or raise to the legal amount nearest `total`, or call if you may not raise."""
    if not view.can_raise:
        return Action.call()
    return Action.raise_to(int(max(view.min_raise_to, min(view.max_raise_to, total))))


@helper
def bet_pot(view: ViewRecord, fraction: float) -> Action:
    """Bet, or call and then raise, this fraction of the pot, as nearly as is legal."""
    return bet(view, view.bets[view.seat] + view.to_call + fraction * (view.pot + view.to_call))


def _roll(view: ViewRecord) -> float:
    return random_fraction(view.seat_rng)


def roll(view: View | ViewRecord) -> float:
    """A random number from 0 up to 1, from the bot's own stream."""
    check_view(view)
    return view.rng.random() if isinstance(view, View) else random_fraction(view.seat_rng)


Kernel(_roll, separate=False, nrt=False).stand_for(roll)
