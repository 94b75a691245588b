"""A hand that is rebuilt from a view has the same view, and a deck that adds up."""

import random

import numpy as np
import pytest
from table import Table, any_legal_action

from arena.bot.records import new
from arena.bot.view_record import Rng
from arena.engine.house_rules import holds_openers
from arena.engine.rebuild import rebuild_hand
from arena.engine.state import Hand
from arena.engine.view import view_for, view_size

GAMES = [
    ("sng6", 6, {}),
    ("stud", 8, {}),
    ("triple-draw", 6, {}),
    ("draw-jacks", 6, {}),
    ("draw", 4, {"deck": "2c3c4c5c6c7c8c9cTcJcQcKcAc2d3d4d5d6d7d8d9dTdJdQdKd", "draws": 3}),
    ("leduc", 2, {"payouts": None}),
]


def stub_of(hand):
    waiting = hand.deck.board[int(hand.board).bit_count() : hand.rules.board_cards]
    return sum(1 << int(card) for card in [*hand.deck.cards[: hand.deck.left], *waiting])


def shown(hand):
    record = view_for(hand, hand.seat, np.uint64(0))
    return record.tobytes()[: view_size(record)]


@pytest.mark.parametrize(("config", "seats", "settings"), GAMES)
def test_a_rebuilt_hand_shows_the_same_view_and_has_each_card_once(config, seats, settings):
    choices, rng, copy = random.Random(1), new(Rng), new(Hand)
    for seed in range(12):
        table = Table(config, stacks=[5000] * seats, seed=seed, **settings)
        real = table.hand
        while not table.over:
            live = [seat for seat in range(seats) if not real.folded[seat]]
            for holes in (np.zeros(10, np.int64), np.array(real.hole)):
                rebuild_hand(copy, view_for(real, real.seat, np.uint64(0)), holes, rng)
                assert shown(copy) == shown(real)
                piles = [stub_of(copy), copy.muck, copy.board]
                piles += [copy.hole[s] | copy.up_cards[s] | copy.discards[s] for s in live]
                assert sum(map(int, piles)) == real.rules.deck
                assert stub_of(copy).bit_count() == stub_of(real).bit_count()
                for seat in live:
                    assert int(copy.hole[seat]).bit_count() == int(real.hole[seat]).bit_count()
                if real.openers and real.pot_opener >= 0 and not holes.any():
                    assert holds_openers(copy, copy.opening_cards)
            assert list(copy.hole) == list(real.hole)
            assert table.allows(any_legal_action(table.view, choices))
