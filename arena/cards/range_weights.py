"""A range as an array of words, in which compiled code looks up a hand's weight in any game.

Each term is an entry: its position in the range, and below that its weight. So the largest entry
that fits a hand is that of the last term. The array holds a header, the entries of two-card hands
in a table, and then a row for each other term.
"""

from functools import lru_cache
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from arena.bot.card import EVERY_SUIT, FULL_DECK, RANKS, SUIT_BITS, SUITS
from arena.bot.records import Array
from arena.bot.view_record import QUANTILES, Rules
from arena.cards.high import suit_ranks
from arena.cards.range_terms import ANY_SUITS, Best, Pattern
from arena.cards.ranges import holdem_masks, read_range
from arena.cards.rankings import is_high
from arena.cards.starting import counted_percentile, starting_percentile
from arena.errors import InputError, brief
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, lowest_bit

RangeWords = Annotated[Array[int], "readonly"]

WHOLE = 60_000  # the weight 1. Halves, thirds and four decimals are then exact.
WEIGHT_BITS = 16
MAX_TERMS = 2**15 - 1
# A word of the table holds two entries. The low half is for hold'em, whose percentages are lists of
# hands. The high half is for other games, which find their percentages among the rows.
ROW_COUNT, LONGEST, TABLE = 0, 1, 2
CARDS_A_SUIT = len(RANKS) + 1  # with a place for a joker
PAIRS = (len(SUITS) * CARDS_A_SUIT) * (len(SUITS) * CARDS_A_SUIT - 1) // 2
ROWS = TABLE + PAIRS
ENTRY, KIND, CARDS, RANK_COUNTS, ROW_WORDS = range(5)
LEAST, MOST = CARDS, RANK_COUNTS  # of a percentage, in millionths
PERCENTAGE = ANY_SUITS - 1  # any other kind of row is a pattern's suitedness
MAX_PARAMETER_ROWS = 64
PARAMETER_WORDS = ROWS + MAX_PARAMETER_ROWS * ROW_WORDS
MILLION = 10**6
UNKNOWN_PERCENTILE = -1.0
LOW_HALF = (1 << 32) - 1


def _pair_number(mask: int) -> int:
    indexes = ((mask & -mask).bit_length() - 1, mask.bit_length() - 1)
    low, high = (i // SUIT_BITS * CARDS_A_SUIT + i % SUIT_BITS for i in indexes)
    return high * (high - 1) // 2 + low


@lru_cache(maxsize=256)
def range_words(text: str) -> NDArray[np.int64]:
    """Return a range as the array that `weight_in_range` reads."""
    terms = read_range(text)
    if len(terms) > MAX_TERMS:
        raise InputError(f"the range {brief(text)} has more than {MAX_TERMS:,} terms")
    in_holdem, elsewhere = np.zeros((2, PAIRS), np.int64)
    rows: list[tuple[int, int, int, int]] = []
    for position, term in enumerate(terms, 1):
        hands, weight = term.hands, max(round(term.weight * WHOLE), term.weight > 0)
        entry = position << WEIGHT_BITS | weight
        if isinstance(hands, Pattern):
            counts = sum(1 << 4 * rank for rank in hands.ranks)
            rows.append((entry, hands.suitedness, hands.cards, counts))
        elif isinstance(hands, Best):
            rows.append(
                (entry, PERCENTAGE, round(hands.least * MILLION), round(hands.most * MILLION))
            )
            in_holdem[list(map(_pair_number, holdem_masks(hands)))] = entry
        elif term.size == 2:
            numbers = list(map(_pair_number, hands))
            in_holdem[numbers] = elsewhere[numbers] = entry
        else:
            rows += [(entry, ANY_SUITS, mask, 0) for mask in hands]
    header = [len(rows), max(term.size for term in terms)]
    words = np.concatenate([header, elsewhere << 32 | in_holdem, np.array(rows, np.int64).ravel()])
    words.flags.writeable = False
    return words


def range_parameter(text: str) -> NDArray[np.int64]:
    """Return a range's words, padded to the fixed length of a compiled bot's parameter."""
    words = range_words(text)
    if len(words) > PARAMETER_WORDS:
        raise InputError(
            f"the range {brief(text)} is too long for a parameter: besides two-card hands, it may "
            f"have {MAX_PARAMETER_ROWS} terms"
        )
    return np.pad(words, (0, PARAMETER_WORDS - len(words)))


def check_hand_size(text: str, size: int) -> None:
    """Refuse a range that speaks of more cards than a hand has."""
    for term in read_range(text):
        if term.size > size:
            raise InputError(f"{brief(term.text)} has too many cards; a hand has {size}")


@kernel
def has_holdem_hands(rules: Rules) -> bool:
    """Say whether a game's starting hands are hold'em's, and so rank as its table says."""
    plain = rules.deck == FULL_DECK and rules.wild == 0 and rules.low_ranking == 0
    return plain and rules.hole_cards == 2 and rules.board_cards == 5 and is_high(rules.ranking)


@kernel
def lowest_card_number(cards: int) -> int:
    index = lowest_bit(cards)
    return index // SUIT_BITS * CARDS_A_SUIT + index % SUIT_BITS


@kernel
def fits_pattern(cards: int, required: int, rank_counts: int, suitedness: int) -> bool:
    """Say whether a hand holds the required cards, and so many of each rank besides."""
    while rank_counts:
        rank = lowest_bit(rank_counts) // 4
        if count_bits(cards & ~required & EVERY_SUIT << rank) < rank_counts >> 4 * rank & 15:
            return False
        rank_counts &= ~(15 << 4 * rank)
    suited = 0
    for suit in range(4):
        suited += count_bits(suit_ranks(cards, suit)) > 1
    return required & ~cards == 0 and (suitedness == ANY_SUITS or suitedness == min(suited, 2))


@kernel(separate=True)
def percentile_beside(rules: Rules, cards: int, least: float, most: float) -> float:
    """Return a hand's percentile, closely enough to tell whether it is between two shares."""
    if count_bits(cards) == rules.streets[0].down + rules.streets[0].up:
        rough = starting_percentile(rules, cards)
        near_least = least > 0 and abs(rough - least) < 1 / QUANTILES
        if not near_least and not (most < 1 and abs(rough - most) < 1 / QUANTILES):
            return rough
    return counted_percentile(rules, cards)


@kernel(separate=True)
def last_entry_of_rows(
    rules: Rules, words: RangeWords, cards: int, percentile: float, best: int
) -> int:
    """Return the entry of the last row that fits a hand, unless `best` is a later term's."""
    for row in range(ROWS + (words[ROW_COUNT] - 1) * ROW_WORDS, ROWS - 1, -ROW_WORDS):
        if words[row + ENTRY] < best:
            break
        if words[row + KIND] != PERCENTAGE:
            if fits_pattern(cards, words[row + CARDS], words[row + RANK_COUNTS], words[row + KIND]):
                return words[row + ENTRY]
        elif cards and not has_holdem_hands(rules):
            least, most = words[row + LEAST] / MILLION, words[row + MOST] / MILLION
            known = percentile != UNKNOWN_PERCENTILE
            place = percentile if known else percentile_beside(rules, cards, least, most)
            if least < place <= most:
                return words[row + ENTRY]
    return best


@kernel
def weight_in_range(rules: Rules, words: RangeWords, cards: int, percentile: float) -> float:
    """Return a hand's weight, from 0 to 1. A two-card term fits if any two of the cards do.

    Give the hand's `counted_percentile` if it is at hand, and otherwise UNKNOWN_PERCENTILE.
    """
    best, shift, rest = 0, 0 if has_holdem_hands(rules) else 32, cards
    while rest:
        low = lowest_card_number(rest)
        rest &= rest - 1
        others = rest
        while others:
            high = lowest_card_number(others)
            best = max(best, words[TABLE + high * (high - 1) // 2 + low] >> shift & LOW_HALF)
            others &= others - 1
    if words[ROW_COUNT]:
        best = last_entry_of_rows(rules, words, cards, percentile, best)
    return (best & (1 << WEIGHT_BITS) - 1) / WHOLE
