"""Renaming a view's suits into a standard order, so that their real names cannot matter."""

import numpy as np

from arena.bot.card import ALL_RANKS, SUIT_BITS
from arena.bot.records import Array
from arena.bot.view_record import ViewRecord
from arena.cards.high import suit_ranks
from arena.cards.rankings import BOTH_JOKERS
from arena.cards.streams import mix, scale
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, lowest_bit, scratch

TIE_BREAK_BITS = 32
suit_numbers = scratch(int, 4)


@kernel
def first_board_cards(view: ViewRecord) -> int:
    """Count the shared cards that come together first, as a flop's do, and so have no order."""
    for street in range(view.rules.street_count):
        if view.rules.streets[street].board:
            return view.rules.streets[street].board
    return 0


@kernel
def suit_key(view: ViewRecord, suit: int) -> int:
    """Return a number that orders the suits: by your own cards, and then by the board's.

    Its low bits are a hash of everything else that the view shows of the suit. So two suits have
    the same key only if swapping them would change nothing.
    """
    own = suit_ranks(view.hole | view.up_cards[view.seat], suit)
    rest = mix(
        np.uint64(suit_ranks(view.discarded, suit) << 13 | suit_ranks(view.rules.deck, suit))
    )
    for offset in range(view.seats):
        showing = view.up_cards[(view.seat + offset) % view.seats]
        rest = mix(rest + np.uint64(suit_ranks(showing, suit) + 1))
    for i in range(first_board_cards(view), count_bits(view.board)):
        rest = mix(rest + np.uint64(suit_ranks(1 << view.board_order[i], suit) + 1))
    key = (count_bits(own) << 13 | own) << 13 | suit_ranks(view.board, suit)
    return key << TIE_BREAK_BITS | scale(rest, 1 << TIE_BREAK_BITS)


@kernel(separate=True)
def order_suits(view: ViewRecord, standard: Array[int]) -> None:
    """Fill in each suit's standard number. The suit in which you hold most becomes 3."""
    keys = suit_numbers()
    for suit in range(4):
        keys[suit] = suit_key(view, suit)
    for suit in range(4):
        standard[suit] = 0
        for other in range(4):
            standard[suit] += keys[other] < keys[suit] + (other < suit)


@kernel
def renamed(cards: int, standard: Array[int]) -> int:
    """Return a mask of cards with each suit replaced by its standard one. Jokers have no suit."""
    result = cards & BOTH_JOKERS
    for suit in range(4):
        result |= (cards >> (suit * SUIT_BITS) & ALL_RANKS) << (standard[suit] * SUIT_BITS)
    return result


@kernel
def restored(cards: int, standard: Array[int]) -> int:
    """Undo `renamed`."""
    result = cards & BOTH_JOKERS
    for suit in range(4):
        result |= (cards >> (standard[suit] * SUIT_BITS) & ALL_RANKS) << (suit * SUIT_BITS)
    return result


@kernel(separate=True)
def rename_suits(view: ViewRecord) -> None:
    """Give every card of a view its standard suit, in place."""
    standard = suit_numbers()
    order_suits(view, standard)
    for i in range(count_bits(view.board)):
        view.board_order[i] = lowest_bit(renamed(1 << view.board_order[i], standard))
    for seat in range(view.seats):
        view.up_cards[seat] = renamed(view.up_cards[seat], standard)
    view.hole, view.board = renamed(view.hole, standard), renamed(view.board, standard)
    view.discarded = renamed(view.discarded, standard)
    view.rules.deck = renamed(view.rules.deck, standard)
    view.rules.wild = renamed(view.rules.wild, standard)
