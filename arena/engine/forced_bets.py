"""Antes and blinds."""

from arena.bot.view_record import MAX_SEATS, Chips
from arena.engine.state import ANTE, BLIND, DUES, Hand, has, report, take_chips, wager
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, lowest_bit


@kernel
def seats_owing(chips: Chips) -> int:
    seats = 0
    for seat in range(MAX_SEATS):
        seats |= (chips[seat] > 0) << seat
    return seats


@kernel
def post_antes(hand: Hand) -> None:
    for seat in range(hand.seats):
        if hand.antes[seat] and has(hand.dealt, seat):
            report(hand, ANTE, seat, hand.antes[seat])
            hand.antes[seat] = take_chips(hand, seat, hand.antes[seat])
            hand.antes_posted += hand.antes[seat]
            if hand.dead_antes:
                hand.dead += hand.antes[seat]
            else:  # a part of an ante wins only that much from each player
                hand.committed[seat] += hand.antes[seat]


@kernel
def post_dues(hand: Hand) -> None:
    """Collect what those who folded out of a carried pot must pay to be dealt in."""
    for seat in range(hand.seats):
        if hand.dues[seat] and has(hand.dealt, seat):
            report(hand, DUES, seat, hand.dues[seat])
            hand.dead += take_chips(hand, seat, hand.dues[seat])
        hand.dues[seat] = 0


@kernel
def post_blinds(hand: Hand) -> None:
    """Post the blinds and any straddle.

    A short blind is posted as far as it goes, but the others must still call all of it.
    """
    hand.blinds_missing, seats = hand.dead_blind, seats_owing(hand.blinds)
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        blind = hand.blinds[seat]
        report(hand, BLIND, seat, blind)
        hand.blinds_missing += blind - wager(hand, seat, blind)
        hand.bet = max(hand.bet, blind)
    hand.raises = int(hand.bet >= hand.small_bet)  # a straddle is a bigger blind, not a raise


@kernel
def post_forced_bets(hand: Hand) -> None:
    """Post the antes, the blinds and any dues, in the order that the rules give."""
    hand.pot = hand.dead = hand.carried
    if hand.carried:
        post_dues(hand)
    hand.carried = 0
    payers = count_bits(seats_owing(hand.antes))
    if payers > 1:
        post_antes(hand)
    post_blinds(hand)
    if payers == 1:  # a big-blind ante comes after the blind, and is dead money (TDA RP-11)
        hand.dead_antes = True
        post_antes(hand)
