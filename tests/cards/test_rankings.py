import random
from collections import Counter
from functools import partial
from itertools import pairwise

import naive
import numba
import numpy as np
import pytest

from arena.bot.card import cards_in, mask_of
from arena.bot.records import new
from arena.cards.high import CATEGORIES, CATEGORY_SHIFT, FIVE_OF_A_KIND, ONE_PAIR, category_of
from arena.cards.rankings import rank_exactly, rank_hand, rank_many
from arena.cards.streams import Key, philox
from arena.config.load import load_settings
from arena.config.variants import variants_of


def rules_for(**settings):
    return variants_of(load_settings({"seats": 2, **settings}))[0].rules


@numba.njit
def count_hands(rules, deck, size):
    """Every hand of `size` cards: the count in each category, and the different values."""
    counts, values, last = np.zeros(10, np.int64), {0}, 0
    picks = np.arange(size)
    while picks[0] <= len(deck) - size:
        cards = 0
        for pick in picks:
            cards |= deck[pick]
        value = rank_hand(rules, rules.ranking, cards, 0)
        counts[category_of(value)] += 1
        if value != last:
            values.add(value)
        last = value
        i = size - 1
        while i > 0 and picks[i] == len(deck) - size + i:
            i -= 1
        picks[i] += 1
        for j in range(i + 1, size):
            picks[j] = picks[j - 1] + 1
    return counts, len(values) - 1


@pytest.mark.parametrize(
    ("name", "size", "settings"),
    [
        ("standard_5", 5, {}),
        ("standard_7", 7, {}),
        ("short_deck_5", 5, {"deck": 36}),
        ("short_deck_7_straight_beats_trips", 7, {"deck": 36}),
        ("short_deck_7_trips_beat_straight", 7, {"deck": 36, "trips_beat_straight": True}),
        ("one_joker_5", 5, {"jokers": 1}),
        ("two_jokers_5", 5, {"jokers": 2}),
        ("deuces_wild_5", 5, {"wild": ["2"]}),
        ("deuces_wild_7_five_of_a_kind", 7, {"wild": ["2"]}),
    ],
)
@pytest.mark.slow
def test_published_counts(table, name, size, settings):
    rules, published = rules_for(**settings), table("hand_counts")[name]
    deck = np.array([card.bit for card in cards_in(int(rules.deck))])
    counts, distinct = count_hands(rules, deck, size)
    found = Counter({c.replace(" ", "_"): n for c, n in zip(CATEGORIES, counts, strict=True)})
    assert found.total() == published["total"]
    if "count" in published:
        assert found["five_of_a_kind"] == published["count"]
    else:
        assert found == Counter(published["counts"])
    assert distinct == published.get("distinct_total", distinct)


def any_five(rank, **options):
    return lambda hole, board: naive.best_five(partial(rank, **options), hole + board)


@pytest.mark.parametrize(
    ("settings", "half", "obvious"),
    [
        ({"game": "holdem"}, "ranking", any_five(naive.high)),
        ({"game": "short-deck"}, "ranking", any_five(naive.high, order=naive.SHORT)),
        (
            {"game": "short-deck", "trips_beat_straight": True},
            "ranking",
            any_five(naive.high, order=naive.SHORT_TRIPS),
        ),
        ({"game": "omaha"}, "ranking", partial(naive.omaha, naive.high)),
        ({"game": "omaha8"}, "low_ranking", partial(naive.omaha, naive.eight_or_better)),
        ({"game": "stud8"}, "low_ranking", any_five(naive.eight_or_better)),
        ({"game": "razz"}, "ranking", any_five(naive.ace_to_five)),
        ({"game": "single-draw"}, "ranking", any_five(naive.deuce_to_seven)),
        ({"game": "badugi"}, "ranking", lambda hole, board: naive.badugi(hole)),
        (
            {"game": "draw", "jokers": 2, "wild": ["2"]},
            "ranking",
            any_five(naive.high, wild=(2, 15)),
        ),
        ({"game": "stud", "jokers": 2}, "ranking", any_five(naive.high, wild=(15,))),
        (
            {"game": "draw", "deck": 36, "jokers": 2},
            "ranking",
            any_five(naive.high, order=naive.SHORT, wild=(15,)),
        ),
    ],
)
def test_agrees_with_an_obvious_evaluator(settings, half, obvious):
    rules, rng, hands = rules_for(**settings), random.Random(1), []
    deck = cards_in(int(rules.deck))
    for _ in range(600):
        # Thin decks make the rare hands common.
        ranks = {*rng.sample(range(2, 15), rng.choice([4, 7, 13])), 14, 15}
        suits = rng.choice(["cdhs", "cdhs", "cd"])
        thin = [card for card in deck if card.rank in ranks and card.suit in suits]
        cards = rng.sample(thin if len(thin) > 9 else deck, rules.hole_cards + rules.board_cards)
        hole, board = tuple(cards[: rules.hole_cards]), tuple(cards[rules.hole_cards :])
        ours = rank_hand(rules, getattr(rules, half), mask_of(hole), mask_of(board))
        hands.append((obvious(hole, board), ours, cards))
    hands.sort()
    for (worse, ours, cards), (better, theirs, others) in pairwise(hands):
        assert (ours < theirs) if worse < better else (ours == theirs), (cards, others)


@numba.njit
def rank_slowly(rules, ranking, holes, boards):
    values = np.zeros_like(holes)
    for i in range(len(holes)):
        if rules.use_hole:
            values[i] = rank_exactly(rules, ranking, holes[i], boards[i])
        else:
            values[i] = rank_hand(rules, ranking, holes[i], boards[i])
    return values


@pytest.mark.parametrize(
    ("game", "half", "own", "shared"),
    [
        *[("stud", "ranking", own, 0) for own in (1, 4, 5, 7)],
        ("triple-draw", "ranking", 5, 0),
        *[("omaha8", "ranking", own, shared) for own in (2, 4, 6) for shared in (3, 4, 5)],
        *[("omaha8", "low_ranking", own, shared) for own in (4, 6) for shared in (3, 5)],
    ],
)
def test_the_fast_rankings_agree_with_the_general_ones(game, half, own, shared):
    rules, rng, count = rules_for(game=game), np.random.default_rng(1), 20_000
    # Favouring some ranks and suits makes the rare hands common.
    bias = 3 * rng.random((count, 1, 13)) ** 3 + 2 * rng.random((count, 4, 1)) ** 3
    keys = rng.random((count, 4, 13)) + bias * rng.random((count, 1, 1))
    places = np.argsort(-keys.reshape(count, 52))
    cards = 1 << places // 13 * 16 + places % 13
    holes, boards = cards[:, :own].sum(1), cards[:, own : own + shared].sum(1)
    values, ranking = np.zeros_like(holes), int(getattr(rules, half))
    rank_many(rules, ranking, holes, boards, values)
    np.testing.assert_array_equal(values, rank_slowly(rules, ranking, holes, boards))
    if game != "triple-draw" and half == "ranking" and own + shared >= 5:
        assert set(values >> CATEGORY_SHIFT) >= set(range(ONE_PAIR, FIVE_OF_A_KIND))


def test_in_deuce_to_seven_the_wheel_is_ace_high():
    rules = rules_for(game="single-draw")
    hands = ["7s5d4c3c2c", "KsQdJcTc8c", "As5d4c3c2c", "As6d4c3c2c", "2s2d5c4c3c", "6s5d4c3c2c"]
    values = [rank_hand(rules, rules.ranking, mask_of(hand), 0) for hand in hands]
    assert values == sorted(set(values), reverse=True)


def test_philox_is_numpys():
    key = new(Key)
    key.low, key.high = 2**64 - 5, 12345
    # NumPy adds one to its counter before it makes a block.
    theirs = np.random.Philox(key=(12345 << 64) + 2**64 - 5, counter=[6, 8, 9, 10]).random_raw(4)
    assert list(philox(key, 7, 8, 9, 10)) == theirs.tolist()
