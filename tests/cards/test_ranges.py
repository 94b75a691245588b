"""Weighted ranges, patterns and percentages: in `equity`, in bots, and in the sampler."""

import random
import re
from collections import Counter
from itertools import combinations
from math import comb

import pytest
from table import Table

import arena
from arena import Action, InputError, helpers
from arena.bot.card import FULL_DECK, cards_in, mask_of
from arena.bot.records import new
from arena.bot.view_record import Rng
from arena.cards.range_sampler import draw_from_ranges, hands_in_range, seat_ranges
from arena.config.structure import load_structure


def rules_of(game):
    return load_structure(game).variants[0].rules


def weights(text, game="holdem", count=2, stub=FULL_DECK, showing=0):
    masks, weights = hands_in_range(rules_of(game), text, stub, count, showing)
    return dict(zip(masks.tolist(), weights.tolist(), strict=True))


@pytest.mark.parametrize(
    ("texts", "plain"),
    [
        (
            "KK,QQ@50|KK, [50]QQ[/50]|KK QQ:50%|QQ+,AA:0,QQ : .5|[50.0]QQ[/50.0]\nKK:1.0",
            "KK,QQ:0.5",
        ),
        ("[25]AKs, JJ+[/25]", "AKs:0.25,JJ+:0.25"),
        ("Ax|AX", "A2+"),
        ("Kxs", "K2s-KQs"),
        ("55-", "22,33,44,55"),
        ("A5s-", "A2s-A5s"),
        ("AK-87s", "AKs,KQs,QJs,JTs,T9s,98s,87s"),
        ("As Kd:0.5", "AsKd:0.5"),
        ("top 1%|0-1%", "1%"),
        ("random,33+:0,Ax:0,Kx:0,Qx:0,Jx:0,Tx:0,9x:0,8x:0,7x:0,6x:0,5x:0,4x:0", "22,32"),
    ],
)
def test_as_solvers_write_them(texts, plain):
    assert all(weights(text) == weights(plain) for text in texts.split("|"))


@pytest.mark.parametrize(
    "text",
    "AKs 50%|50% aks|QQ:50|qq@150|QQ:-1|QQ:|QQ:0,55|[50]QQ[/60]|[50]QQ[/50|asas|A K|aak|AK-22|"
    "20%-10%|QQ:0|a10z".split("|"),
)
def test_an_error_quotes_what_was_typed(text):
    with pytest.raises(InputError, match=re.escape(repr(text))):
        arena.equity([text, "random"], samples=10)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("AAxx", 6 * comb(48, 2) + 4 * 48 + 1),
        ("aa**", 6961),
        ("AKQJ", 256),
        ("AKQJds", 36),
        ("AKQJr", 24),
        ("AAKKss", 24),
        ("AsKsxx", comb(50, 2)),
        ("AAxx,AAAx:0", 6 * comb(48, 2)),
    ],
)
def test_omaha_patterns(text, count):
    assert len(weights(text, "omaha", 4)) == count


def test_up_cards_count_towards_a_range():
    showing = mask_of("Ks")
    hidden = weights("KKK", "stud", 2, FULL_DECK ^ showing, showing)
    assert set(hidden) == set(map(mask_of, combinations(["Kc", "Kd", "Kh"], 2)))


@pytest.mark.parametrize(
    "game", ["holdem", "short-deck", "omaha", "omaha8", "draw", "razz", "stud"]
)
def test_a_percentage_is_of_this_games_hands(game):
    table, rng = Table(game, stacks=[1500, 1500]), random.Random(1)
    deck, first = cards_in(int(table.hand.rules.deck)), table.hand.rules.streets[0]
    # In stud, try a later street too.
    for size in {first.down + first.up, 5 if game == "stud" else first.down + first.up}:
        held = 0
        for _ in range(1500):
            table.hand.up_cards[:] = 0
            table.hand.hole[table.hand.seat] = mask_of(rng.sample(deck, size))
            held += helpers.in_range(table.view, "15%")
        assert held / 1500 == pytest.approx(0.15, abs=0.035)


def test_equity_takes_omaha_percentages_from_omaha_hands():
    assert len(weights("15%", "omaha", 4)) / comb(52, 4) == pytest.approx(0.15, abs=0.01)
    # QQ+ is hold'em's best 1%, and an ordinary good hand in Omaha.
    best, pairs = (
        arena.equity([hand, "random"], game="omaha", samples=20_000).equities[0]
        for hand in ("1%", "QQ+")
    )
    assert best > pairs + 0.01


@pytest.mark.parametrize("board", ["2c7d9h", "2c7d9h3s"])
def test_weighted_equity_is_the_weighted_mean(board):
    aces, queens = (arena.equity(["KsKh", hand], board).equities[0] for hand in ("AA", "QQ"))
    exact = arena.equity(["KsKh", "AA,QQ:0.25"], board)
    assert exact.exact and exact.equities[0] == pytest.approx(0.8 * aces + 0.2 * queens)
    sampled = arena.equity(["KsKh", "AA,QQ:0.25"], board, samples=40_000).hands[0]
    assert sampled.low < exact.equities[0] < sampled.high


@arena.compiled(hands="AA")
def shover(view, params, memory):
    if helpers.range_weight(view, "72o:0.25") == 0.25:
        return Action.call()
    return Action.all_in() if helpers.in_range(view, params.hands) else Action.fold()


def test_a_weight_is_how_often_a_bot_plays_the_hand():
    table, bot = Table(stacks=[1500] * 3), arena.load_agent({"bot": shover, "hands": "QQ:0.3,KK"})
    table.hand.hole[table.hand.seat] = mask_of("QsQh")
    view = table.view
    assert bot.strategy(view)[Action.all_in()] == pytest.approx(0.3, abs=0.05)
    assert helpers.range_weight(view, "22+,QQ@30") == 0.3
    assert sum(helpers.in_range(view, "QQ:0.3") for _ in range(1000)) == pytest.approx(300, abs=50)
    table.hand.hole[table.hand.seat] = mask_of("7s2h")
    assert bot.act(table.view) == Action.call()
    with pytest.raises(InputError, match="'AAxx' has too many cards"):
        helpers.in_range(view, "AAxx")


def test_the_sampler_gives_the_joint_odds():
    ranges = {0: "AsAh,KsKh:0.5", 2: "AsAd,QsQh:0.25"}
    seats, rng = seat_ranges(rules_of("holdem"), ranges, FULL_DECK, [2] * 3, [0] * 3), new(Rng)
    deals = Counter(tuple(draw_from_ranges(seats, rng)) for _ in range(7000))
    expected = {("AsAh", "QsQh"): 2000, ("KsKh", "AsAd"): 4000, ("KsKh", "QsQh"): 1000}
    assert deals == pytest.approx(
        {(mask_of(a), 0, mask_of(b)): count for (a, b), count in expected.items()}, abs=130
    )


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        ({1: "AA"}, "'AA' has no hand left"),
        ({1: "KsKh", 2: "KsKd"}, "same cards"),
        ({0: "KK"}, "seat 0 has no hidden cards"),
        ({"1": "KK"}, "seat '1' has no hidden cards"),
        ({1: 15}, "15 is not a range"),
        ("KK", "by seat"),
    ],
)
def test_the_sampler_refuses(ranges, message):
    stub = FULL_DECK ^ mask_of("AsAhAd")
    with pytest.raises(InputError, match=message):
        draw_from_ranges(
            seat_ranges(rules_of("holdem"), ranges, stub, [0, 2, 2], [0] * 3), new(Rng)
        )
