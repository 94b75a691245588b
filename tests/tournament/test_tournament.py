"""Whole tournaments, watched through the hooks that any bot has."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from table import Field

import arena
from arena.config.payouts import generated_payouts
from arena.config.structure import load_structure
from arena.engine import state as event
from arena.seats.driver import Driver
from arena.seats.lineup.player import load_line_up
from arena.tournament.field_equity import value_stacks


def play(config, changes, bots=("random", "call", "allin"), seed=0, count=1):
    """The entries' rows, and every hand."""
    hands, structure = [], load_structure(config, changes)
    driver = Driver(
        structure,
        load_line_up(bots),
        seed=seed,
        first=0,
        count=count,
        stop_on_fault=True,
        record_below=count,
        on_hand=hands.append,
    )
    driver.play()
    return driver.results.copy(), hands, structure


FORMATS = [
    {},
    {"button": "moving"},
    {"big_blind_ante": True, "levels": [[10, 20, 20], [50, 100, 100]]},
    {"hand_limit": 4, "deal": "icm"},
    {"hand_limit": 4, "deal": "chips", "bounty": 1.11},
    {"rebuys": 2, "add_on_chips": 700, "add_on_cost": 3.33, "fee": 0.5, "rebuy_levels": 2},
    {"reentries": 2, "bounty": 3.33, "fee": 0.5},
    {"bounty": 4.99, "progressive": True, "game": "omaha8"},
    {"format": "satellite", "ticket": 11.11},
    {"game": "horse", "stack": 200},
    {"game": "draw", "openers": "progressive", "all_check": "carry", "stack": 100},
    {"game": "draw", "openers": "progressive", "hand_limit": 7},
    {"format": "cash", "hands": 5, "top_up": True},
    {"format": "cash", "hands": 5, "fast_fold": True},
]


@pytest.mark.parametrize("changes", FORMATS, ids=lambda changes: "-".join(changes))
@settings(max_examples=12)
@given(entrants=st.integers(3, 60), seats=st.integers(2, 8), seed=st.integers(0, 10**6))
def test_any_field(changes, entrants, seats, seed):
    cash = changes.get("format") == "cash"
    entrants += cash and seats == 2 and entrants % 2
    config = {"entrants": entrants, "seats": seats, "stack": 500, "buy_in": 7.77}
    config |= {"hands_per_level": 3, **changes}
    rows, hands, _ = play(config, {}, ["random", "call", "rock", "station"], seed)
    fees = round(100 * changes.get("fee", 0)) * (rows["buy_ins"] if "reentries" in changes else 1)
    assert rows["prize"].sum() == (rows["paid"] - fees).sum()
    assert rows["bounties"].sum() == round(100 * changes.get("bounty", 0)) * rows["buy_ins"].sum()
    taken = [
        p for place, tied in {*rows[["place", "tied"]].tolist()} for p in range(place, place + tied)
    ]
    assert sorted(taken) == list(range(1, entrants + 1))
    assert all(
        count == tied for (_, tied), count in Counter(rows[["place", "tied"]].tolist()).items()
    )
    if not cash and "hand_limit" not in changes:
        prizes = (rows["prize"] - rows["bounties"])[np.argsort(rows["place"], kind="stable")]
        assert (np.diff(prizes) <= 0).all()
    dealt_in = [(hand.number, p) for hand in hands for p in hand.by_seat(event.SEATED).values()]
    assert len(dealt_in) == len(set(dealt_in)) == rows["hands"].sum()
    if "fast_fold" not in changes and "game" not in changes:
        check_big_blinds(hands, moving="button" in changes)


def check_big_blinds(hands, moving):
    by_table = defaultdict(list)
    for hand in hands:
        blinds, players = hand.by_seat(event.BLIND), hand.by_seat(event.SEATED)
        seat = max(blinds, key=blinds.get)
        if len(set(blinds.values())) == len(blinds):
            by_table[hand.table].append((hand.number, seat, players))
    for table in by_table.values():
        for (number, last, before), (following, seat, players) in pairwise(table):
            if following == number + 1:
                assert before[last] != players[seat]
                passed = [s for s in players if 0 < (s - last) % 10 < (seat - last) % 10]
                assert moving or not passed


@settings(max_examples=40)
@given(
    entrants=st.integers(2, 80),
    seats=st.integers(2, 8),
    seed=st.integers(0, 10**6),
    changes=st.sampled_from(
        [{}, {"reentries": 3}, {"game": "stud"}, {"game": "draw", "openers": "progressive"}]
    ),
)
def test_tables_stay_balanced_and_chips_are_conserved(entrants, seats, seed, changes):
    field = Field({"entrants": entrants, "seats": seats, "stack": 200, **changes}, "random", seed)
    while field.play_round():
        sizes = field.table_sizes()
        assert max(sizes) - min(sizes) <= 1
        assert len(sizes) == -(-sum(sizes) // seats)
        assert sum(sizes) == (field.entries["place"] == 0).sum()
        assert field.chips() == 200 * field.entries["buy_ins"].sum()


@pytest.mark.parametrize("config", ["sng6", "heads-up", "pko"])
def test_no_bot_gains_from_its_place_in_the_line_up(config):
    """The two callers have different neighbours in the line-up."""
    bots = ["call,name=a", "allin", "call,name=b", "random", "rock", "maniac"]
    count = 600 if config == "pko" else 30_000
    result = arena.run(bots, config, tournaments=count, seed=1, out=False, progress=False)
    a, b = result["a"], result["b"]
    assert a.roi_low < b.roi_high and b.roi_low < a.roi_high


def test_every_bot_has_every_seat_equally_often():
    rows = play("sng6", {"hand_limit": 1}, [f"call,name={i}" for i in range(6)], count=60)[0]
    assert set(Counter(rows[["agent", "seat"]].tolist()).values()) == {10}


class Folder(arena.Agent):
    def act(self, view):
        return arena.Action.fold()


@pytest.mark.parametrize("config", ["sng6", "heads-up", "stud", "draw-jacks"])
def test_bots_that_only_fold_still_finish(config):
    rows = play(config, {"hands_per_level": 2}, [Folder])[0]
    assert rows["place"].min() == 1


def test_the_largest_stacks_allowed():
    rows = play("sng6", {"stack": 10**14, "hands_per_level": 1}, ["tag", "maniac", "call"])[0]
    assert rows["prize"].sum() == 6000


def test_the_dead_button():
    field = Field({"seats": 5})
    assert field.forced_bets() == (4, {0: 10, 1: 20})
    field.finish_hand(stacks=[1500, 0, 3000, 1500, 1500])  # the big blind busts
    assert field.forced_bets() == (0, {2: 20})
    field.finish_hand()
    assert field.forced_bets() == (1, {2: 10, 3: 20})


def test_the_moving_button():
    field = Field({"seats": 5, "button": "moving"})
    field.finish_hand(stacks=[1500, 0, 3000, 1500, 1500])
    assert field.forced_bets() == (0, {2: 10, 3: 20})


@pytest.mark.parametrize("button", ["dead", "moving"])
@pytest.mark.parametrize(("busts", "big_blind"), [(0, 2), (1, 2), (2, 0)])
def test_going_heads_up(button, busts, big_blind):
    field = Field({"seats": 3, "button": button})
    field.finish_hand(stacks=[0 if seat == busts else 2250 for seat in range(3)])
    other = 3 - busts - big_blind
    assert field.forced_bets() == (other, {other: 10, big_blind: 20})


@pytest.mark.parametrize(
    ("stacks", "changes", "places", "prizes"),
    [
        ([300, 200, 5000], {}, [2, 3, 1], [1050, 0, 1950]),
        ([200, 200, 5000], {}, [2, 2, 1], [525, 525, 1950]),
        ([200, 200, 5000], {"buy_in": 0.03}, [2, 2, 1], [2, 1, 6]),
        # Seat 1 has the big blind, and less than seat 0 once it has paid the ante.
        ([200, 210, 5000], {"big_blind_ante": True}, [2, 3, 1], [1050, 0, 1950]),
    ],
)
def test_a_double_knockout_on_the_bubble(stacks, changes, places, prizes):
    config = {"seats": 3, "payouts": [65, 35], "levels": [[10, 20, 20]], **changes}
    field = Field(config, stacks=stacks)
    field.showdown(["KsKh", "QsQh", "AsAh"])
    assert field.entries["place"].tolist() == places
    assert field.entries["prize"].tolist() == prizes


def test_knockouts_at_different_tables_are_ranked_by_stack():
    field = Field({"seats": 2, "entrants": 4, "payouts": [50, 30, 20]}, stacks=[100, 900, 200, 800])
    field.showdown(["KsKh", "AsAh", "KsKh", "AsAh"])
    assert field.by_seat("place") == [4, 0, 3, 0]
    assert field.by_seat("prize") == [0, 0, 800, 0]


def test_a_table_breaks_as_a_player_busts():
    field = Field({"seats": 3, "entrants": 7}, stacks=[100, 900, 900, 900, 900, 900, 900])
    assert field.table_sizes() == [3, 2, 2]
    field.showdown(["KsKh", "AsAh", None, None, None, None, None])
    assert field.table_sizes() == [3, 3]
    assert field.by_seat("place") == [7, 0, 0, 0, 0, 0, 0]
    assert field.chips() == 5500


@pytest.mark.parametrize(
    ("progressive", "cash", "heads"),
    [(False, [251, 250], [501, 501]), (True, [126, 125], [626, 626])],
)
def test_a_split_bounty(progressive, cash, heads):
    field = Field({"seats": 3, "bounty": 5.01, "progressive": progressive}, stacks=[900, 900, 100])
    field.showdown(["AsAh", "AcAd", "KsKh"])
    assert field.entries["bounties"].tolist() == [*cash, 0]
    assert field.entries["bounty"].tolist() == [*heads, 0]


def test_a_bounty_goes_with_the_side_pot():
    field = Field({"seats": 3, "bounty": 5}, stacks=[10_000, 5000, 1000])
    field.showdown(["KsKh", "QsQh", "AsAh"])
    assert field.entries["bounties"].tolist() == [500, 0, 0]


def test_in_hi_lo_only_the_high_hand_collects():
    field = Field({"seats": 3, "bounty": 5, "game": "omaha8"}, stacks=[40, 40, 20])
    field.showdown(["JsJh9c9d", "AsAh4c5d", "KsKhQcQd"])
    assert field.entries["bounties"].tolist() == [500, 0, 0]


@pytest.mark.parametrize(
    ("deal", "prizes"),
    [
        ("icm", [38393, 32750, 28857]),
        ("chips", [40000, 32000, 28000]),
        ("none", [50000, 30000, 20000]),
    ],
)
def test_deals(deal, prizes):
    field = Field({"seats": 3, "prizes": [500, 300, 200], "hand_limit": 1, "deal": deal})
    field.finish_hand(stacks=[2250, 1350, 900])
    assert field.entries[["place", "prize"]].tolist() == list(enumerate(prizes, 1))


def test_a_satellite_stops_when_it_is_won():
    rows, hands, _ = play("satellite", {"entrants": 25}, ["tag"])
    assert sorted(rows["prize"])[-4:] == [0, 5000, 10_000, 10_000]
    last = hands[-1].by_seat(event.END_STACK)
    assert sum(stack > 0 for stack in last.values()) <= 2 < len(last)


def test_spins_draw_their_pools_at_the_given_odds():
    result = arena.run(
        ["tag", "call", "call"], "spin", tournaments=60_000, seed=2, progress=False, keep=0
    )
    pools = pq.read_table(f"{result.out}/entries")["prize"].to_numpy().reshape(-1, 3).sum(axis=1)
    assert [(pools == 10 * m).mean() for m in (2, 4, 6)] == pytest.approx(
        [0.723, 0.2, 0.075], abs=0.006
    )
    tag = result["tag"]
    assert tag.mean_multiplier_roi == pytest.approx(2.778 * tag.wins - 1, abs=0.005)
    assert tag.mean_multiplier_high - tag.mean_multiplier_low < tag.roi_high - tag.roi_low


class Thrifty(arena.Agent):
    def act(self, view):
        return arena.Action.all_in()

    def buy(self, view):
        assert view.payouts[0] > 0 and (view.stack == 0) == (view.offer == "rebuy")
        return view.offer == "add-on"


@arena.compiled
def buys_once(view, params, memory):
    return arena.Action.all_in()


@buys_once.buy
def _(view, params, memory):
    memory[0] += 1
    return memory[0] == 1


def test_bots_decide_what_to_buy():
    changes = {"entrants": 18, "rebuy_levels": 1, "hands_per_level": 3}
    rows = play("rebuy", changes, [Thrifty, buys_once, "allin"], count=10)[0]
    paid = [set(rows["paid"][rows["agent"] == agent].tolist()) for agent in range(3)]
    assert paid[0] == {1100, 2100}
    assert (rows["buy_ins"][rows["agent"] == 0] == 1).all()
    assert paid[1] == {2100}
    assert max(paid[2]) == 1100 + 3 * 1000 + 1000


def test_a_cash_game_in_big_blinds():
    result = arena.run([Folder, "allin"], "cash6", settings={"seats": 2}, tournaments=2, workers=1)
    assert (result["Folder"].bb_per_100, result["allin"].bb_per_100) == (-75, 75)


@pytest.mark.parametrize("entrants", [5, 11, 18, 45, 180, 1000, 10_000])
@pytest.mark.parametrize("percent", [10, 15, 20])
def test_generated_payouts(entrants, percent):
    payouts = generated_payouts(entrants, percent)
    assert 0.1 <= len(payouts) / entrants <= 0.2
    assert sum(payouts) == pytest.approx(100)
    assert payouts == sorted(payouts, reverse=True)
    assert payouts[-1] * entrants > 100


def test_the_field_model_is_close_to_icm_and_adds_up():
    field, checked = Field("freezeout", ["tag", "rock", "maniac"], seed=1), 0
    while field.play_round() and len(field.table_sizes()) > 2:
        both = []
        for exact in (True, False):
            value_stacks(field.setup, field.tournament, exact)
            both.append(field.block["equities"][0][field.entries["place"] == 0].copy())
        assert both[1].sum() == pytest.approx(both[0].sum())
        assert both[1] == pytest.approx(both[0], rel=0.1)
        checked += 1
    assert checked > 20


class Lookout(arena.Agent):
    seen = []  # noqa: RUF012

    def act(self, view):
        self.seen.append((view, arena.helpers.icm_equity(view)))
        return arena.helpers.check_or_fold(view)


def test_a_view_shows_the_field():
    Lookout.seen.clear()
    play("freezeout", {"entrants": 40}, [Lookout, *["tag"] * 7], count=3)
    assert {view.tables_left for view, _ in Lookout.seen} >= {2, 3, 5}
    for view, equity in Lookout.seen:
        assert view.average_stack == pytest.approx(80_000 / view.players_left)
        assert sum(view.payouts) == pytest.approx(400)
        prizes = [*view.payouts, *[0] * 40]
        assured = prizes[view.players_left - 1]
        jump = prizes[view.players_left - view.places_to_pay_jump - 1] - assured
        assert view.next_pay_jump == pytest.approx(jump) and jump > 0
        assert prizes[view.players_left - view.places_to_pay_jump] == assured
        assert assured < equity < prizes[0]
        if view.hand_number == 1:
            assert equity == pytest.approx(10)


def test_two_tables_see_each_others_stacks_from_the_start_of_the_round():
    Lookout.seen.clear()
    play("freezeout", {"entrants": 14, "stack": 300}, [Lookout, "call"], count=1)
    rounds, checked = defaultdict(list), 0
    for view, equity in Lookout.seen:
        rounds[view.hand_number].append((view, equity))
    for seen in rounds.values():
        stacks = {
            player: stack
            for view, _ in seen
            for player, stack in zip(view.players, view.starting_stacks, strict=True)
            if stack
        }
        for view, equity in seen:
            if view.tables_left == 2 and len(stacks) == view.players_left:
                exact = dict(zip(stacks, arena.icm([*stacks.values()], view.payouts), strict=True))
                assert equity == pytest.approx(exact[view.players[view.seat]])
                checked += 1
    assert checked > 20
