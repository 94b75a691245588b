"""Low hands. As with high hands, the better hand is the larger number."""

from arena.bot.card import ALL_RANKS, EVERY_SUIT
from arena.cards.high import (
    ACE,
    FLUSH,
    HIGH_CARD,
    STRAIGHT,
    category_of,
    rank_by_pairs,
    rank_high,
    ranks_held,
    value_of,
)
from arena.intrinsics import count_bits
from arena.jit import kernel

LOW_CEILING = 1 << 30  # less a hand's high value, gives its low value
ACES = ACE * EVERY_SUIT
EIGHT_AND_BELOW = 0xFF  # with the ace low
WHEEL = ACE | 0b1111
NO_LOW = 0


@kernel
def aces_low(cards: int) -> int:
    """Move every rank up a bit and the aces to the bottom."""
    return (cards & ~ACES) << 1 | (cards & ACES) >> 12


@kernel
def lowest_five(ranks: int) -> int:
    rest = ranks
    for _ in range(5):
        rest &= rest - 1
    return ranks ^ rest


@kernel
def next_subset(subset: int, cards: int, size: int) -> int:
    """Step down through the subsets of `cards` of one size. Start from 0; 0 is also the end."""
    subset = (subset - 1) & cards
    while subset and count_bits(subset) != size:
        subset = (subset - 1) & cards
    return subset


@kernel
def rank_ace_to_five(cards: int) -> int:
    """Aces are low, pairs are bad, and straights and flushes do not count."""
    cards = aces_low(cards)
    ranks = ranks_held(cards)[0]
    if count_bits(ranks) >= 5:
        return LOW_CEILING - lowest_five(ranks)
    size = min(5, count_bits(cards))
    worst = LOW_CEILING
    five = next_subset(0, cards, size)
    while five:
        worst = min(worst, rank_by_pairs(five))
        five = next_subset(five, cards, size)
    return LOW_CEILING - worst


@kernel
def rank_eight_or_better(cards: int) -> int:
    """Ace to five, but it takes five different ranks of eight or below."""
    ranks = ranks_held(aces_low(cards))[0] & EIGHT_AND_BELOW
    return LOW_CEILING - lowest_five(ranks) if count_bits(ranks) >= 5 else NO_LOW


@kernel
def rank_deuce_to_seven(cards: int) -> int:
    """The worst high hand wins. The ace is only high, so A-5-4-3-2 is no straight."""
    size = min(5, count_bits(cards))
    worst = LOW_CEILING
    five = next_subset(0, cards, size)
    while five:
        value = rank_high(five)
        if ranks_held(five)[0] == WHEEL:
            value = value_of(HIGH_CARD if category_of(value) == STRAIGHT else FLUSH, 0, WHEEL)
        worst = min(worst, value)
        five = next_subset(five, cards, size)
    return LOW_CEILING - worst


@kernel
def badugi_value(cards: int) -> int:
    """The value of exactly these cards, or nothing if they repeat a rank or a suit."""
    ranks = ranks_held(aces_low(cards))[0]
    suits = 0
    for suit in range(4):
        suits += (cards >> (16 * suit) & ALL_RANKS) != 0
    size = count_bits(cards)
    return size << 13 | ALL_RANKS - ranks if count_bits(ranks) == size == suits else 0


@kernel
def best_badugi(cards: int) -> int:
    """The cards that play: the most of different ranks and suits, then the lowest."""
    best, best_value = 0, 0
    subset = cards
    while subset:
        value = badugi_value(subset)
        if value > best_value:
            best, best_value = subset, value
        subset = (subset - 1) & cards
    return best


@kernel
def rank_badugi(cards: int) -> int:
    return badugi_value(best_badugi(cards))
