"""High hands with wild cards, and the short deck's order of hands."""

from arena.bot.card import ALL_RANKS
from arena.cards.high import (
    ACE,
    FIVE_OF_A_KIND,
    FLUSH,
    FOUR_OF_A_KIND,
    FULL_HOUSE,
    ONE_PAIR,
    STRAIGHT,
    STRAIGHT_FLUSH,
    THREE_OF_A_KIND,
    category_of,
    rank_by_pairs,
    ranks_held,
    suit_ranks,
    top,
    top_few,
    value_of,
)
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits

DEUCE, SIX = 0, 4  # as bit numbers
FIVE_IN_A_ROW, FOUR_IN_A_ROW = 0b11111, 0b1111
ORDER_SHIFT = 30  # a category's place in this game's order goes above the ordinary value


@kernel
def in_order(value: int, short: bool, trips_high: bool) -> int:
    """Put a hand's category in its place in this game's order of hands.

    In a short deck a flush beats a full house, and in some houses trips beat a straight.
    """
    place = category_of(value)
    if short and (place == FLUSH or place == FULL_HOUSE):
        place = FLUSH + FULL_HOUSE - place
    if trips_high and (place == STRAIGHT or place == THREE_OF_A_KIND):
        place = STRAIGHT + THREE_OF_A_KIND - place
    return place << ORDER_SHIFT | value


@kernel
def wild_straight_top(ranks: int, wilds: int, lowest: int) -> int:
    if count_bits(ranks) + wilds < 5:
        return 0
    for bottom in range(8, lowest - 1, -1):
        if count_bits(ranks & FIVE_IN_A_ROW << bottom) + wilds >= 5:
            return 1 << (bottom + 4)
    if count_bits(ranks & (ACE | FOUR_IN_A_ROW << lowest)) + wilds >= 5:
        return 1 << (lowest + 3)
    return 0


@kernel
def reachable(cards: int, size: int, wilds: int) -> int:
    """The ranks of which `size` can be held, using at most `wilds` wild cards."""
    needed = size - wilds
    if needed <= 0:
        return ALL_RANKS
    return ranks_held(cards)[needed - 1] if needed <= 4 else 0


@kernel
def wild_rank_by_pairs(cards: int, wilds: int) -> int:
    """Rank a hand with wild cards, leaving out straights and flushes.

    Wild cards do the most good all on one rank, so two pair never comes of them.
    """
    if wilds == 0:
        return rank_by_pairs(cards)
    ranks, pairs, _, _ = ranks_held(cards)
    fives = top(reachable(cards, 5, wilds))
    if fives:
        return value_of(FIVE_OF_A_KIND, fives, 0)
    quads = top(reachable(cards, 4, wilds))
    if quads:
        return value_of(FOUR_OF_A_KIND, quads, top(ranks & ~quads))
    trips = top(reachable(cards, 3, wilds))
    if trips and pairs & ~trips:
        return value_of(FULL_HOUSE, trips, top(pairs & ~trips))
    if trips:
        return value_of(THREE_OF_A_KIND, trips, top_few(ranks & ~trips, 2))
    pair = top(reachable(cards, 2, wilds))
    return value_of(ONE_PAIR, pair, top_few(ranks & ~pair, 3))


@kernel
def rank_wild(cards: int, wilds: int, short: bool, trips_high: bool) -> int:
    """The best high hand from some natural cards and a number of wild ones."""
    lowest = SIX if short else DEUCE
    best = in_order(wild_rank_by_pairs(cards, wilds), short, trips_high)
    straight = wild_straight_top(ranks_held(cards)[0], wilds, lowest)
    if straight:
        best = max(best, in_order(value_of(STRAIGHT, straight, 0), short, trips_high))
    for suit in range(4):
        suited = suit_ranks(cards, suit)
        if count_bits(suited) + wilds >= 5:
            straight = wild_straight_top(suited, wilds, lowest)
            # A wild card cannot repeat a card in the hand: it takes the best rank missing.
            flush = top_few(suited | top_few(ALL_RANKS ^ suited, wilds), 5)
            value = value_of(STRAIGHT_FLUSH, straight, 0) if straight else value_of(FLUSH, 0, flush)
            best = max(best, in_order(value, short, trips_high))
    return best
