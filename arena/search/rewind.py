"""Winding a hand back from a view, to see the table as it was at each earlier decision."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from arena.bot import action
from arena.bot.records import Record, new
from arena.bot.view_record import (
    BEST_BOARD,
    BET,
    BRING_IN,
    DREW,
    FOLDED,
    MAX_BOARD,
    RAISED,
    Chips,
    Rng,
    ViewRecord,
)
from arena.cards.streams import random_cards
from arena.engine.hand import act, first_to_act, proceed, start_betting, start_hand
from arena.engine.rebuild import HIDDEN_BYTES
from arena.engine.state import BETTING, OVER, SEAT_BYTES, Hand, has, view_in
from arena.engine.view import copy_view
from arena.jit.decorator import kernel, unchecked
from arena.jit.intrinsics import copy_bytes, count_bits, scratch, zero_bytes

spare_rng = scratch(Rng, 1)


class ForcedBets(Record):
    """What a view does not say about the start of its hand."""

    blinds: Chips
    dead_blind: int
    dead_antes: bool


@kernel
def show_real_cards(hand: Hand, view: ViewRecord) -> None:
    """Put the board and the up cards that really came in place of those that a replay dealt."""
    shared, hand.board = count_bits(hand.board), 0
    for i in range(min(shared, MAX_BOARD)):
        hand.board_order[i] = view.board_order[i]
        hand.board |= 1 << view.board_order[i]
    showing = -1
    for street in range(view.street, hand.street, -1):
        showing = view.up_before[street] if view.up_before[street] else showing
    for seat in range(view.seats):
        hand.up_cards[seat] = view.up_cards[seat] & showing
    for street in range(hand.street + 1):
        hand.up_before[street] = view.up_before[street]


@kernel
def restart_hand(hand: Hand, view: ViewRecord, forced: ForcedBets) -> None:
    """Post the forced bets of the view's hand again."""
    blinds, dead_antes = forced.blinds, forced.dead_antes
    zero_bytes(hand, HIDDEN_BYTES)
    copy_view(view_in(hand), view)
    copy_bytes(hand.stacks, view.starting_stacks, SEAT_BYTES)
    hand.carried, hand.dead_blind, hand.drawing = view.dead, forced.dead_blind, False
    hand.openers = 0  # the replay's hidden cards are not the real ones
    for seat in range(view.seats):
        dead = view.starting_stacks[seat] - view.stacks[seat] - view.committed[seat]
        hand.blinds[seat], hand.carried = blinds[seat], hand.carried - dead
        hand.antes[seat] = dead if dead_antes else view.ante * has(view.dealt, seat)
        hand.dues[seat] = 0 if dead_antes else dead
    hand.blind_step, hand.dead_antes = blinds[view.last_blind], dead_antes
    start_hand(hand)


@kernel(separate=True)
def replay_moves(hand: Hand, view: ViewRecord, forced: ForcedBets, count: int) -> bool:
    """Play a view's hand again, up to the decision after its first `count` moves.

    The hidden cards are arbitrary. Returns whether the moves fit these forced bets.
    """
    restart_hand(hand, view, forced)
    rng = spare_rng()[0]
    rng.state = np.uint64(0)
    for i in range(count + 1):
        proceed(hand)
        if hand.phase == OVER:
            return False
        show_real_cards(hand, view)
        first = hand.rules.streets[hand.street].first
        if hand.phase == BETTING and hand.acted == 0 and first in (BRING_IN, BEST_BOARD):
            hand.bet = hand.raises = 0
            start_betting(hand, first_to_act(hand))  # the real up cards say who is first
        if i == count:
            break
        move, code = view.history[i], action.CALL
        if hand.seat != move.seat or hand.street != move.street:
            return False
        if move.kind == DREW:
            code = action.DISCARD | random_cards(
                rng, hand.hole[hand.seat], move.amount * hand.drawing
            )
        elif move.kind in (BET, RAISED):
            code = action.RAISE_TO | move.amount
        elif move.kind == FOLDED:
            code = action.FOLD
        if act(hand, code) != move.kind or hand.history[i].amount != move.amount:
            return False
    return True


@kernel
def leads_to_view(hand: Hand, view: ViewRecord, forced: ForcedBets) -> bool:
    """Say whether these forced bets and the history leave the chips where the view shows them."""
    fits = replay_moves(hand, view, forced, view.history_length)
    for seat in range(view.seats):
        fits &= hand.stacks[seat] == view.stacks[seat]
    return fits and hand.pot == view.pot and hand.blinds_missing == view.blinds_missing


def _possible_blinds(view: Any) -> Iterator[tuple[dict[int, int], int]]:
    """Yield the blinds by seat and the dead small blind, for each way of posting them."""
    seats, last = int(view.seats), int(view.last_blind)
    earlier = [s % seats for s in range(last - 1, last - seats, -1) if view.dealt >> s % seats & 1]
    small, big, antes = view.small_blind, view.big_blind, view.ante * (len(earlier) + 1)
    if small:
        yield {earlier[0]: small, last: big}, 0
        yield {last: big}, small
        yield {earlier[1 % len(earlier)]: small, earlier[0]: big, last: 2 * big}, 0  # a straddle
        yield {earlier[0]: big, last: 2 * big}, small
        for newcomer in earlier[1:]:  # in a hand from a poker site, one may post out of turn
            yield {earlier[0]: small, last: big, newcomer: big}, 0
    yield {}, 0
    yield {last: big}, 0  # a blind on the button
    yield {earlier[0]: 2 * antes, last: 4 * antes}, 0  # draw poker's blind opening


class Rewinder:
    """Gives the hand of a view as it stood before any of its moves."""

    def __init__(self, view: ViewRecord) -> None:
        self.view, self.hand, self.forced = view, new(Hand), new(ForcedBets)

    def find_forced_bets(self) -> bool:
        """Find forced bets from which the history leads to the view, and say whether there are any.

        There are none if the history has forgotten its older half.
        """
        view, hand, forced = self.view, self.hand, self.forced
        if view.moves != view.history_length:
            return False
        for blinds, dead_blind in _possible_blinds(view):
            for seat in range(view.seats):
                forced.blinds[seat] = blinds.get(seat, 0)
            for dead_antes in (False, True) if view.ante else (False,):
                forced.dead_blind, forced.dead_antes = dead_blind, dead_antes
                if unchecked(leads_to_view)(hand, view, forced):
                    return True
        return False

    def before_move(self, number: int) -> Hand:
        """Return the hand before a move of the history. The next call overwrites it."""
        unchecked(replay_moves)(self.hand, self.view, self.forced, number)
        return self.hand
