"""Ordinary high hands, from a mask of cards.

A hand's value is `category << 26 | main ranks << 13 | kickers`, each set of ranks as a 13-bit
mask, so the better hand is the larger number. Any number of cards from one to nine will do.
"""

from arena.bot.card import ALL_RANKS, SUIT_BITS
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, highest_bit

CATEGORIES = (
    "high card",
    "one pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
    "five of a kind",
)
(
    HIGH_CARD,
    ONE_PAIR,
    TWO_PAIR,
    THREE_OF_A_KIND,
    STRAIGHT,
    FLUSH,
    FULL_HOUSE,
    FOUR_OF_A_KIND,
    STRAIGHT_FLUSH,
    FIVE_OF_A_KIND,
) = range(10)

RANK_BITS = 13
CATEGORY_SHIFT = 2 * RANK_BITS
ACE = 1 << 12


@kernel
def value_of(category: int, main: int, kickers: int) -> int:
    """Pack a hand's category, main ranks and kickers into one comparable number."""
    return category << CATEGORY_SHIFT | main << RANK_BITS | kickers


@kernel
def category_of(value: int) -> int:
    return value >> CATEGORY_SHIFT & 15


@kernel
def main_ranks(value: int) -> int:
    return value >> RANK_BITS & ALL_RANKS


@kernel
def suit_ranks(cards: int, suit: int) -> int:
    return cards >> (suit * SUIT_BITS) & ALL_RANKS


@kernel
def ranks_held(cards: int) -> tuple[int, int, int, int]:
    """The ranks held at least once, twice, three times and four times."""
    clubs, diamonds = suit_ranks(cards, 0), suit_ranks(cards, 1)
    hearts, spades = suit_ranks(cards, 2), suit_ranks(cards, 3)
    either_minor, both_minors = clubs | diamonds, clubs & diamonds
    either_major, both_majors = hearts | spades, hearts & spades
    return (
        either_minor | either_major,
        both_minors | both_majors | either_minor & either_major,
        both_minors & either_major | both_majors & either_minor,
        both_minors & both_majors,
    )


@kernel
def top(ranks: int) -> int:
    """The highest rank in a mask, or nothing."""
    return ranks & (1 << highest_bit(ranks | 1))


@kernel(inline=True)
def trim_to(ranks: int, count: int) -> int:
    """Drop up to two of the lowest ranks, to leave `count`. Seven cards need no more."""
    ranks &= ranks - (count_bits(ranks) > count)
    return ranks & ranks - (count_bits(ranks) > count)


@kernel
def top_few(ranks: int, count: int) -> int:
    """Return the highest `count` ranks of a mask."""
    ranks = trim_to(ranks, count)
    while count_bits(ranks) > count:
        ranks &= ranks - 1
    return ranks


@kernel
def straight_top(ranks: int) -> int:
    """The top card of the best straight, or nothing. The ace also plays below the deuce."""
    run = ranks << 1 | ranks >> 12
    return top((run & run << 1 & run << 2 & run << 3 & run << 4) >> 1)


@kernel
def straight_fillers(ranks: int) -> int:
    """The ranks that would make five in a row with these."""
    run, fillers = ranks << 1 | ranks >> 12, 0
    for gap in range(5):
        bottoms = -1
        for step in range(5):
            bottoms &= run >> step if step != gap else -1
        fillers |= bottoms << gap
    return (fillers >> 1 | (fillers & 1) << 12) & ALL_RANKS


@kernel
def rank_by_pairs(cards: int) -> int:
    """The best hand if straights and flushes do not count."""
    ranks, pairs, trips, quads = ranks_held(cards)
    if trips:
        if quads:
            return value_of(FOUR_OF_A_KIND, top(quads), top(ranks ^ top(quads)))
        if pairs != top(trips):
            return value_of(FULL_HOUSE, top(trips), top(pairs ^ top(trips)))
        return value_of(THREE_OF_A_KIND, trips, top_few(ranks ^ trips, 2))
    # HIGH_CARD, ONE_PAIR and TWO_PAIR are the number of pairs, which saves a branch that could
    # not be predicted.
    pairs = top_few(pairs, 2)
    category = count_bits(pairs)
    return value_of(category, pairs, top_few(ranks ^ pairs, 5 - 2 * category))


@kernel
def rank_high(cards: int) -> int:
    """Return the value of the best ordinary high hand in the cards."""
    value = rank_by_pairs(cards)
    straight = straight_top(ranks_held(cards)[0])
    value = max(value, value_of(STRAIGHT, straight, 0) if straight else 0)
    for suit in range(4):
        suited = suit_ranks(cards, suit)
        if count_bits(suited) >= 5:
            if straight_top(suited):
                return value_of(STRAIGHT_FLUSH, straight_top(suited), 0)
            return max(value, value_of(FLUSH, 0, top_few(suited, 5)))
    return value


@kernel(inline=True)
def if_five(suited: int) -> int:
    return suited if count_bits(suited) >= 5 else 0


@kernel(inline=True)
def rank_seven_unsuited(ranks: int, pairs: int, trips: int, quads: int) -> int:
    """Return the value of up to seven cards, given their `ranks_held`, if flushes do not count."""
    main = trim_to(pairs, 2)
    category, rest = count_bits(main), ranks
    kickers = 5 - 2 * category
    if trips:
        category, main, kickers = THREE_OF_A_KIND, top(trips), 2
        if pairs != main:
            category, rest, kickers = FULL_HOUSE, pairs, 1
    if quads:
        category, main, rest, kickers = FOUR_OF_A_KIND, quads, ranks, 1
    straight = straight_top(ranks)  # it leaves too few cards for a full house or four of a kind
    if straight:
        return value_of(STRAIGHT, straight, 0)
    return value_of(category, main, trim_to(rest ^ main, kickers))


@kernel(inline=True)
def flush_value(suited: int) -> int:
    """Return the value of the flush in up to seven ranks of one suit, or 0 if they are too few."""
    straight = straight_top(suited)
    if straight:
        return value_of(STRAIGHT_FLUSH, straight, 0)
    return value_of(FLUSH, 0, trim_to(suited, 5)) if count_bits(suited) >= 5 else 0


@kernel(inline=True)
def rank_seven(cards: int) -> int:
    """Do as `rank_high` does for up to seven cards, in steps that vector instructions can take."""
    suited = if_five(suit_ranks(cards, 0)) | if_five(suit_ranks(cards, 1))
    suited |= if_five(suit_ranks(cards, 2)) | if_five(suit_ranks(cards, 3))
    ranks, pairs, trips, quads = ranks_held(cards)
    return max(rank_seven_unsuited(ranks, pairs, trips, quads), flush_value(suited))
