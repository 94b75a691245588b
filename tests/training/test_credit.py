"""Which rewards the trainer credits to which decisions."""

from dataclasses import replace

import numpy as np
import pytest

from arena.config.structure import load_structure
from arena.encoding.layout import Layout
from arena.encoding.plan import CALL
from arena.seats.isolation.limits import Limits
from arena.seats.lineup.player import LineUp
from arena.training.decisions import END
from arena.training.hyperparameters import SELF_PLAY
from arena.training.mix import read_mix
from arena.training.rollouts import RolloutBuffer


@pytest.mark.parametrize("episode", ["hand", "tournament"])
def test_an_episodes_first_decision_leads_to_its_hands_reward(episode):
    """Both players check the hand down, so each has four decisions, and wins or loses a blind."""
    envs, layout = 16, Layout.of("heads-up", version=2)
    chosen = replace(SELF_PLAY, envs=envs, horizon=8, reward="chips", all_ins="dealt")
    mix = read_mix(None, load_structure("heads-up"), {"episode": episode})
    rollouts = RolloutBuffer(mix, layout, LineUp([], []), chosen, Limits())
    rollouts.begin(np.random.default_rng(1), [])
    logits = np.full((envs, layout.actions), -100, np.float32)
    logits[:, CALL] = 0
    rows = rollouts.play(lambda _: (logits, np.zeros((envs, 1), np.float32))).decisions

    steps = rows.reshape(8, envs)
    assert (steps["following"][:6] >= 0).all() and (steps["following"][6:] == END).all()
    assert not steps["ends_hand"][:6].any() and not steps["reward"][:6].any()
    assert steps["reward"][6].any() and np.allclose(steps["reward"][6], -steps["reward"][7])
    # The small blind acts first and last.
    assert (np.sign(steps["advantage"][0]) == np.sign(steps["reward"][7])).all()


def batch_of(mix, envs, threads, likeliest):
    """Play a batch of heads-up hands, in which the policy takes the first of these that it may."""
    layout, chosen = Layout.of("heads-up", version=2), replace(SELF_PLAY, envs=envs, horizon=4)
    mix = read_mix(mix, load_structure("heads-up"), None)
    rollouts = RolloutBuffer(mix, layout, LineUp([], []), chosen, Limits(), threads)
    rollouts.begin(np.random.default_rng(1), [])
    logits = np.full((envs, layout.actions), -100, np.float32)
    logits[:, likeliest] = -50 * np.arange(len(likeliest))
    return rollouts.play(lambda _: (logits, np.zeros((envs, 2), np.float32))), layout


def test_threads_step_every_tournament_once_and_repeat_themselves():
    mix = [{"share": 3}, {"share": 2, "episode": "hand"}]
    (first, layout), (second, _) = (batch_of(mix, 400, 3, [CALL]) for _ in range(2))
    assert np.array_equal(first.observations, second.observations)
    streets = first.observations[:, layout.slices["street"]].argmax(1).reshape(4, 400)
    assert (streets == np.array([0, 0, 1, 1])[:, None]).all()
    hands = first.observations[:400, layout.slices["own_ranks"]]
    assert not np.array_equal(hands[:100], hands[133:233])


def test_a_part_with_an_opponent_has_one_learner_and_its_own_value():
    batch, layout = batch_of([{}, {"opponent": "allin"}], 64, 1, [CALL])
    kinds = batch.decisions["kind"].reshape(4, 64)
    assert (kinds[:, :32] == 0).all() and (kinds[:, 32:] == 1).all()
    streets = batch.observations[:, layout.slices["street"]].argmax(1).reshape(4, 64)
    assert (streets[3, :32] == 1).all() and (streets[:, 32:] == 0).all()


def checked_down(envs, horizon, **options):
    """Play heads-up hands in which the policy only checks and calls."""
    layout = Layout.of("heads-up", version=2)
    chosen = replace(SELF_PLAY, envs=envs, horizon=horizon, reward="chips", **options)
    mix = read_mix(None, load_structure("heads-up"), {"episode": "hand"})
    rollouts = RolloutBuffer(mix, layout, LineUp([], []), chosen, Limits())
    rollouts.begin(np.random.default_rng(1), [])
    logits = np.full((envs, layout.actions), -100, np.float32)
    logits[:, CALL] = 0
    return rollouts.play(lambda _: (logits, np.zeros((envs, 1), np.float32))), layout


def test_the_win_bonus_is_added_to_wins_alone():
    plain, raised = (checked_down(16, 8, win_bonus=x)[0].decisions["reward"] for x in (0, 0.5))
    assert (plain > 0).any() and (plain < 0).any()
    assert np.allclose(raised, np.where(plain > 0, 1.5 * plain, plain))


def test_a_bluffer_bets_on_every_street_and_only_the_replies_are_learnt_from():
    batch, layout = checked_down(256, 16, bluffed_hands=1)
    streets = batch.observations[:, layout.slices["street"]].argmax(1)
    facing_a_bet = batch.observations[:, layout.slices["to_call"]][:, 3] == 1
    own = batch.decisions["own_choice"]
    assert np.array_equal(streets, batch.decisions["street"]) and own[batch.complete].all()
    assert set(streets[facing_a_bet & own]) == set(streets[~own]) == {0, 1, 2, 3}
    # It is one seat of the two, and it hands some later streets back to the policy.
    first_moves = own[:256]
    assert 0.4 < first_moves.mean() < 0.6 and own[streets == 3].mean() > 0.6
