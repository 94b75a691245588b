"""How a hand stands against those that an opponent might hold, as a function of the cards."""

import numpy as np

from arena.bot.card import EVERY_SUIT, SUIT_BITS
from arena.bot.records import Array
from arena.bot.view_record import ViewRecord
from arena.cards.high import (
    FLUSH,
    RANK_BITS,
    STRAIGHT,
    STRAIGHT_FLUSH,
    category_of,
    rank_by_pairs,
    rank_high,
    ranks_held,
    straight_top,
    suit_ranks,
    top_few,
    value_of,
)
from arena.cards.rankings import rank_hand
from arena.engine.state import NOBODY
from arena.helpers.hands import own_cards, unseen_cards
from arena.helpers.strength import fill_up, share_of_one_deal
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, lowest_bit, scratch

SAMPLES = 32
COUNT_BITS = 15
COUNT_MASK = (1 << COUNT_BITS) - 1

rank_counts, pair_values = scratch(int, RANK_BITS), scratch(int, RANK_BITS * RANK_BITS)


@kernel(inline=True)
def with_rank(stacked: int, rank: int) -> int:
    """Add a card to a mask whose four suits hold the ranks seen once, twice, and so on."""
    column = EVERY_SUIT << rank
    return stacked | (stacked << SUIT_BITS | 1 << rank) & column


@kernel(inline=True)
def flush_value(suited: int) -> int:
    """Return the value of the flush in one suit's ranks, or 0 if they are too few."""
    if count_bits(suited) < 5:
        return 0
    top = straight_top(suited)
    return value_of(STRAIGHT_FLUSH, top, 0) if top else value_of(FLUSH, 0, top_few(suited, 5))


@kernel(inline=True)
def tally_of(mine: int, value: int, made_from: int) -> int:
    """Return what one opposing hand adds to four counts that are packed into a word.

    From the lowest bits up, they are your points (two for a win and one for a tie), the hands, and
    then the same two for hands whose value is at least `made_from`.
    """
    tally = (mine > value) + int(mine >= value) + (1 << COUNT_BITS)
    return tally + (tally << 2 * COUNT_BITS) * (value >= made_from)


@kernel
def flush_corrections(
    mine: int, made_from: int, shared: int, suited: int, left: Array[int], plain: Array[int]
) -> int:
    """Return the change in the tally once the hands that make a flush are valued as flushes.

    `shared` and `suited` are the suit's ranks on the board and unseen. `left` counts the unseen
    cards of each rank, and `plain` holds each two ranks' value without a flush.
    """
    change, firsts = 0, suited
    while firsts:  # two cards of the suit
        first = lowest_bit(firsts)
        firsts = seconds = firsts & firsts - 1
        while seconds:
            second = lowest_bit(seconds)
            seconds &= seconds - 1
            before = plain[RANK_BITS * first + second]
            after = max(before, flush_value(shared | 1 << first | 1 << second))
            change += tally_of(mine, after, made_from) - tally_of(mine, before, made_from)
    for first in range(RANK_BITS if count_bits(shared) >= 4 else 0):
        with_one, with_none = flush_value(shared | 1 << first), flush_value(shared)
        in_suit = suited >> first & 1
        for second in range(RANK_BITS):
            before = plain[RANK_BITS * first + second]
            offsuit = left[second] - (suited >> second & 1)
            ones = in_suit * offsuit
            nones = (left[first] - in_suit) * offsuit if second < first else 0
            nones += offsuit * (offsuit - 1) >> 1 if second == first else 0
            change += ones * tally_of(mine, max(before, with_one), made_from)
            change += nones * tally_of(mine, max(before, with_none), made_from)
            change -= (ones + nones) * tally_of(mine, before, made_from)
    return change


@kernel(separate=True)
def holdem_shares_beaten(hole: int, board: int, deck: int) -> tuple[float, float]:
    """Return the exact share of two-card hands that yours beats now, counting a tie as half.

    The second number counts only the hands that improve on the board. Hands are first counted by
    their ranks alone, and those that make a flush are then put right.
    """
    mine, made_from = rank_high(hole | board), value_of(category_of(rank_high(board)) + 1, 0, 0)
    once, twice, thrice, four_times = ranks_held(board)
    stacked = once | twice << SUIT_BITS | thrice << 2 * SUIT_BITS | four_times << 3 * SUIT_BITS
    unseen, left, plain, total = deck & ~(hole | board), rank_counts(), pair_values(), 0
    for high in range(RANK_BITS):
        left[high] = count_bits(unseen & EVERY_SUIT << high)
        with_high = with_rank(stacked, high)
        for low in range(high + 1):
            value = rank_by_pairs(with_rank(with_high, low))
            straight = straight_top(once | 1 << high | 1 << low)
            value = max(value, value_of(STRAIGHT, straight, 0) * (straight != 0))
            plain[RANK_BITS * high + low] = plain[RANK_BITS * low + high] = value
            count = left[high] * left[low] if low < high else left[high] * (left[high] - 1) >> 1
            total += count * tally_of(mine, value, made_from)
    for suit in range(4):
        shared, suited = suit_ranks(board, suit), suit_ranks(unseen, suit)
        if count_bits(shared) >= 3:
            total += flush_corrections(mine, made_from, shared, suited, left, plain)
    points, hands = total & COUNT_MASK, total >> COUNT_BITS & COUNT_MASK
    made_points, made_hands = total >> 2 * COUNT_BITS & COUNT_MASK, total >> 3 * COUNT_BITS
    share = points / (2 * max(hands, 1))
    return share, made_points / (2 * made_hands) if made_hands else share


@kernel(separate=True)
def sampled_shares(view: ViewRecord, rival: int) -> tuple[float, float]:
    """Sample the share of a rival's hands that yours beats now, and your equity at a showdown.

    A draw game has no showdown to sample without playing the draws, so it gets the first twice.
    The view's random stream is overwritten, so that the sample is always the same one.
    """
    if rival == NOBODY:
        return 1.0, 1.0
    rules, cards, stub = view.rules, own_cards(view), unseen_cards(view)
    mine, points, equity = rank_hand(rules, rules.ranking, cards, view.board), 0, 0.0
    view.seat_rng.state = np.uint64(0)
    samples = max(min(SAMPLES, count_bits(stub)), 1)  # a tiny deck needs few
    for _ in range(samples):
        theirs = fill_up(view.seat_rng, view.up_cards[rival], count_bits(cards), stub)
        value = rank_hand(rules, rules.ranking, theirs, view.board)
        points += (mine > value) + int(mine >= value)
        if not rules.last_draw:
            equity += share_of_one_deal(view, 1 << rival, stub)
    share = points / (2 * samples)
    return share, share if rules.last_draw else equity / samples
