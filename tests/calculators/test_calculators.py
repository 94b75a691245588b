import json

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.cards.preflop import EQUITIES
from arena.cards.ranges import parse_range, preflop_table
from arena.tournament.icm import icm_at_one_table, icm_of_a_field

stacks = st.lists(st.integers(1, 10**7), min_size=1, max_size=6)
prizes = st.lists(st.integers(0, 1000), min_size=1, max_size=8)


def test_published_icm(table):
    for example in table("icm_examples")["examples"]:
        equities = arena.icm(example["stacks"], example["payouts"])
        assert equities == pytest.approx(example["recomputed"], abs=1e-7)


@given(stacks, prizes)
def test_icm_is_the_sum_over_finishing_orders(stacks, prizes):
    assert arena.icm(stacks, prizes) == pytest.approx(naive.icm(stacks, prizes), abs=1e-9)


@given(st.lists(st.integers(0, 10**9), min_size=2, max_size=10).filter(any), prizes)
def test_the_two_icm_methods_agree(stacks, prizes):
    stacks, prizes = np.array(stacks, float), np.array(prizes, float)
    small, large = np.zeros((2, len(stacks)))
    icm_at_one_table(stacks, prizes, small)
    icm_of_a_field(stacks, prizes, large)
    assert large == pytest.approx(small, abs=1e-8)


def test_players_without_chips_share_the_last_places():
    assert arena.icm([100, 0, 0, 100], [50, 30, 14, 6]) == pytest.approx([40, 10, 10, 40])
    assert arena.icm([7, 0], [50, 30, 20]) == [50, 30]
    assert arena.icm([5] * 11 + [0], [12] * 12) == pytest.approx([12] * 12)


@pytest.mark.parametrize("spread", [0, 1, 4])
def test_icm_for_a_thousand(spread):
    stacks = np.random.default_rng(1).lognormal(8, spread, 1000)
    payouts = 1 / np.arange(1, 151)
    assert sum(arena.icm(stacks, payouts)) == pytest.approx(payouts.sum(), rel=1e-11)
    assert arena.icm(stacks, [1]) == pytest.approx(stacks / stacks.sum(), abs=1e-12)
    # With prizes n, ..., 1, a player wins one for each other player who finishes below.
    stacks = stacks[:300]
    beaten = (stacks[:, None] / (stacks[:, None] + stacks)).sum(axis=1) + 0.5
    assert arena.icm(stacks, range(300, 0, -1)) == pytest.approx(beaten, abs=1e-8)


@pytest.mark.parametrize(
    "stacks", [[], [0, 0], [-1, 5], [float("nan"), 5], [float("inf"), 1], "12"]
)
def test_icm_refuses(stacks):
    with pytest.raises(arena.InputError, match="stacks"):
        arena.icm(stacks, [1])


def test_icm_command(command):
    printed = command("icm", "--stacks", "5000,3000,2000", "--payouts", "50,30,20", "--json").stdout
    assert json.loads(printed)["equities"] == pytest.approx([38.393, 32.750, 28.857], abs=1e-3)
    assert (
        "thousands" in command("icm", "--stacks", "5,000,3,000", "--payouts", "1", status=2).stderr
    )


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("AA", 6),
        ("aks", 4),
        ("KAo", 12),
        ("AK", 16),
        ("AKs,TT+", 34),
        ("ATs+", 16),
        ("66-22", 30),
        ("A5s-A2s", 16),
        ("T9s-54s", 24),
        ("AsKd, AK", 16),
        ("A10s", 4),
        ("100%", 1326),
    ],
)
def test_range_sizes(text, count):
    assert len(parse_range(text)) == count


@pytest.mark.parametrize("text", ["", "AAs", "AK-22", "A1", "AsAs", "0%", "nan%", "AKs-AQo", "++"])
def test_bad_ranges(text):
    with pytest.raises(arena.InputError):
        parse_range(text)


@pytest.mark.slow
def test_exact_equity_against_a_random_hand(table):
    published = table("preflop_equity_vs_random")["hands"]["AA"]
    result = arena.equity(["AsAh", "random"], exact=True)
    assert result.deals == 2_097_572_400
    assert round(result.hands[0].win * result.deals) == published["wins"]
    assert round(result.hands[0].tie * result.deals) == published["ties"]


def test_sampled_equity_and_the_preflop_table(table):
    published, inside = table("preflop_equity_vs_random")["hands"], 0
    assert EQUITIES.min() > 0
    for name, *equities in preflop_table()[1:]:
        true = published[name]["equity"]
        hand = arena.equity([name, "random"], samples=20_000, seed=hash(true)).hands[0]
        inside += hand.low <= true <= hand.high
        assert hand.equity == pytest.approx(true, abs=0.015)
        assert float(equities[-1]) == pytest.approx(true, abs=0.003)
    assert 150 <= inside < 169


@pytest.mark.parametrize(
    ("hands", "options"),
    [
        (["AKs,TT+", "QQ,AK"], {"board": "Ah7d2c"}),
        (["AA,KK", "AA,KK", "AK"], {"board": "2s3s4d9h"}),
        (["AsKsQhJh", "AdAc2d3c"], {"game": "omaha8", "board": "4s5h"}),
        (["As2s3s4d9h", "KsKh7c7d8d"], {"game": "stud8", "dead": "5s5h"}),
        (["7s5d4c2c", "9s8d6c3h"], {"game": "triple-draw"}),
        (["AsAhKd", "2c9h9d"], {"game": "draw", "settings": {"wild": "2", "jokers": 1}}),
        (["As2d3c", "4s5d6c7h"], {"game": "badugi"}),
    ],
)
def test_exact_and_sampled_equity_agree(hands, options):
    exact = arena.equity(hands, **options)
    assert exact.exact
    assert sum(exact.equities) == pytest.approx(1)
    sampled = arena.equity(hands, samples=50_000, **options)
    assert sampled.equities == pytest.approx(exact.equities, abs=0.01)


def test_counted_outs():
    assert arena.equity(["AhKh", "QsQc"], "2h7h9d3s").equities[0] == pytest.approx(15 / 44)
    badugi = arena.equity(["As2d3c", "4s5d6c7h"], game="badugi")
    assert badugi.equities[0] == pytest.approx(3 / 45)  # the 4, 5 or 6 of hearts


@pytest.mark.parametrize(
    ("hands", "options", "message"),
    [
        (["AA"], {}, "2 to 10"),
        (None, {}, "must be a list"),
        (["AA", "KK"], {"board": None}, "board = None: must be text"),
        (["AA", "KK"], {"dead": 5}, "dead = 5: must be text"),
        (["AsKs", "AsQs"], {}, "same card"),
        (["AA", "AA", "AA"], {"samples": 10}, "same card"),
        (["AsKs", "QQ"], {"board": "As2d3d"}, "on the board"),
        (["AsKsQs", "QQ"], {}, "too many"),
        (["2s2d", "QQ"], {"game": "short-deck"}, "not in this game's deck"),
        (["AA", "KK"], {"game": "horse"}, "mix"),
        (["random"] * 8, {"game": "stud"}, "too few"),
        (["random"] * 4, {"exact": True}, "too many deals"),
    ],
)
def test_equity_refuses(hands, options, message):
    with pytest.raises(arena.InputError, match=message):
        arena.equity(hands, **options)
