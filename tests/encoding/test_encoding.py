"""Observations say what the View says, and the actions allowed are legal and all different."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from env_turns import turns

import arena.envs
from arena import Action, InputError, helpers
from arena.bot.records import dtype_of
from arena.config.load import presets
from arena.encoding.plan import Starts
from arena.envs import Layout

ROOT = Path(__file__).parents[2]


def card_number(card):
    suit = "cdhs".index(card.suit)
    return 52 + suit if card.rank == 15 else 13 * suit + card.rank - 2


def numbers(cards):
    return sorted(map(card_number, cards))


def against(amount, scale):
    return amount / (amount + scale) if amount else 0


@pytest.mark.parametrize("preset", presets())
def test_an_observation_is_its_views_and_in_range(preset):
    for env, observation in turns(preset, 60, hand_strength=True):
        np.testing.assert_equal(observation, env.layout.observe(env.view()))
        assert observation in env.observation_space(env.agent_selection)


@pytest.mark.parametrize("preset", ["sng6", "stud", "draw-wild"])
def test_the_slices_hold_what_the_view_shows(preset):
    for env, observation in turns(preset, 200):
        view, layout = env.view(), env.layout
        part = {name: observation["observation"][where] for name, where in layout.slices.items()}
        clockwise = [(view.seat + i) % view.seats for i in range(view.seats)]
        seats = [seat for seat in clockwise if view.players[seat] >= 0]
        blinds, count = 10 * view.big_blind, len(seats)
        assert np.flatnonzero(part["hole"]).tolist() == numbers(view.hole)
        assert np.flatnonzero(part["board"]).tolist() == numbers(view.board)
        for row, seat in zip(part["up_cards"].reshape(-1, 54), seats, strict=False):
            assert np.flatnonzero(row).tolist() == numbers(view.up_cards[seat])
        for row, card in zip(part["hole_order"].reshape(-1, 18), view.hole, strict=False):
            assert np.flatnonzero(row).tolist() == [card.rank - 2, 14 + "cdhs".index(card.suit)]
        assert part["seated"].tolist() == [1] * count + [0] * (layout.seats - count)
        assert part["in_hand"][:count].tolist() == [not view.folded[seat] for seat in seats]
        assert part["position"].argmax() == helpers.position(view)
        assert part["street"].argmax() == view.street
        latest = view.history[::-1][: layout.history]
        rows = part["history"].reshape(-1, 8)
        assert rows[:, :4].sum() == len(latest)
        assert [round(row[4] * layout.seats) for row in rows[: len(latest)]] == [
            seats.index(move.seat) for move in latest
        ]
        found = [*part["stacks"][:count], *part["bets"][:count], *rows[: len(latest), 6]]
        found += [part[name][0] for name in ("pot", "to_call", "hands_to_next_level", "icm_equity")]
        assert found == pytest.approx(
            [against(view.stacks[seat], blinds) for seat in seats]
            + [against(view.bets[seat], view.pot) for seat in seats]
            + [m.amount / 5 if m.kind == "draw" else against(m.amount, blinds) for m in latest]
            + [against(view.pot, blinds), against(view.to_call, blinds)]
            + [against(view.hands_to_next_level, 10), helpers.icm_equity(view) / view.payouts[0]]
        )


def test_different_bet_sizes_give_different_observations():
    env = arena.envs.env()
    env.reset(seed=0)
    facing, in_history = set(), set()
    sizes = range(env.view().min_raise_to, env.view().max_raise_to + 1)
    for size in sizes:
        twin = env.clone()
        twin.step(Action.raise_to(size))
        facing.add(twin.last()[0]["observation"].tobytes())
        twin.step(Action.all_in())  # now only the history and the raiser's own chips tell
        in_history.add(twin.last()[0]["observation"][env.layout.slices["history"]].tobytes())
    assert len(facing) == len(in_history) == len(sizes) > 1000


@pytest.mark.parametrize("preset", ["sng6", "omaha", "razz", "draw-home", "draw-jacks", "badugi"])
def test_allowed_actions_are_legal_and_all_different(preset):
    used = set()
    for env, observation in turns(preset, 120, bet_sizes=[0.01, 0.5, 0.501, 1, 3]):
        view = env.view()
        allowed, outcomes = np.flatnonzero(observation["action_mask"]).tolist(), set()
        for action in allowed:
            twin = env.clone()
            twin.step(env.layout.action(view, action))  # strict, so the rules must take it
            state = twin._episodes.driver.slots
            state["tables"]["answer"] = 0  # it differs even if the outcome does not
            outcomes.add(state.tobytes())
        assert len(outcomes) == len(allowed)
        if not view.drawing:
            assert observation["action_mask"][8] == view.can_raise
        used.update(allowed)
    assert {0, 1, 8} <= used


def test_what_the_actions_mean():
    env = arena.envs.env(bet_sizes=[1, 0.5, 0.1, 100])
    env.reset(seed=0)
    view, layout = env.view(), env.layout
    assert env.last()[0]["action_mask"].tolist() == [1, 1, 1, 0, 1, 1, 0, 1]
    meanings = {layout.action_names[i]: layout.action(view, i) for i in (2, 4, 5, 7)}
    totals = {"min raise": 40, "0.5 pot": 45, "1 pot": 70, "max raise": 1500}
    assert meanings == {name: Action.raise_to(total) for name, total in totals.items()}

    env = arena.envs.env("draw", settings={"max_discards": 3})
    env.reset(seed=0)
    while not env.view().drawing:
        env.step(1)
    view, layout = env.view(), env.layout
    assert env.last()[0]["action_mask"].sum() == 1 + 5 + 10 + 10
    number = layout.action_names.index("discard 0 3")
    assert layout.action(view, number) == Action.discard([view.hole[0], view.hole[3]])


def test_raises_that_only_put_a_short_stack_all_in_count_once():
    env = arena.envs.env(stacks=[1000, 60], button=0)
    env.reset(seed=0)
    assert env.last()[0]["action_mask"].tolist() == [1, 1, 1, 0, 0, 0, 1]


def test_the_bring_in_cannot_fold_unless_it_is_all_in():
    folds = set()
    for seed in range(20):
        env = arena.envs.env("stud", stacks=[1, 1000, 1000])
        env.reset(seed=seed)
        allowed = env.last()[0]["action_mask"][0]
        env.step(Action.fold())
        if env.rewards[env.agent_selection] == 0 and env.view().hand_number == 1:
            assert (env.view().history[0].kind == "fold") == allowed
        folds.add(int(allowed))
    assert folds == {0, 1}


def test_a_layout_can_be_saved_and_serves_smaller_games():
    layout = Layout.of("horse", bet_sizes=[1], draw_cards=5)
    assert Layout.from_dict(json.loads(json.dumps(layout.to_dict()))) == layout
    for preset in ("heads-up", "badugi"):
        for _, observation in turns(preset, 30, layout=layout):
            assert observation["observation"].shape == (layout.size,)
    with pytest.raises(InputError, match="version 3"):
        Layout.from_dict(layout.to_dict() | {"version": 3})
    env = arena.envs.env("stud")
    env.reset(seed=0)
    with pytest.raises(InputError, match="this game needs"):
        Layout().observe(env.view())


def test_version_1_keeps_its_shape():
    """Saved policies depend on it. A change here needs a new version."""
    layout = Layout.of("sng6")
    assert (layout, layout.version, layout.size, layout.actions) == (Layout(), 1, 399, 7)
    assert tuple(layout.slices) == dtype_of(Starts).names


def test_the_docs_have_the_current_table():
    table = runpy.run_path(str(ROOT / "scripts" / "observation_table.py"))["table"]
    page = (ROOT / "docs" / "observations.md").read_text(encoding="utf-8")
    assert table(1) in page and table(2) in page


def test_a_hand_larger_than_the_drawn_ones_stays_in_its_slice():
    env = arena.envs.env("omaha", layout=Layout.of("omaha", draw_cards=2))
    env.reset(seed=0)
    observation, slices = env.last()[0]["observation"], env.layout.slices
    plain = arena.envs.env("omaha")
    plain.reset(seed=0)
    spelt = observation[slices["hole_order"]].sum()
    assert spelt == 4 and observation.sum() == pytest.approx(
        plain.last()[0]["observation"].sum() + 4
    )
