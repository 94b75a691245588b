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
