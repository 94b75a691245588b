"""Slow, obvious rankings and ICM, to check the kernel's against. Cards are `arena.Card`s."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

ORDER = ["high", "pair", "two pair", "trips", "straight", "flush", "full", "quads", "royal", "five"]
SHORT = ["high", "pair", "two pair", "trips", "straight", "full", "flush", "quads", "royal", "five"]
SHORT_TRIPS = [*SHORT[:3], "straight", "trips", *SHORT[5:]]
SHAPES = {(5,): "five", (4, 1): "quads", (3, 2): "full", (3, 1, 1): "trips"}
SHAPES |= {(2, 2, 1): "two pair", (2, 1, 1, 1): "pair", (1, 1, 1, 1, 1): "high"}


def by_pairs(ranks):
    groups = sorted(((count, rank) for rank, count in Counter(ranks).items()), reverse=True)
    return SHAPES[tuple(count for count, _ in groups)], [rank for _, rank in groups]


def five_high(ranks, suited, order=ORDER, wheel=(14, 5, 4, 3, 2)):
    name, tiebreak = by_pairs(ranks)
    if name == "high":
        straight = tiebreak[0] - tiebreak[4] == 4 or tuple(tiebreak) == wheel
        if tuple(tiebreak) == wheel:
            tiebreak = [*tiebreak[1:], 1]
        if straight or suited:
            name = "royal" if straight and suited else "straight" if straight else "flush"
    return order.index(name), tiebreak


def is_suited(cards):
    return len({card.suit for card in cards}) <= 1


def high(five, order=ORDER, wild=()):
    """Each wild card tries every rank."""
    lowest, wheel = (2, (14, 5, 4, 3, 2)) if order is ORDER else (6, (14, 9, 8, 7, 6))
    naturals = [card for card in five if card.rank not in wild]
    return max(
        five_high([*(card.rank for card in naturals), *extra], is_suited(naturals), order, wheel)
        for extra in combinations_with_replacement(range(lowest, 15), 5 - len(naturals))
    )


def lower_is_better(order, ranks):
    return -order, [-rank for rank in ranks]


def ace_to_five(five):
    name, tiebreak = by_pairs([1 if card.rank == 14 else card.rank for card in five])
    return lower_is_better(ORDER.index(name), tiebreak)


def eight_or_better(five):
    order, ranks = ace_to_five(five)
    return (order, ranks) if order == 0 and ranks[0] >= -8 else (-99, [])


def deuce_to_seven(five):
    return lower_is_better(*five_high([card.rank for card in five], is_suited(five), wheel=None))


def badugi(cards):
    return max(
        (size, sorted(-1 if card.rank == 14 else -card.rank for card in chosen))
        for size in range(1, 5)
        for chosen in combinations(cards, size)
        if len({card.rank for card in chosen}) == len({card.suit for card in chosen}) == size
    )


def best_five(rank, cards):
    return max(map(rank, combinations(cards, 5)))


def omaha(rank, hole, board):
    return max(rank(a + b) for a in combinations(hole, 2) for b in combinations(board, 3))


def icm(stacks, prizes):
    """Exactly, over every finishing order. Stacks must be above zero."""
    equities = [Fraction(0)] * len(stacks)

    def finish(left, place, chance):
        for player in left if place < len(prizes) else ():
            wins = chance * Fraction(stacks[player], sum(stacks[other] for other in left))
            equities[player] += wins * Fraction(prizes[place])
            finish(left - {player}, place + 1, wins)

    finish(set(range(len(stacks))), 0, Fraction(1))
    return [float(equity) for equity in equities]
