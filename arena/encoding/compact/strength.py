"""How a hand stands against those that an opponent might hold, as a function of the cards."""

import numpy as np

from arena.bot.card import SUIT_BITS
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
from arena.jit.intrinsics import count_bits, scratch

SAMPLES = 32
rank_counts = scratch(int, RANK_BITS)


@kernel(inline=True)
def with_rank(stacked: int, rank: int) -> int:
    """Add a card to a mask whose four suits hold the ranks seen once, twice, and so on."""
    column = 0x0001_0001_0001_0001 << rank
    return stacked | (stacked << SUIT_BITS | 1 << rank) & column


@kernel(inline=True)
def flush_value(suited: int) -> int:
    """Return the value of the flush in one suit's ranks, or 0 if they are too few."""
    if count_bits(suited) < 5:
        return 0
    top = straight_top(suited)
    return value_of(STRAIGHT_FLUSH, top, 0) if top else value_of(FLUSH, 0, top_few(suited, 5))


@kernel(separate=True)
def holdem_shares_beaten(hole: int, board: int, deck: int) -> tuple[float, float]:
    """Return the exact share of two-card hands that yours beats now, counting a tie as half.

    The second number counts only the hands that improve on the board. At most one suit can make a
    flush, so the other cards of a rank are ranked together.
    """
    mine, on_board = rank_high(hole | board), category_of(rank_high(board))
    once, twice, thrice, four_times = ranks_held(board)
    stacked = once | twice << SUIT_BITS | thrice << 2 * SUIT_BITS | four_times << 3 * SUIT_BITS
    unseen, board_suited, suited = deck & ~(hole | board), 0, 0
    for suit in range(4):
        if count_bits(suit_ranks(board, suit)) >= 3:
            board_suited, suited = suit_ranks(board, suit), suit_ranks(unseen, suit)
    offsuit = rank_counts()
    for rank in range(RANK_BITS):
        offsuit[rank] = count_bits(unseen & 0x0001_0001_0001_0001 << rank) - (suited >> rank & 1)
    points = hands = made_points = made_hands = 0
    for high in range(RANK_BITS):
        with_high = with_rank(stacked, high)
        for low in range(high + 1):
            plain = rank_by_pairs(with_rank(with_high, low))
            straight = straight_top(once | 1 << high | 1 << low)
            plain = max(plain, value_of(STRAIGHT, straight, 0) * (straight != 0))
            # Bit 0 of `flush_cards`: the high card is of the flush suit. Bit 1: the low one is.
            for flush_cards in range(4 if board_suited else 1):
                highs = suited >> high & 1 if flush_cards & 1 else offsuit[high]
                lows = suited >> low & 1 if flush_cards & 2 else offsuit[low]
                count = highs * lows
                if high == low:
                    count = (
                        highs * (highs - 1) // 2 if flush_cards == 0 else count * (flush_cards == 1)
                    )
                held = (flush_cards & 1) << high | (flush_cards >> 1) << low
                value = max(plain, flush_value(board_suited | held))
                won, made = (mine > value) + int(mine >= value), category_of(value) > on_board
                points, hands = points + count * won, hands + count
                made_points, made_hands = (
                    made_points + made * count * won,
                    made_hands + made * count,
                )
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
