"""Which cards a sound player throws away, in any draw game."""

from arena.bot.card import ALL_RANKS, EVERY_SUIT, SUIT_BITS
from arena.bot.view_record import Rules
from arena.cards.high import (
    FOUR_OF_A_KIND,
    HIGH_CARD,
    ONE_PAIR,
    STRAIGHT,
    category_of,
    ranks_held,
    suit_ranks,
    top,
    top_few,
)
from arena.cards.low import LOW_CEILING, aces_low, best_badugi, rank_deuce_to_seven
from arena.cards.rankings import BADUGI, ace_is_low, is_high, rank_best_five
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, lowest_bit

# Ranks as bit numbers. With the ace low, each is one higher.
SEVEN, EIGHT, NINE, TEN, QUEEN, KING = 5, 6, 7, 8, 10, 11


@kernel
def one_of_each(cards: int, ranks: int) -> int:
    """One card of each of these ranks: that of the lowest suit."""
    repeats = cards << SUIT_BITS | cards << 2 * SUIT_BITS | cards << 3 * SUIT_BITS
    return cards & ~repeats & ranks * EVERY_SUIT


@kernel
def four_card_draw(naturals: int, wilds: int) -> int:
    """The natural cards of a four-flush, or else of an open-ended straight; or nothing."""
    for suit in range(4):
        suited = suit_ranks(naturals, suit)
        if count_bits(suited) + wilds >= 4:
            return suited << (suit * SUIT_BITS)
    ranks = ranks_held(naturals)[0]
    if wilds == 0:  # the same as below, without a loop whose end would be mispredicted
        bottoms = ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & (2 << TEN) - 1
        return one_of_each(naturals, top(bottoms) * 0b1111)
    for bottom in range(TEN, -1, -1):
        run = ranks & 0b1111 << bottom
        if count_bits(run) + wilds >= 4:
            return one_of_each(naturals, run)
    return 0


@kernel
def keep_for_high(rules: Rules, cards: int) -> int:
    """Return the cards to keep when the best high hand wins."""
    wild, naturals = cards & rules.wild, cards & ~rules.wild
    category = category_of(rank_best_five(rules.ranking, rules.wild, cards))
    if category >= STRAIGHT and category != FOUR_OF_A_KIND:
        return cards
    ranks, pairs, _, _ = ranks_held(naturals)
    small_pair = category == ONE_PAIR and wild == 0 and pairs < 1 << SEVEN
    if category == HIGH_CARD or small_pair or (category == ONE_PAIR and wild):
        drawing = four_card_draw(naturals, count_bits(wild))
        if drawing:
            return drawing | wild
    if pairs:
        return naturals & pairs * EVERY_SUIT | wild
    big_cards = top_few(ranks >> KING << KING, 1 if wild else 2)
    return one_of_each(naturals, big_cards if big_cards or wild else top(ranks)) | wild


@kernel
def cards_up_to(cards: int, rank: int, ace_low: bool) -> int:
    """The cards of this rank or below."""
    ranks = (2 << rank) - 1 | ace_low << 12
    return cards & ranks * EVERY_SUIT


@kernel
def keep_for_low(ranking: int, cards: int, draws_left: int) -> int:
    """Return the cards to keep in lowball.

    Stand on a made low that is good enough. Otherwise draw to an eight or better.
    """
    ace_low = ace_is_low(ranking)
    unpaired = one_of_each(cards, ALL_RANKS)
    good_enough = (EIGHT if draws_left > 1 else TEN) - ace_low
    made = cards_up_to(unpaired, good_enough, ace_low)
    if count_bits(made) >= 5:
        if ace_low or category_of(LOW_CEILING - rank_deuce_to_seven(made)) == HIGH_CARD:
            return made
        ranks = ranks_held(made)[0]  # a straight or a flush: break it at the top
        return made & ~(top(ranks) * EVERY_SUIT)
    return cards_up_to(unpaired, EIGHT if draws_left > 1 else NINE - ace_low, ace_low)


@kernel
def keep_for_badugi(cards: int, draws_left: int) -> int:
    """Return the cards to keep in badugi."""
    playing = best_badugi(cards)
    if count_bits(playing) == 4:
        high = ranks_held(aces_low(playing))[0] >> (QUEEN + 1)
        return playing if draws_left == 1 or not high else cards_up_to(playing, TEN, True)
    return best_badugi(cards_up_to(cards, EIGHT if draws_left > 1 else TEN, True))


@kernel
def draws_after(rules: Rules, street: int) -> int:
    """Count the draws that come after a street."""
    count = 0
    for later in range(street + 1, rules.street_count):
        count += rules.streets[later].draw
    return count


@kernel(inline=True)
def find_discards(rules: Rules, down: int, others: int, draws_left: int) -> int:
    """The cards to throw from `down`. `others`, such as a board, play too but cannot be thrown."""
    cards = down | others
    if is_high(rules.ranking):
        keep = keep_for_high(rules, cards)
    elif rules.ranking == BADUGI:
        keep = keep_for_badugi(cards, draws_left)
    else:
        keep = keep_for_low(rules.ranking, cards, draws_left)
    discards = down & ~keep
    while count_bits(discards) > rules.max_discards:  # keep back the least bad
        ranks = ranks_held(discards)[0]
        rank = top(ranks) if is_high(rules.ranking) else ranks & -ranks
        discards ^= 1 << lowest_bit(discards & rank * EVERY_SUIT)
    return discards


@kernel(separate=True)
def choose_discards(rules: Rules, down: int, others: int, draws_left: int) -> int:
    """Do as `find_discards` does, without building it into the caller."""
    return find_discards(rules, down, others, draws_left)
