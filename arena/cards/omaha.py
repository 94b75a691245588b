"""Omaha hands: exactly two of a player's cards, with exactly three of the board's.

These read the best hand off the ranks that each side holds, rather than try sixty hands. They need
at least two hole cards and three on the board, and no wild cards.
"""

from arena.cards.high import (
    FLUSH,
    FOUR_OF_A_KIND,
    FULL_HOUSE,
    HIGH_CARD,
    ONE_PAIR,
    STRAIGHT,
    STRAIGHT_FLUSH,
    THREE_OF_A_KIND,
    TWO_PAIR,
    ranks_held,
    suit_ranks,
    top,
    top_few,
    value_of,
)
from arena.cards.low import EIGHT_AND_BELOW, LOW_CEILING, NO_LOW, aces_low
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, highest_bit


@kernel(inline=True)
def omaha_straight_top(own: int, shared: int) -> int:
    """Return the top card of the best straight with two own ranks and three shared, or nothing."""
    own, shared = own << 1 | own >> 12, shared << 1 | shared >> 12  # the ace also plays low
    run = own | shared
    bottoms = run & run >> 1 & run >> 2 & run >> 3 & run >> 4
    while bottoms:
        bottom = highest_bit(bottoms)
        if (count_bits(own >> bottom & 31) >= 2) & (count_bits(shared >> bottom & 31) >= 3):
            return 8 << bottom
        bottoms ^= 1 << bottom
    return 0


@kernel(inline=True)
def value_if(made: bool, category: int, main: int, kickers: int) -> int:
    """Return a hand's value if it is made, or else 0. A branch would often be mispredicted."""
    return value_of(category, main, kickers) * made


@kernel
def rank_omaha_trips(hole: int, board: int) -> int:
    """Return the value of the best hand with three or four of a kind, if there is one."""
    own, own_pairs, _, _ = ranks_held(hole)
    shared, shared_pairs, shared_trips, _ = ranks_held(board)
    quads = top(own_pairs & shared_pairs | own & shared_trips)
    if quads:
        kickers = (shared if quads & own_pairs & shared_pairs else own) & ~quads
        return value_of(FOUR_OF_A_KIND, quads, top(kickers))
    # The three of a kind takes two, one or none of the hole cards.
    best = 0
    trips = top(own_pairs & shared)
    if trips:
        pair = top(shared_pairs)
        best = value_of(THREE_OF_A_KIND, trips, top_few(shared ^ trips, 2))
        best = max(best, value_if(pair != 0, FULL_HOUSE, trips, pair))
    trips = top(own & shared_pairs)
    if trips:
        pair = top(own & shared ^ trips)
        best = max(best, value_of(THREE_OF_A_KIND, trips, top(own ^ trips) | top(shared ^ trips)))
        best = max(best, value_if(pair != 0, FULL_HOUSE, trips, pair))
    trips = top(shared_trips)
    if trips:
        best = max(best, value_of(THREE_OF_A_KIND, trips, top_few(own, 2)))
        best = max(best, value_if(own_pairs != 0, FULL_HOUSE, trips, top(own_pairs)))
    return best


@kernel(inline=True)
def rank_omaha_pairs(hole: int, board: int) -> int:
    """Return the value of the best hand if straights and flushes do not count."""
    own, own_pairs, _, _ = ranks_held(hole)
    shared, shared_pairs, shared_trips, _ = ranks_held(board)
    if own_pairs & shared | own & shared_pairs | shared_trips:
        return rank_omaha_trips(hole, board)
    # A pair is in the hand, on the board, or split between the two. No rank is in two such pairs.
    pocket, on_board, split = top(own_pairs), top(shared_pairs), top(own & shared)
    second_split = top(own & shared ^ split)
    if on_board:
        return max(
            value_of(ONE_PAIR, on_board, top_few(own, 2) | top(shared ^ on_board)),
            value_if(pocket != 0, TWO_PAIR, pocket | on_board, top(shared ^ on_board)),
            value_if(split != 0, TWO_PAIR, split | on_board, top(own ^ split)),
            value_if(
                second_split != 0,
                TWO_PAIR,
                split | second_split,
                top(shared ^ split ^ second_split),
            ),
        )
    if second_split:
        return value_of(TWO_PAIR, split | second_split, top(shared ^ split ^ second_split))
    # Otherwise the best two hole cards play with the best three of the board.
    pair = max(pocket, split)
    from_hole = top_few(own ^ pair, 2 - (pair != 0)) * ((pair == 0) | (pair != pocket))
    from_board = top_few(shared & ~pair, 3 - (pair & shared != 0))
    return value_of(ONE_PAIR if pair else HIGH_CARD, pair, from_hole | from_board)


@kernel
def rank_omaha_high(hole: int, board: int) -> int:
    """Return the value of the best high hand."""
    straight = omaha_straight_top(ranks_held(hole)[0], ranks_held(board)[0])
    value = max(rank_omaha_pairs(hole, board), value_if(straight != 0, STRAIGHT, straight, 0))
    for suit in range(4):
        own, shared = suit_ranks(hole, suit), suit_ranks(board, suit)
        if min(count_bits(own) + 1, count_bits(shared)) >= 3:
            straight = omaha_straight_top(own, shared)
            flush = value_of(FLUSH, 0, top_few(own, 2) | top_few(shared, 3))
            value = max(value, flush, value_if(straight != 0, STRAIGHT_FLUSH, straight, 0))
    return value


@kernel(inline=True)
def without_lowest(ranks: int) -> int:
    return ranks & ranks - 1


@kernel
def rank_omaha_low(hole: int, board: int) -> int:
    """Return the value of the best eight-or-better low, or NO_LOW."""
    own = ranks_held(aces_low(hole))[0] & EIGHT_AND_BELOW
    shared = ranks_held(aces_low(board))[0] & EIGHT_AND_BELOW
    if min(count_bits(own) + 3, count_bits(shared) + 2, count_bits(own | shared)) < 5:
        return NO_LOW
    best = NO_LOW
    while own:
        first, own = own & -own, without_lowest(own)
        seconds = own
        while seconds:
            two, seconds = first | seconds & -seconds, without_lowest(seconds)
            rest = shared & ~two
            three = rest ^ without_lowest(without_lowest(without_lowest(rest)))
            best = max(best, (LOW_CEILING - (two | three)) * (count_bits(three) == 3))
    return best
