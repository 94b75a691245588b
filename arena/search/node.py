"""The kernels behind `HandState`: a hand that also stops before each card, until one is named."""

from typing import Annotated

import numpy as np

from arena.bot.records import Array, Record, offset_of
from arena.bot.view_record import ILLEGAL, Rng, ViewRecord
from arena.cards.streams import mix, random_cards, random_word
from arena.encoding.actions import list_actions
from arena.encoding.information import information_hash
from arena.encoding.network import MAX_ACTIONS
from arena.encoding.plan import Plan
from arena.engine.dealer import give_cards, muck_discards, refill_stub, turn_over
from arena.engine.hand import act, end_round, finish_dealing
from arena.engine.rebuild import rebuild_hand, unknown_cards
from arena.engine.redeal import MASK_BITS, card_numbers, swap_cards
from arena.engine.showdown import settle
from arena.engine.state import (
    BETTING,
    DEALING,
    DRAWING,
    NOBODY,
    OVER,
    ROUND_OVER,
    Hand,
    next_seat,
    view_in,
)
from arena.engine.view import copy_view, view_for
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, lowest_bit, part, scratch

CHANCE = -1
"""What `HandState.to_act` is when the next move is a card."""
FINISHED, REFUSED = -2, -3  # these too stand in place of a seat to act


class Node(Record):
    """A point in a hand's tree. Its memory may end with the last move of the history."""

    stub: int  # the cards that may come
    cards_due: int  # before anybody acts again
    dealing_to: int  # a seat, or NOBODY for the board
    stream: np.uint64  # from which the views' random numbers come
    # The view that the hand was rebuilt from keeps its own random numbers.
    source_hash: int
    source_rng: np.uint64
    source_seat: int
    # Cards that this view left open and that nobody holds: the stub, and a guess at the discards.
    unplaced: int
    hand: Hand


class Codes(Record):
    """The code of each numbered action. Its memory may end with a layout's last one."""

    codes: Annotated[Array[int], MAX_ACTIONS]


STREAM_START, HAND_START = offset_of(Node, "stream"), offset_of(Node, "hand")
HISTORY_START = HAND_START + offset_of(Hand, "history")
spare_rng = scratch(Rng, 1)


@kernel
def stub_of(hand: Hand) -> int:
    """Return the cards that may come. The board that the engine has set aside is among them."""
    deck, stub = hand.deck, 0
    for i in range(deck.left):
        stub |= 1 << deck.cards[i]
    for i in range(count_bits(hand.board), hand.rules.board_cards):
        stub |= 1 << deck.board[i]
    return stub


@kernel
def take_card(hand: Hand, card: int, for_board: bool) -> None:
    """Take a card out of the stub. The card that was next takes its place."""
    deck, shown = hand.deck, count_bits(hand.board)
    if for_board and shown < hand.rules.board_cards:
        next_card = deck.board[shown]
    else:
        deck.left -= 1
        next_card = deck.cards[deck.left]
    for i in range(deck.left):
        if deck.cards[i] == card:
            deck.cards[i] = next_card
    for i in range(shown, hand.rules.board_cards):
        if deck.board[i] == card:
            deck.board[i] = next_card


@kernel
def board_due(hand: Hand) -> int:
    """Return how many of this street's board cards are still to come."""
    size = hand.board_owed
    for street in range(hand.street):
        size += hand.rules.streets[street].board
    return size - count_bits(hand.board)


@kernel
def find_next_card(node: Node) -> None:
    """Work out who gets the next card: each seat all of its own from the left of the button, and
    then the board."""
    hand, seat = node.hand, node.hand.button
    node.dealing_to, node.cards_due = NOBODY, board_due(hand)
    for _ in range(count_bits(hand.live)):
        seat = next_seat(hand.live, seat)
        node.cards_due += hand.owed[seat]
        if hand.owed[seat] and node.dealing_to == NOBODY:
            node.dealing_to = seat
    seat = node.dealing_to
    if seat != NOBODY and hand.rules.streets[hand.street].draw:
        if hand.owed[seat] == hand.drawn[seat]:
            refill_stub(hand, seat)


@kernel(separate=True)
def advance(node: Node) -> int:
    """Do the dealer's work up to the next card or decision. Returns a seat, CHANCE or FINISHED."""
    hand = node.hand
    while hand.phase >= DEALING:
        if hand.phase == ROUND_OVER:
            end_round(hand)
        elif hand.phase == DEALING:
            find_next_card(node)
            if node.cards_due:
                node.stub = stub_of(hand)
                return CHANCE
            if hand.rules.streets[hand.street].draw:
                muck_discards(hand)
            finish_dealing(hand)
        else:
            settle(hand)
    return FINISHED if hand.phase == OVER else hand.seat


@kernel(separate=True)
def take_back_discard(node: Node, card: int) -> None:
    """Put a card that was only guessed to be a discard into the stub, in place of a random one."""
    hand, rng, becomes = node.hand, spare_rng()[0], card_numbers()
    rng.state = node.stream + np.uint64(node.unplaced)
    other = lowest_bit(random_cards(rng, node.stub & node.unplaced, 1))
    for each in range(MASK_BITS):
        becomes[each] = each
    becomes[card], becomes[other] = other, card
    swap_cards(hand, becomes, hand.players[node.source_seat])


@kernel
def deal_card(node: Node, card: int) -> int:
    """Deal a card, given as its place in a mask. Returns who is next, or REFUSED."""
    hand, seat = node.hand, node.dealing_to
    if not node.stub >> card & 1:
        if not (node.unplaced >> card & 1 and node.stub & node.unplaced):
            return REFUSED
        take_back_discard(node, card)
    node.unplaced &= ~(1 << card)
    take_card(hand, card, seat == NOBODY)
    if seat == NOBODY:
        turn_over(hand, card)
    else:
        face_up = hand.owed[seat] <= hand.rules.streets[hand.street].up
        hand.owed[seat] -= 1
        give_cards(hand, seat, (not face_up) << card, face_up << card)
    return advance(node)


@kernel
def play_action(node: Node, code: int) -> int:
    """Play an action at a player's turn. Returns who is next, or REFUSED."""
    return REFUSED if act(node.hand, code) == ILLEGAL else advance(node)


@kernel
def list_codes(node: Node, plan: Plan, out: Codes) -> None:
    """Fill in the code of each numbered action, as an environment would for the seat to act."""
    hand = node.hand
    view = view_in(hand)
    view.hole, view.stack = hand.hole[hand.seat], hand.stacks[hand.seat]
    list_actions(plan, view, part(out.codes[:], 0, plan.actions))


@kernel
def show_seat(node: Node, seat: int, view: ViewRecord) -> None:
    """Copy out a seat's view. If it is not that seat's turn, the view has no options."""
    hand = node.hand
    copy_view(view, view_for(hand, seat, node.stream))
    if seat != hand.seat or not (hand.phase == BETTING or hand.phase == DRAWING):
        view.seat, view.phase, view.can_raise, view.drawing = seat, OVER, False, False
        view.to_call = view.min_raise_to = view.max_raise_to = 0
    known = information_hash(view)
    view.seat_rng.state = mix(view.seat_rng.state + np.uint64(known))
    if known == node.source_hash:
        view.seat_rng.state = node.source_rng


@kernel
def rebuild_node(node: Node, view: ViewRecord, holes: Array[int], seed: int) -> None:
    """Start a node from a view. See `rebuild_hand`."""
    rng = spare_rng()[0]
    rng.state = np.uint64(seed)
    rebuild_hand(node.hand, view, holes, rng)
    node.stream = random_word(rng)
    node.source_hash, node.source_rng = information_hash(view), view.seat_rng.state
    node.source_seat, node.unplaced = view.seat, unknown_cards(view)
    for seat in range(view.seats):
        node.unplaced &= ~node.hand.hole[seat]
