"""Bad input gets a clear error, and leaves the environment as it was."""

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import arena
import arena.envs
from arena import Action, InputError
from arena.envs import Layout, SelfPlay

ID = "arena.envs:Tournament-v0"
MAKERS = {
    "aec": arena.envs.env,
    "learner": lambda **options: gymnasium.make(ID, opponents="call", **options).unwrapped,
    "vector": lambda **options: gymnasium.make_vec(ID, 3, opponents="call", **options),
    "self-play": lambda **options: SelfPlay(num_envs=3, **options),
}
BAD_ACTIONS = [-1, 7, 2**70, 1.0, True, "call", None, [1], np.array([1, 1])]
BAD_BATCHES = [
    1,
    [1, 1],
    [[1], [1], [1]],
    [1, [1], 1],
    [1.0] * 3,
    [True] * 3,
    [1, 7, 1],
    [1, 1, -1],
]
BAD_BATCHES += [None, np.full(3, 2**63, np.uint64), [Action.call()] * 3]


def state(env):
    return env._episodes.block.tobytes(), env._episodes.driver.slots.tobytes()


def batched(kind):
    return kind in ("vector", "self-play")


@pytest.mark.parametrize("kind", MAKERS)
def test_stepping_before_reset(kind):
    env = MAKERS[kind](render_mode="ansi")
    with pytest.raises(ResetNeeded, match="reset"):
        env.step([1, 1, 1] if batched(kind) else 1)
    with pytest.raises(ResetNeeded, match="reset"):
        env.render()


@pytest.mark.parametrize("kind", MAKERS)
def test_bad_actions_and_resets_change_nothing(kind):
    env = MAKERS[kind]()
    env.reset(seed=0)
    before = state(env)
    for bad in BAD_BATCHES if batched(kind) else BAD_ACTIONS:
        with pytest.raises(InputError, match=r"action.* must be"):
            env.step(bad)
    for bad in (
        {"seed": -1},
        {"seed": 1.5},
        {"seed": [1, 2]},
        {"options": {"level": 999}},
        {"options": {"levels": 1}},
    ):
        with pytest.raises(InputError, match=r"seed|level"):
            env.reset(**{"seed": 9} | bad)
    assert state(env) == before
    env.step([1, 1, 1] if batched(kind) else np.array(1, np.int32))
    assert state(env) != before


def test_stepping_after_the_end():
    env = MAKERS["aec"](episode="hand")
    env.reset(seed=0)
    while not env.last()[2]:
        env.step(0)
    with pytest.raises(ValueError, match="None"):
        env.step(1)
    while env.agents:
        env.step(None)
    learner = MAKERS["learner"](episode="hand")
    learner.reset(seed=0)
    while not learner.step(0)[2]:
        pass
    for ended in (env, learner):
        with pytest.raises(ResetNeeded, match="over"):
            ended.step(1)


@pytest.mark.parametrize("bad", [4, Action.raise_to(1), Action.discard("As")], ids=str)
def test_an_action_that_is_not_allowed_folds_or_raises(bad):
    """In fixed limit there is only one size of raise."""
    options = {"settings": {"betting": "fixed-limit"}}
    env, strict = arena.envs.env(**options), arena.envs.env(strict=True, **options)
    env.reset(seed=0)
    strict.reset(seed=0)
    agent, seen = env.agent_selection, strict.view()
    env.step(bad)
    assert env.infos[agent]["illegal"] and env.view().history[-1].kind == "fold"
    with pytest.raises(InputError, match=r"masked out|not legal"):
        strict.step(bad)
    assert strict.view() == seen and strict.agent_selection == agent
    strict.step(0)
    assert strict.view() == env.view() and not strict.infos[agent]["illegal"]


def test_a_masked_out_action_checks_when_that_is_free():
    env = SelfPlay("heads-up", 2)
    env.reset(seed=0)
    env.step([1, 1])
    step = env.step([0, 1])
    assert step.illegal.tolist() == [True, False] and not step.rewards.any()
    assert step.observation[:, env.layout.slices["board"]].sum(axis=1).tolist() == [3, 3]

    strict = SelfPlay("heads-up", 2, strict=True)
    strict.reset(seed=0)
    strict.step([1, 1])
    before = state(strict)
    with pytest.raises(InputError, match=r"environment 1, action 0 \(fold\) is masked out"):
        strict.step([1, 0])
    assert state(strict) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rewards": "icm"}, "did you mean 'reward'"),
        ({"reward": "money"}, "choose from prize, icm, chips"),
        ({"episode": 1}, "unknown episode"),
        ({"render_mode": "gif"}, "unknown render_mode"),
        ({"strict": "yes"}, "True or False"),
        ({"config": "sng66"}, "unknown config"),
        ({"settings": "seats=9"}, "must be a mapping"),
        ({"bet_sizes": [0.5, 0.5]}, "same size twice"),
        ({"bet_sizes": [float("nan")]}, "fractions of the pot"),
        ({"bet_sizes": 0.5}, "must be a list"),
        ({"history": -1}, "whole number"),
        ({"config": "stud", "layout": Layout(seats=8)}, "up_cards"),
        ({"config": "sng9", "layout": Layout()}, "seats = 6"),
        ({"stacks": [100]}, "at least 2 above 0"),
        ({"stacks": [100] * 7}, "at most 6"),
        ({"stacks": [100, -1, 5]}, r"stacks\[1\]"),
        ({"stacks": [10**15, 1]}, "add up"),
        ({"config": "cash6", "stacks": [100, 100]}, "at least 6"),
        ({"stacks": [5, 0, 5], "button": 1}, "button"),
        ({"button": 1}, "needs stacks"),
        ({"num_envs": 0}, "num_envs"),
        ({"num_envs": 10**9}, "num_envs"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        SelfPlay(**options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponents": ["tagg"]}, "did you mean 'tag'"),
        ({"opponents": []}, "0 bots"),
        ({"opponents": ["call"] * 5, "pool": ["tag"]}, "leave pool none"),
        ({"stacks": [0, 5, 5]}, "the learner's"),
    ],
)
def test_bad_options_for_one_learner(options, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make(ID, **options)


def test_an_opponents_fault_names_it_and_a_reset_recovers():
    class LateFault(arena.Agent):
        def act(self, view):
            return Action.raise_to(1) if view.street else Action.call()

    env = gymnasium.make(ID, opponents=[LateFault]).unwrapped
    first, _ = env.reset(seed=0)
    with pytest.raises(arena.BotError, match=r"'LateFault'.*not legal"):
        for _ in range(3):
            env.step(1)
    with pytest.raises(ResetNeeded):
        env.step(1)
    np.testing.assert_equal(env.reset(seed=0)[0], first)
