"""Low hands. As with high hands, the better hand is the larger number."""

from arena.bot.card import ALL_RANKS, EVERY_SUIT
from arena.cards.high import (
    ACE,
    FLUSH,
    HIGH_CARD,
    STRAIGHT,
    STRAIGHT_FLUSH,
    rank_by_pairs,
    rank_high,
    ranks_held,
    suit_ranks,
    value_of,
)
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits

LOW_CEILING = 1 << 30  # less a hand's high value, gives its low value
ACES = ACE * EVERY_SUIT
EIGHT_AND_BELOW = 0xFF  # with the ace low
FIVE, WHEEL = 0b1000, ACE | 0b1111
NO_LOW = 0
NO_CARD = 1 << 13  # above the king: stands for leaving a suit out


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
    """Return the value of the best ace-to-five low.

    Aces are low, pairs are bad, and straights and flushes do not count.
    """
    cards = aces_low(cards)
    ranks, pairs, _, _ = ranks_held(cards)
    if count_bits(ranks) >= 5:
        return LOW_CEILING - lowest_five(ranks)
    # Every rank plays once, and the rest are the repeats that make the least: with one to add, the
    # lowest pair; with two, the lowest two pairs if there are two.
    missing = min(count_bits(cards), 5) - count_bits(ranks)
    if missing <= 2 and count_bits(pairs) >= missing:
        chosen = pairs & -pairs if missing else 0
        chosen |= (pairs ^ chosen) & -(pairs ^ chosen) if missing == 2 else 0
        return LOW_CEILING - value_of(missing, chosen, ranks ^ chosen)
    if count_bits(cards) <= 5:
        return LOW_CEILING - rank_by_pairs(cards)
    worst = LOW_CEILING
    five = next_subset(0, cards, 5)
    while five:
        worst = min(worst, rank_by_pairs(five))
        five = next_subset(five, cards, 5)
    return LOW_CEILING - worst


@kernel
def rank_eight_or_better(cards: int) -> int:
    """Return the value of the best low of five different ranks, eight or below; or NO_LOW."""
    ranks = ranks_held(aces_low(cards))[0] & EIGHT_AND_BELOW
    return LOW_CEILING - lowest_five(ranks) if count_bits(ranks) >= 5 else NO_LOW


@kernel(inline=True)
def with_ace_high(value: int) -> int:
    """Return the value that five cards have if A-5-4-3-2 is no straight."""
    if value == value_of(STRAIGHT, FIVE, 0):
        return value_of(HIGH_CARD, 0, WHEEL)
    return value_of(FLUSH, 0, WHEEL) if value == value_of(STRAIGHT_FLUSH, FIVE, 0) else value


@kernel
def rank_deuce_to_seven(cards: int) -> int:
    """Return the value of the best deuce-to-seven low.

    The worst high hand wins. The ace is only high, so A-5-4-3-2 is no straight.
    """
    worst = LOW_CEILING
    five = next_subset(0, cards, min(5, count_bits(cards)))
    while five:
        worst = min(worst, with_ace_high(rank_high(five)))
        five = next_subset(five, cards, 5) if five != cards else 0
    return LOW_CEILING - worst


@kernel
def badugi_ranks(cards: int) -> tuple[int, int]:
    """Return the value and the cards of the best badugi. The aces must have been moved low.

    A badugi takes at most one card from each suit, all of different ranks. More cards beat fewer,
    and then the lowest wins.
    """
    best, playing = 0, 0
    clubs = suit_ranks(cards, 0) | NO_CARD
    while clubs:
        club = clubs & -clubs
        clubs ^= club
        diamonds = suit_ranks(cards, 1) & ~club | NO_CARD
        while diamonds:
            diamond = diamonds & -diamonds
            diamonds ^= diamond
            hearts = suit_ranks(cards, 2) & ~(club | diamond) | NO_CARD
            while hearts:
                heart = hearts & -hearts
                hearts ^= heart
                spades = suit_ranks(cards, 3) & ~(club | diamond | heart)
                spade = spades & -spades
                ranks = (club | diamond | heart | spade) & ALL_RANKS
                value = count_bits(ranks) << 13 | ALL_RANKS - ranks
                if value > best:
                    best, playing = value, club | diamond << 16 | heart << 32 | spade << 48
    return best, playing & cards


@kernel
def best_badugi(cards: int) -> int:
    """Return the cards that play in the best badugi."""
    playing = badugi_ranks(aces_low(cards))[1]
    return (playing & ~EVERY_SUIT) >> 1 | (playing & EVERY_SUIT) << 12


@kernel
def rank_badugi(cards: int) -> int:
    return badugi_ranks(aces_low(cards))[0]
