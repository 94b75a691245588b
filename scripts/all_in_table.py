"""Write arena/analysis/all_ins.npz: how starting hands finish, two and three ways.

Two ways it is exact, over every board. Three ways it is sampled, and then compressed (a Tucker
decomposition), since the whole table has 19 million numbers. It takes about four minutes.
"""

from itertools import combinations, permutations
from typing import Any

import numba
import numpy as np

from arena.bot.card import SUIT_BITS
from arena.calculators.push_fold.all_ins import DEALT, HANDS, SHAPES, TABLE
from arena.cards.high import rank_high, suit_ranks
from arena.cards.ranges import parse_range

BOARDS = 5_000_000  # each is dealt with 23 hands, which make 1,771 three-way pots
PATTERNS = 48
SEED = 1

CARDS = np.array([1 << SUIT_BITS * suit + rank for suit in range(4) for rank in range(13)])
SIZE = len(HANDS)


def hand_numbers() -> Any:
    """For two cards, their hand's place in `HANDS`."""
    number = {hole: i for i, hand in enumerate(HANDS) for hole in parse_range(hand)}
    return np.array([[number.get(int(a | b), -1) for b in CARDS] for a in CARDS])


def distinct_boards() -> Any:
    """The boards that differ by more than their suits, and how many each stands for."""
    boards = np.fromiter(map(sum, combinations(CARDS.tolist(), 5)), np.int64)
    suits = np.sort([suit_ranks.__wrapped__(boards, suit) for suit in range(4)], axis=0)  # type: ignore[attr-defined]
    return np.unique(sum(suits[i] << SUIT_BITS * i for i in range(4)), return_counts=True)


@numba.njit  # type: ignore[untyped-decorator]
def count_wins(numbers: Any, boards: Any, weights: Any) -> Any:
    wins = np.zeros((SIZE, SIZE), np.int64)
    values, hands = np.zeros(47 * 46 // 2, np.int64), np.zeros(47 * 46 // 2, np.int64)
    by_cards = np.zeros((52, 52), np.int64)
    for n, board in enumerate(boards):
        left, count, weight = np.flatnonzero(CARDS & board == 0), 0, weights[n]
        for i, a in enumerate(left):
            for b in left[:i]:
                by_cards[a, b] = by_cards[b, a] = rank_high(board | CARDS[a] | CARDS[b])
                values[count], hands[count] = by_cards[a, b], numbers[a, b]
                count += 1
        # Each hand beats all that are below it, but for those that need one of its cards.
        order, below, passed = np.argsort(values), np.zeros(SIZE, np.int64), 0
        for i in order:
            while values[order[passed]] < values[i]:
                below[hands[order[passed]]] += weight
                passed += 1
            row = wins[hands[i]]
            for other in range(SIZE):
                row[other] += below[other]
        for shared in left:
            others = left[left != shared]
            theirs, their_hands = by_cards[shared][others], numbers[shared][others]
            for i in range(len(others)):
                row = wins[their_hands[i]]
                for j in range(len(others)):
                    row[their_hands[j]] -= weight * (theirs[i] > theirs[j])
    return wins


def two_ways(numbers: Any) -> tuple[Any, Any]:
    first, second = np.triu_indices(52, 1)
    holes, is_hand = CARDS[first] | CARDS[second], np.eye(SIZE)[numbers[first, second]]
    deals = is_hand.T @ (holes[:, None] & holes == 0) @ is_hand * 1_712_304  # boards of 48 cards
    wins = count_wins(numbers, *distinct_boards())
    scale = deals.sum() * np.outer(DEALT, DEALT)
    return wins / scale, (deals - wins - wins.T) / scale


@numba.njit  # type: ignore[untyped-decorator]
def count_three_ways(numbers: Any, rng: Any) -> Any:
    """By shape, and then by the three hands, best first."""
    counts, deck = np.zeros((len(SHAPES), SIZE, SIZE, SIZE), np.int32), np.arange(52)
    values, hands = np.zeros(23, np.int64), np.zeros(23, np.int64)
    for _ in range(BOARDS):
        for i in range(51):
            j = i + int(rng.random() * (52 - i))
            deck[i], deck[j] = deck[j], deck[i]
        board = CARDS[deck[47:]].sum()
        for i in range(23):
            a, b = deck[2 * i], deck[2 * i + 1]
            values[i], hands[i] = rank_high(board | CARDS[a] | CARDS[b]), numbers[a, b]
        order = np.argsort(-values)
        value, hand = values[order], hands[order]
        for i in range(23):
            for j in range(i + 1, 23):
                for k in range(j + 1, 23):
                    shape = (value[i] == value[j]) + 2 * (value[j] == value[k])
                    counts[shape, hand[i], hand[j], hand[k]] += 1
    return counts


def three_ways(numbers: Any) -> Any:
    counts = count_three_ways(numbers, np.random.default_rng(SEED))
    scale = 6 * counts.sum() * np.einsum("a,b,c->abc", DEALT, DEALT, DEALT)
    tables = []
    for shape, table in zip(SHAPES, counts, strict=True):  # hands that tie came in any order
        orders = [o for o in permutations(range(3)) if tuple(shape[i] for i in o) == shape]
        tables.append(sum(table.transpose(order) for order in orders) / scale)
    return np.array(tables)


def compress(tables: Any, strength: Any) -> tuple[Any, Any]:
    """Ranges in three-way pots are narrow, so the best hands are kept most exactly."""
    percentile = (strength >= strength[:, None]) @ DEALT
    weight = np.sqrt(DEALT / percentile)
    weighted = tables * np.einsum("a,b,c->abc", weight, weight, weight)
    sides = (np.moveaxis(weighted, axis, 0).reshape(SIZE, -1) for axis in (1, 2, 3))
    patterns = np.linalg.eigh(sum(side @ side.T for side in sides))[1][:, -PATTERNS:]
    cores = np.einsum("sabc,ai,bj,ck->sijk", weighted, *[patterns] * 3, optimize=True)
    return patterns / weight[:, None], cores


def main() -> None:
    numbers = hand_numbers()
    wins, ties = two_ways(numbers)
    basis, cores = compress(three_ways(numbers), (wins + ties / 2) @ DEALT)
    wins, ties, basis = (table.astype(np.float32) for table in (wins, ties, basis))
    np.savez_compressed(TABLE, wins=wins, ties=ties, basis=basis, cores=cores.astype(np.float16))


if __name__ == "__main__":
    main()
