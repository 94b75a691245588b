"""How a hand stands against those that an opponent might hold, as a function of the cards."""

import numpy as np

from arena.bot.card import ALL_RANKS, EVERY_SUIT, SUIT_BITS
from arena.bot.records import Array
from arena.bot.view_record import ViewRecord
from arena.cards.high import (
    RANK_BITS,
    category_of,
    flush_value,
    rank_high,
    rank_seven_unsuited,
    ranks_held,
    suit_ranks,
    value_of,
)
from arena.cards.rankings import rank_hand
from arena.engine.state import NOBODY
from arena.helpers.hands import own_cards, unseen_cards
from arena.helpers.strength import fill_up, share_of_one_deal
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, scratch

SAMPLES = 32
COUNT_BITS = 15
COUNT_MASK = (1 << COUNT_BITS) - 1

# The 91 ways to choose two ranks, each rank as a mask of its four cards. Empty ones fill the last
# vector of eight.
PAIRS = 96
HIGHS, LOWS = (np.pad(EVERY_SUIT << ranks, (0, 5)) for ranks in np.tril_indices(RANK_BITS))

pair_values = scratch(int, PAIRS)


@kernel(inline=True)
def with_card(held: tuple[int, int, int, int], cards: int) -> tuple[int, int, int, int]:
    """Return `ranks_held` after adding one card of the rank of `cards`."""
    rank = cards & ALL_RANKS
    return (
        held[0] | rank,
        held[1] | held[0] & rank,
        held[2] | held[1] & rank,
        held[3] | held[2] & rank,
    )


@kernel(inline=True)
def tally_of(mine: int, value: int, made_from: int) -> int:
    """Return what one opposing hand adds to four counts that are packed into a word.

    From the lowest bits up, they are your points (two for a win and one for a tie), the hands, and
    then the same two for hands whose value is at least `made_from`.
    """
    tally = (mine > value) + int(mine >= value) + (1 << COUNT_BITS)
    return tally + (tally << 2 * COUNT_BITS) * (value >= made_from)


@kernel(separate=True, vectors=True)
def rank_pairs(board: int, values: Array[int]) -> None:
    """Value each two ranks with the board, if flushes do not count."""
    held = ranks_held(board)
    for i in range(PAIRS):
        ranks, pairs, trips, quads = with_card(with_card(held, HIGHS[i]), LOWS[i])
        values[i] = rank_seven_unsuited(ranks, pairs, trips, quads)


@kernel(separate=True, vectors=True)
def tally_hands(
    mine: int, made_from: int, unsuited: Array[int], highs: int, lows: int, board: int, suit: int
) -> int:
    """Tally the hands with their higher card among `highs` and their lower among `lows`.

    If `suit` can make a flush, each of those is all of that suit or has none of it. A hand of two
    ranks counts twice, as a pair does by coming in both orders.
    """
    total, shared = 0, suit_ranks(board, suit)
    suited_highs, suited_lows = suit_ranks(highs, suit), suit_ranks(lows, suit)
    for i in range(PAIRS):
        high, low = highs & HIGHS[i], lows & LOWS[i]
        ways = count_bits(high) * count_bits(low)
        ways = ways - count_bits(high & low) if HIGHS[i] == LOWS[i] else 2 * ways
        flush = flush_value(shared | suited_highs & HIGHS[i] | suited_lows & LOWS[i])
        total += ways * tally_of(mine, max(unsuited[i], flush), made_from)
    return total


@kernel(separate=True)
def holdem_shares_beaten(hole: int, board: int, deck: int) -> tuple[float, float]:
    """Return the exact share of two-card hands that yours beats now, counting a tie as half.

    The second number counts only the hands that improve on the board. At most one suit can make a
    flush, so the other cards of a rank are ranked together.
    """
    mine, made_from = rank_high(hole | board), value_of(category_of(rank_high(board)) + 1, 0, 0)
    unseen, unsuited, suit, suited = deck & ~(hole | board), pair_values(), 0, 0
    for other in range(4):
        if count_bits(suit_ranks(board, other)) >= 3:
            suit, suited = other, unseen & ALL_RANKS << other * SUIT_BITS
    rank_pairs(board, unsuited)
    rest = unseen ^ suited
    total = tally_hands(mine, made_from, unsuited, rest, rest, board, suit)
    if suited:
        total += tally_hands(mine, made_from, unsuited, suited, rest, board, suit)
        total += tally_hands(mine, made_from, unsuited, rest, suited, board, suit)
        total += tally_hands(mine, made_from, unsuited, suited, suited, board, suit)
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
