"""Moves that take a policy to spots which its own play would never reach.

A forced move is not learnt from, but everybody's replies to it are.
"""

import math

import numpy as np

from arena import helpers
from arena.bot import action
from arena.bot.records import Record
from arena.bot.view_record import Rng
from arena.cards.streams import mix, philox, random_fraction, scale
from arena.engine.state import Hand, view_in
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits
from arena.tournament.state import Tournament

# In the place of a table's number, like the streams of `tournament.seating`.
SCRIPT_STREAM, BLUFF_STREAM = -102, -103
LIMP, CALL_DOWN, RAISE, SHOVE = range(4)
SCRIPTS = (LIMP, LIMP, CALL_DOWN, CALL_DOWN, CALL_DOWN, RAISE, SHOVE)  # each is as likely
PASSIVE_SEATS, AGGRESSIVE_SEATS = 70, 25  # the percentage of seats that follow such a script
SMALLEST_ODD_BET, LARGEST_ODD_BET = 0.4, 3.0  # times the size that was chosen
STREETS = 4  # of hold'em, which the bluffer's habits are set for
EARLY_BLUFFS, LATE_BLUFFS = 0.1, 0.6  # a bluffer's chance of raising, before its street and from it
SMALLEST_BLUFF, LARGEST_BLUFF = 0.15, 2.5  # in pots
ALL_IN_BLUFFS = 0.1  # their share on the first street, and how much it grows with each


class Forcing(Record):
    """How often each kind of move is forced. These are the hyperparameters of the same names."""

    odd_bets: float
    scripted_hands: float
    bluffed_hands: float


@kernel
def scripted_action(share: float, rng: Rng, tournament: Tournament, hand: Hand) -> int:
    """Return the action of a seat that follows a script in this hand, or else NO_ACTION.

    In a scripted hand some of the seats limp, call down, raise or move all in with any cards, so
    that the others learn spots which good play never reaches.
    """
    words = philox(tournament.card_key, tournament.deal, SCRIPT_STREAM, hand.hand_number, 0)
    if hand.drawing or scale(words[0], 1 << 30) >= share * (1 << 30):
        return action.NO_ACTION
    script = SCRIPTS[scale(words[1], len(SCRIPTS))]
    if scale(mix(words[2] + np.uint64(hand.seat)), 100) >= (
        PASSIVE_SEATS if script < RAISE else AGGRESSIVE_SEATS
    ):
        return action.NO_ACTION
    if script == LIMP:
        return action.CALL if hand.aggressor < 0 and hand.street == 0 else action.NO_ACTION
    if script == CALL_DOWN:
        return action.CALL
    if script == SHOVE:
        return action.ALL_IN if random_fraction(rng) < 0.5 else action.NO_ACTION
    return helpers.bet_pot(view_in(hand), 1.5 * random_fraction(rng))  # type: ignore[return-value]


@kernel
def bluffers_action(share: float, rng: Rng, tournament: Tournament, hand: Hand) -> int:
    """Return the action of the seat that bluffs in this hand, or else NO_ACTION.

    With any cards, it mostly calls until one street, and mostly raises from there. The policy may
    take over on a later street, and so learns to play on with a hopeless hand. It also decides
    whenever it cannot raise.
    """
    words = philox(tournament.card_key, tournament.deal, BLUFF_STREAM, hand.hand_number, 0)
    if hand.drawing or scale(words[0], 1 << 30) >= share * (1 << 30):
        return action.NO_ACTION
    view = view_in(hand)
    if count_bits(view.dealt & ((1 << hand.seat) - 1)) != scale(words[1], count_bits(view.dealt)):
        return action.NO_ACTION
    last_forced_street = scale(words[2], 2 * (STREETS - 1))  # in half of the hands, none is left
    if hand.street > last_forced_street or not view.can_raise:
        return action.NO_ACTION
    bluffing_street = scale(words[3], STREETS)
    if random_fraction(rng) >= (EARLY_BLUFFS if hand.street < bluffing_street else LATE_BLUFFS):
        return action.CALL
    if random_fraction(rng) < ALL_IN_BLUFFS * (1 + hand.street):
        return action.ALL_IN
    spread = math.pow(LARGEST_BLUFF / SMALLEST_BLUFF, random_fraction(rng))
    return helpers.bet_pot(view, SMALLEST_BLUFF * spread)  # type: ignore[return-value]


@kernel
def odd_bet(rng: Rng, hand: Hand, code: int) -> int:
    """Return a raise of about the size of this one, from 0.4 to 3 times as large."""
    spread = math.pow(LARGEST_ODD_BET / SMALLEST_ODD_BET, random_fraction(rng))
    total = hand.bet + ((code & action.PAYLOAD) - hand.bet) * SMALLEST_ODD_BET * spread
    return helpers.bet(view_in(hand), total)  # type: ignore[return-value]


@kernel
def forced_action(
    forcing: Forcing, rng: Rng, tournament: Tournament, hand: Hand, chosen_raise: int
) -> int:
    """Return the action to take in the place of the policy's own, or else NO_ACTION.

    `chosen_raise` is the policy's own if that is a raise short of all in, or else NO_ACTION.
    """
    forced = action.NO_ACTION
    if forcing.scripted_hands:
        forced = scripted_action(forcing.scripted_hands, rng, tournament, hand)
    if forcing.bluffed_hands and not forced:
        forced = bluffers_action(forcing.bluffed_hands, rng, tournament, hand)
    if chosen_raise and not forced and random_fraction(rng) < forcing.odd_bets:
        forced = odd_bet(rng, hand, chosen_raise)
    return forced
