"""Layout version 2 is blind to the names of suits, and loses none of the facts that decide play."""

import itertools
import random

import numpy as np
import pytest
from env_turns import turns

import arena.envs
from arena import Action, Card, InputError, View
from arena.bot.card import BY_INDEX, FULL_DECK, mask_of
from arena.bot.records import dtype_of
from arena.bot.view_record import ViewRecord
from arena.cards.high import category_of, rank_high
from arena.config.load import presets
from arena.encoding.compact.strength import holdem_shares_beaten
from arena.encoding.plan import CompactStarts
from arena.envs import Layout

EVERYTHING = {"version": 2, "raw_cards": True, "rival_stats": True, "history": 6}


def edited(view, change):
    """A copy of a view, after `change` has edited its record."""
    data = bytearray(view._data.ljust(dtype_of(ViewRecord).itemsize, b"\0"))
    change(np.frombuffer(data, dtype_of(ViewRecord))[0])
    return View(bytes(data[: len(view._data)]), view._context)


def moved(index, suits):
    return index if index % 16 == 13 else 16 * suits[index // 16] + index % 16


def with_suits(mask, suits):
    return sum(1 << moved(i, suits) for i in BY_INDEX if int(mask) >> i & 1)


def rename_suits(record, suits):
    shared = int(record["board"]).bit_count()
    record["board_order"][:shared] = [moved(i, suits) for i in record["board_order"][:shared]]
    record["up_cards"] = [with_suits(mask, suits) for mask in record["up_cards"]]
    for field in ("hole", "board", "discarded"):
        record[field] = with_suits(record[field], suits)
    record["rules"]["deck"] = with_suits(record["rules"]["deck"], suits)


def numbers(layout, view, name=None):
    return layout.observe(view)["observation"][layout.slices[name] if name else slice(None)]


def first_view(config, wanted, **options):
    return next(env.view() for env, _ in turns(config, 2000, **options) if wanted(env.view()))


@pytest.mark.parametrize("preset", presets())
@pytest.mark.parametrize("fields", [{"version": 2}, EVERYTHING], ids=["plain", "everything"])
def test_renaming_the_suits_changes_nothing(preset, fields):
    layout, rng = Layout.of(preset, **fields), random.Random(0)
    for env, observation in turns(preset, 80, layout=layout):
        assert observation in env.observation_space(env.agent_selection)
        suits = rng.sample(range(4), 4)
        other = edited(env.view(), lambda record, suits=suits: rename_suits(record, suits))
        np.testing.assert_equal(layout.observe(other), observation)


def test_a_discards_number_throws_the_same_cards_whatever_the_suits_are_called():
    layout = Layout.of("draw", version=2)

    def holding(cards):
        view = first_view("draw", lambda view: view.drawing)
        return edited(view, lambda record: record.__setitem__("hole", mask_of(cards)))

    first = layout.action_names.index("discard 1")  # the king that spoils the flush draw
    assert layout.action(holding("KsKc9s5s2s"), first) == Action.discard("Kc")
    assert layout.action(holding("KsKc9c5c2c"), first) == Action.discard("Ks")


def test_one_size_serves_every_table_and_is_fixed():
    """Saved policies depend on it. A change here needs a new version."""
    layouts = {Layout.of("sng6", {"seats": seats}, version=2) for seats in range(2, 11)}
    assert layouts == {Layout(version=2)}
    assert (Layout(version=2).size, Layout(version=2).actions) == (162, 7)
    assert tuple(Layout(version=2).slices) == dtype_of(CompactStarts).names
    assert Layout.from_dict(Layout(**EVERYTHING).to_dict()) == Layout(**EVERYTHING)
    assert "raw_cards" not in Layout().to_dict()
    with pytest.raises(InputError, match="needs a layout with version = 2"):
        Layout(raw_cards=True)


def test_holdem_strength_is_exact():
    rng, deck = random.Random(1), [1 << i for i in BY_INDEX if FULL_DECK >> i & 1]
    for trial in range(24):
        cards = rng.sample(deck[: 26 if trial % 2 else 52], 5 + trial % 3)  # half have flushes
        hole, board = sum(cards[:2]), sum(cards[2:])
        rest = [card for card in deck if card not in cards]
        theirs = np.array([rank_high(a | b | board) for a, b in itertools.combinations(rest, 2)])
        points = (np.sign(rank_high(hole | board) - theirs) + 1) / 2
        made = theirs >> 26 > category_of(rank_high(board))
        expected = points.mean(), points[made].mean()
        assert holdem_shares_beaten(hole, board, FULL_DECK) == pytest.approx(expected)


@pytest.mark.parametrize("boards", [("2c7dJhQs4h", "2c7dJh4hQs"), ("2c7dJhQs4h", "2c7dQsJh4h")])
def test_the_order_of_the_board_shows(boards):
    layout, view = Layout(version=2), first_view("cash6", lambda view: view.street == 3)

    def on(board):
        def deal(record):
            cards = [Card.parse(board[i : i + 2]) for i in range(0, 10, 2)]
            record["hole"], record["board"] = mask_of("AsKd"), mask_of(cards)
            record["board_order"][:5] = [card.bit.bit_length() - 1 for card in cards]

        return numbers(layout, edited(view, deal))

    assert (on(boards[0]) != on(boards[1])).any()


def test_your_own_discards_show():
    layout = Layout.of("triple-draw", version=2)
    view = first_view("triple-draw", lambda view: view.discarded)
    ranks = np.bincount([card.rank - 2 for card in view.discarded], minlength=13)
    np.testing.assert_equal(numbers(layout, view, "discards")[:13], ranks / 4)


def test_bounties_show():
    layout = Layout(version=2)
    view = first_view(
        "pko", lambda view: view.bounties[view.seat] > min(filter(None, view.bounties))
    )
    plain = first_view("sng6", lambda view: True)
    assert not numbers(layout, plain, "bounties").any()
    doubled = edited(view, lambda record: record["bounties"].__imul__(2))
    assert (numbers(layout, doubled, "bounties") > numbers(layout, view, "bounties"))[:2].all()


def test_the_size_of_a_spins_pool_shows():
    layout, env, seen = Layout(version=2), arena.envs.env("spin"), {}
    for seed in range(40):
        env.reset(seed=seed)
        seen[env.view().payouts[0]] = float(numbers(layout, env.view(), "prizes")[-1])
    assert len(set(seen.values())) == len(seen) > 1


def test_bubble_factors_are_the_helpers():
    layout, env = Layout(version=2), arena.envs.env("sng6", stacks=[5000, 3000, 1000], button=1)
    env.reset(seed=0)
    view = env.view()  # the button acts, and the big blind, with 5,000, is its first rival
    mine, theirs = arena.helpers.bubble_factors(view, 0)
    expected = [mine, arena.helpers.bubble_factor(view, 2), 1, theirs]
    found = numbers(layout, view, "bubble_factors")
    assert found / (1 - found) == pytest.approx(expected, rel=1e-5) and mine > 1.5


def test_the_betting_is_summed_up_by_street():
    layout, env = Layout(version=2), arena.envs.env("heads-up")
    env.reset(seed=0)
    for action in (Action.raise_to(80), Action.call(), Action.call(), Action.raise_to(160)):
        env.step(action)
    preflop, flop, *later = numbers(layout, env.view(), "betting").reshape(4, -1)
    assert preflop == pytest.approx([0, 0.5, 0, 0, 0, 1 / 3, 0.5])
    assert flop == pytest.approx([0, 0.5, 0, 1, 0, 0, 0.5]) and not np.any(later)


def test_rivals_statistics_count_their_earlier_hands():
    layout = Layout(version=2, rival_stats=True)
    env = arena.envs.env("heads-up", layout=layout)
    env.reset(seed=0)
    while env.view().hand_number < 9 or env.agent_selection != "player_1":
        view = env.view()
        shoves = env.agent_selection == "player_0"
        env.step(Action.all_in() if shoves else Action.fold() if view.to_call else Action.call())
    hands, played, raised = env.last()[0]["observation"][layout.slices["rival_stats"]][:3]
    assert (hands, played, raised) == pytest.approx((4 / 14, 5 / 6, 5 / 6))
