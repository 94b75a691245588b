"""Which rewards the trainer credits to which decisions."""

from dataclasses import replace

import numpy as np
import pytest

from arena.config.structure import load_structure
from arena.encoding.layout import Layout
from arena.encoding.plan import CALL, MIN_RAISE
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


def test_the_exploiter_and_the_policy_each_learn_from_their_own_decisions_alone():
    """The policy only calls and the exploiter only raises, so an action tells who took it."""
    layout = Layout.of("heads-up", version=2)
    chosen = replace(SELF_PLAY, envs=32, horizon=5, exploiter=0.25)
    mix = read_mix(None, load_structure("heads-up"), None)
    rollouts = RolloutBuffer(mix, layout, LineUp([], []), chosen, Limits())
    rollouts.begin(np.random.default_rng(1), [])

    def always(action):
        def predict(observations):
            logits = np.full((len(observations), layout.actions), -100, np.float32)
            logits[:, action] = 0
            return logits, np.zeros((len(observations), 1), np.float32)

        return predict

    first = rollouts.play(always(CALL), always(MIN_RAISE))
    assert len(set(first.exploiters % 32)) == 8
    second = rollouts.play(always(CALL), always(MIN_RAISE))  # it has rows that were pending
    theirs = second.of_exploiter()
    assert set(second.decisions["action"][second.complete]) == {CALL}
    assert set(theirs.decisions["action"][theirs.complete]) == {MIN_RAISE}
