"""An even sample of the cards that might have come, and of the showdowns that they lead to."""

import numpy as np

from arena.bot.records import Array
from arena.bot.view_record import Rng
from arena.cards.rankings import rank_many
from arena.cards.streams import random_cards
from arena.engine.state import NOBODY, Hand, cards_of, has
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, lowest_bit, part, scratch, zero_bytes

PLACES = 64  # in a mask of cards
MAX_ROUNDS = 8
SAMPLES_A_ROUND = 128  # independent deals for which one round stands in
MAX_DEALS = MAX_ROUNDS * PLACES
# The cards, in an order that has no pattern of ranks or suits.
SCRAMBLED = np.argsort([pow(2, place, 67) for place in range(PLACES)])

deal_ints, ring_ints = scratch(int, MAX_DEALS), scratch(int, 2 * PLACES)


@kernel(separate=True, vectors=True)
def list_deals(rng: Rng, held: int, stub: int, count: int, samples: int, deals: Array[int]) -> int:
    """List ways of adding `count` cards of the stub to `held`, and return their number.

    The stub is laid in a ring. A round picks places at random and turns them once around it. So
    each deal is a fair one, and every card comes equally often, which leaves less noise than
    independent deals do. One round has all the deals of a single card.
    """
    ring, size = ring_ints(), 0
    for place in SCRAMBLED:
        ring[size] = 1 << place
        size += stub >> place & 1
    copy_bytes(part(ring, size, size), ring, 8 * size)
    rounds = 1 if count == 1 else min(1 + (samples - 1) // SAMPLES_A_ROUND, MAX_ROUNDS)
    for number in range(rounds):
        row, places = part(deals, number * size, size), random_cards(rng, (1 << size) - 1, count)
        for i in range(size):
            row[i] = held
        while places:
            turned = part(ring, lowest_bit(places), size)
            places &= places - 1
            for i in range(size):
                row[i] |= turned[i]
    return rounds * size


@kernel(separate=True, vectors=True)
def rank_on_boards(
    hand: Hand, seat: int, ranking: int, boards: Array[int], values: Array[int]
) -> None:
    holes, cards = part(deal_ints(), 0, len(boards)), cards_of(hand, seat)
    for i in range(len(boards)):
        holes[i] = cards
    rank_many(hand.rules, ranking, holes, boards, values)


@kernel
def in_most_pots(hand: Hand, seats: int) -> int:
    """Return one of these seats that contests every pot that any of them does."""
    best = NOBODY
    for seat in range(hand.seats):
        if has(seats & hand.active, seat):
            return seat
        if has(seats, seat) and (best == NOBODY or hand.committed[seat] > hand.committed[best]):
            best = seat
    return best


@kernel(separate=True, vectors=True)
def number_showdowns(hand: Hand, boards: Array[int], numbers: Array[int]) -> None:
    """Number some final boards so that those with one number have the same winners of every pot.

    Each seat adds a digit: whether it beats, ties or loses to the best of those in more pots.
    """
    values, best = deal_ints(), deal_ints()
    zero_bytes(numbers, 8 * len(boards))
    for half in range(2 if hand.rules.low_ranking else 1):
        seats, ranking = hand.live, hand.rules.low_ranking if half else hand.rules.ranking
        zero_bytes(best, 8 * len(boards))
        while seats:
            seat = in_most_pots(hand, seats)
            seats ^= 1 << seat
            rank_on_boards(hand, seat, ranking, boards, values)
            for i in range(len(boards)):
                numbers[i] = 3 * numbers[i] + (values[i] > best[i]) + (values[i] >= best[i])
                best[i] = max(best[i], values[i])


@kernel(separate=True, vectors=True)
def strike_out(numbers: Array[int], number: int) -> int:
    """Replace a number with -1 wherever it stands, and return how often it did."""
    found = 0
    for i in range(len(numbers)):
        same = int(numbers[i] == number)
        numbers[i] |= -same
        found += same
    return found
