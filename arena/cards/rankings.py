"""A player's hand under a game's rules, whichever ranking the game uses."""

from arena.bot.card import EVERY_SUIT, JOKER_RANK, JOKERS
from arena.bot.records import Array
from arena.bot.view_record import Rules
from arena.cards.high import rank_high, rank_seven, ranks_held
from arena.cards.low import (
    ACES,
    LOW_CEILING,
    next_subset,
    rank_ace_to_five,
    rank_badugi,
    rank_deuce_to_seven,
    rank_eight_or_better,
    with_ace_high,
)
from arena.cards.omaha import rank_omaha_high, rank_omaha_low
from arena.cards.wild import rank_wild
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, highest_bit, scratch

RANKINGS = (
    "none",
    "high",
    "short-deck",
    "short-deck-trips",
    "ace-to-five",
    "eight-or-better",
    "deuce-to-seven",
    "badugi",
)
(
    NO_RANKING,
    HIGH,
    SHORT_DECK,
    SHORT_DECK_TRIPS,
    ACE_TO_FIVE,
    EIGHT_OR_BETTER,
    DEUCE_TO_SEVEN,
    BADUGI,
) = range(8)

MAX_CARDS = 9  # in one player's hand and the board together, where any five may play
BOTH_JOKERS = sum(JOKERS)
UNBOUNDED = 1 << 62
subsets_scratch = scratch(int, 70)  # eight cards, four at a time


@kernel
def is_high(ranking: int) -> bool:
    return ranking <= SHORT_DECK_TRIPS


@kernel
def rank_cards(ranking: int, wild: int, cards: int) -> int:
    """The best hand in `cards`, of which those in the mask `wild` are wild."""
    if ranking == HIGH and wild == 0:
        return rank_high(cards)
    if is_high(ranking):
        wilds = count_bits(cards & wild)
        return rank_wild(cards & ~wild, wilds, ranking != HIGH, ranking == SHORT_DECK_TRIPS)
    if ranking == ACE_TO_FIVE:
        return rank_ace_to_five(cards)
    if ranking == EIGHT_OR_BETTER:
        return rank_eight_or_better(cards)
    if ranking == DEUCE_TO_SEVEN:
        return rank_deuce_to_seven(cards)
    return rank_badugi(cards)


@kernel
def list_subsets(cards: int, size: int, subsets: Array[int]) -> int:
    count, subset = 0, next_subset(0, cards, size)
    while subset or count == 0:
        subsets[count] = subset
        subset, count = next_subset(subset, cards, size), count + 1
    return count


@kernel(separate=True)
def rank_exactly(rules: Rules, ranking: int, hole: int, board: int) -> int:
    """Rank a hand that must use exactly `use_hole` of its own cards, as in Omaha.

    No choice of hole cards can do better than it would with the whole board to choose from. Trying
    the most promising choices first therefore spares most of the sixty hands.
    """
    own, bounds, shared = subsets_scratch(), subsets_scratch(), subsets_scratch()
    own_count = list_subsets(hole, min(rules.use_hole, count_bits(hole)), own)
    shared_count = list_subsets(board, min(5 - rules.use_hole, count_bits(board)), shared)
    bounded = 5 <= count_bits(own[0] | board) <= MAX_CARDS
    for i in range(own_count):
        bounds[i] = rank_cards(ranking, rules.wild, own[i] | board) if bounded else UNBOUNDED
    best = 0
    while True:
        pick = 0
        for i in range(own_count):
            pick = i if bounds[i] > bounds[pick] else pick
        if bounds[pick] <= best:
            return best
        for i in range(shared_count):
            best = max(best, rank_cards(ranking, rules.wild, own[pick] | shared[i]))
            if best == bounds[pick]:
                break
        bounds[pick] = 0


@kernel(separate=True)
def rank_omaha(rules: Rules, ranking: int, hole: int, board: int) -> int:
    """Do as `rank_exactly` does, and much faster in the usual kinds of Omaha."""
    if rules.use_hole == 2 and rules.wild == 0 and count_bits(hole) >= 2 and count_bits(board) >= 3:
        if ranking == HIGH:
            return rank_omaha_high(hole, board)
        if ranking == EIGHT_OR_BETTER:
            return rank_omaha_low(hole, board)
    return rank_exactly(rules, ranking, hole, board)


@kernel(separate=True)
def rank_any_cards(ranking: int, wild: int, cards: int) -> int:
    return rank_cards(ranking, wild, cards)


@kernel(inline=True)
def rank_best_five(ranking: int, wild: int, cards: int) -> int:
    """Do as `rank_cards` does, with only the commonest ranking built into the caller."""
    if ranking == HIGH and wild == 0:
        return rank_high(cards)
    return rank_any_cards(ranking, wild, cards)


@kernel
def rank_hand(rules: Rules, ranking: int, hole: int, board: int) -> int:
    """The value of a player's cards with the board. Larger is better; 0 does not qualify."""
    if rules.use_hole:
        return rank_omaha(rules, ranking, hole, board)
    return rank_best_five(ranking, rules.wild, hole | board)


@kernel(separate=True, vectors=True, disjoint=True)
def rank_sevens(hands: Array[int], boards: Array[int], values: Array[int]) -> None:
    for i in range(len(hands)):
        values[i] = rank_seven(hands[i] | boards[i])


@kernel(separate=True)
def rank_in_turn(
    rules: Rules, ranking: int, hands: Array[int], boards: Array[int], values: Array[int]
) -> None:
    """Rank hands one at a time. One that is like the one before it is not ranked again."""
    last_hand, last_board, value = -1, 0, 0
    for i in range(len(hands)):
        if hands[i] ^ last_hand | boards[i] ^ last_board:
            last_hand, last_board = hands[i], boards[i]
            value = rank_hand(rules, ranking, last_hand, last_board)
        values[i] = value


@kernel
def rank_many(
    rules: Rules, ranking: int, hands: Array[int], boards: Array[int], values: Array[int]
) -> None:
    """Fill `values` with what `rank_hand` gives for each hand and its board."""
    plain, size = rules.wild == 0 and rules.use_hole == 0, rules.hole_cards + rules.board_cards
    if plain and ranking == HIGH and size <= 7:
        rank_sevens(hands, boards, values)
    elif plain and ranking == DEUCE_TO_SEVEN and size == 5:
        rank_sevens(hands, boards, values)
        for i in range(len(hands)):
            values[i] = LOW_CEILING - with_ace_high(values[i])
    else:
        rank_in_turn(rules, ranking, hands, boards, values)


@kernel
def highest_card(cards: int, ace_low: bool) -> int:
    """A number that orders single cards: by rank, then spades, hearts, diamonds, clubs."""
    if cards & BOTH_JOKERS:
        return 4 * (JOKER_RANK - 1) + (highest_bit(cards & BOTH_JOKERS) >> 4)
    if cards == 0:
        return -1
    if ace_low and cards & ~ACES:
        cards &= ~ACES
    rank = highest_bit(ranks_held(cards)[0])
    suit = highest_bit(cards & EVERY_SUIT << rank) >> 4
    return suit if ace_low and cards & ACES else 4 * (rank + 1) + suit


@kernel
def ace_is_low(ranking: int) -> bool:
    return ranking == ACE_TO_FIVE or ranking == EIGHT_OR_BETTER or ranking == BADUGI
