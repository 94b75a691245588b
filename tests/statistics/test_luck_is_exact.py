"""Luck terms have a mean of exactly zero, wherever every deal can be counted."""

import itertools
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from arena import Action, Agent
from arena.bot.card import FULL_DECK, cards_in, mask_of
from arena.bot.records import new
from arena.bot.view_record import Rng
from arena.cards.preflop import chart_cell
from arena.config.structure import load_structure
from arena.engine.state import DEALT_BOARD, Hand
from arena.seats.driver import Driver
from arena.seats.isolation.load import load_entrants
from arena.tournament.luck.deals import MAX_DEALS, list_deals
from arena.tournament.luck.holdings import CHART, LANES, RANKS, weigh_chart
from arena.tournament.luck.streets import ENDING, WEIGHT, run_out, run_out_evenly

pytestmark = pytest.mark.slow


class Arbitrary(Agent):
    """One of Leduc's pure strategies. Any bot's play of a hand is a mixture of those."""

    def __init__(self, number=0):
        self.number = number

    def act(self, view):
        known = f"{self.number} {view.hole} {view.board} {[move.kind for move in view.history]}"
        actions = [Action.call(), Action.call(), Action.all_in(), Action.all_in()]
        return random.Random(known).choice(actions + [Action.fold()] * (view.to_call > 0))


@pytest.mark.parametrize("strategy", range(4))
def test_every_term_has_a_mean_of_exactly_zero_in_leduc(strategy):
    count, hands = 2500, []
    driver = Driver(
        load_structure("leduc", {"hands": 1}),
        load_entrants([Arbitrary(strategy)], False, False, Path("results")),
        seed=1,
        first=0,
        count=count,
        stop_on_fault=True,
        record_below=count,
        on_hand=hands.append,
        adjust=True,
    )
    driver.play()
    terms = driver.block["luck"][0]["terms"].reshape(count, -1)
    by_course = {}
    for hand in hands:
        course = (hand.button, *((row[0], *row[3:]) for row in hand.rows))
        chance = 1 / (6 * 5) / (4 if hand.by_seat(DEALT_BOARD) else 1)
        _, earlier = by_course.setdefault(course, (chance, terms[hand.tournament]))
        # Nothing is left to sampling. Only the order of sums differs, and so their rounding.
        assert abs(terms[hand.tournament] - earlier).max() < 1e-3
    chances, lucks = map(np.array, zip(*by_course.values(), strict=True))
    assert chances.sum() == pytest.approx(1)  # every deal has come up
    sizes = chances @ abs(lucks)
    assert (sizes > 1).sum() > 30
    assert (abs(chances @ lucks) <= 1e-5 * sizes + 1e-4).all()  # rounding, in cents


@pytest.mark.parametrize("gone", ["", "AsAhKs7d2c2d2h"])
def test_a_charts_weights_count_every_holding_that_is_left(gone):
    stub, hole = FULL_DECK & ~mask_of(gone), mask_of("KhQh")
    pairs = list(itertools.combinations(cards_in(stub), 2))
    expected = np.zeros((RANKS, LANES))
    for pair in pairs:
        expected[divmod(chart_cell(mask_of(pair)), RANKS)] -= 1 / len(pairs)
    expected[divmod(chart_cell(hole), RANKS)] += 1
    weights = np.zeros(CHART, np.float32)
    weigh_chart(hole, stub, weights)
    np.testing.assert_allclose(weights, expected.ravel(), atol=1e-7)


def test_listed_deals_are_fair_and_use_every_card_equally():
    stub, held, rng = mask_of("AsAhKs7d2c2d9h"), mask_of("3c"), new(Rng)
    deals, seen = np.zeros(MAX_DEALS, np.int64), Counter()
    for _ in range(500):
        listed = deals[: list_deals(rng, held, stub, 3, MAX_DEALS, deals)].tolist()
        uses = Counter(card for deal in listed for card in cards_in(deal ^ held))
        assert uses == dict.fromkeys(cards_in(stub), 3 * len(listed) // 7)
        seen.update(listed)
    assert len(seen) == 35 and max(seen.values()) < 1.25 * min(seen.values())


@pytest.mark.parametrize("config", ["sng6", "omaha8", "short-deck"])
def test_settling_one_board_of_each_kind_is_the_same_as_settling_them_all(config):
    rules, dice, rng = load_structure(config).variants[0].rules, random.Random(1), new(Rng)

    def by_stacks(endings, count):
        rows = endings[: count * ENDING].reshape(count, ENDING)
        return {tuple(row[:WEIGHT]): row[WEIGHT] for row in rows}

    for _ in range(150):
        hand, deck = new(Hand), list(cards_in(int(rules.deck)))
        deck.sort(key=lambda card: card.rank + 12 * dice.random())  # near ranks often tie
        hand.rules, hand.seats, hand.live, hand.dealt = rules, 5, 0b11111, 0b11111
        hand.active = dice.choice([0, 0b100, 0b10010])
        for seat in range(5):
            hand.hole[seat] = mask_of([deck.pop() for _ in range(rules.hole_cards)])
            hand.committed[seat] = 401 if hand.active >> seat & 1 else dice.choice([51, 200, 333])
        hand.pot, board = hand.committed.sum(), mask_of([deck.pop() for _ in range(4)])
        each, grouped, count = np.zeros(64 * ENDING), np.zeros(64 * ENDING), 0
        for river in deck:
            hand.board = board | river.bit
            count = run_out(hand, rng, 1, 1 / len(deck), each, count)
        hand.board = board
        found = by_stacks(grouped, run_out_evenly(hand, rng, 32, 1.0, grouped, 0))
        assert found == pytest.approx(by_stacks(each, count))
