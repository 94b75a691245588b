"""PettingZoo's and Gymnasium's own checks, on every preset."""

import functools

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from pettingzoo.test import api_test, render_test, seed_test

import arena.envs
from arena.config.load import presets

ID = "arena.envs:Tournament-v0"

# PettingZoo warns of any observation with a mask, unless the environment is one of its own.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


@pytest.mark.parametrize("preset", presets())
@pytest.mark.parametrize("version", [1, 2])
def test_pettingzoo_checks(preset, version):
    layout = arena.envs.Layout.of(preset, version=version)
    make = functools.partial(arena.envs.env, preset, layout=layout)
    env = make()
    env.action_space("player_0").seed(0)
    api_test(env, num_cycles=max(1, 100 // len(env.possible_agents)))
    seed_test(make, num_cycles=2)
    render_test(make)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("preset", presets())
@pytest.mark.parametrize("version", [1, 2])
def test_gymnasium_checks(preset, version):
    options = {"layout": arena.envs.Layout.of(preset, version=version), "config": preset}
    check_env(gymnasium.make(ID, opponents=["random", "call"], **options).unwrapped)


@pytest.mark.parametrize(
    "options",
    [
        {"end_together": True},
        {"episode": "hand"},
        {"stacks": [900, 0, 50, 4000]},
        {"settings": {"stack": 5}},
        {"settings": {"betting": "none"}},
        {"settings": {"entrants": 7, "seats": 2}},
    ],
    ids=str,
)
def test_api_test_with_options(options):
    env = pettingzoo.make("aec", "arena/tournament-v0", **options)
    env.action_space("player_0").seed(0)
    api_test(env, num_cycles=200)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_env_steps_as_gymnasiums_own_does(mode):
    options = {"config": "hyper6", "opponents": ["random"]}
    ours = gymnasium.make_vec(ID, 4, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(ID, 4, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(ours, arena.envs.gymnasium_env.TournamentVectorEnv)
    assert ours.observation_space == theirs.observation_space
    np.testing.assert_equal(ours.reset(seed=[5, 6, 7, 8]), theirs.reset(seed=[5, 6, 7, 8]))
    ours.action_space.seed(0)
    endings = 0
    for _ in range(40):
        actions = ours.action_space.sample()
        (*step, info), (*their_step, their_info) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(step, their_step)
        assert step[0] in ours.observation_space
        over = step[2]
        if over.any():
            endings += over.sum()
            if mode == AutoresetMode.SAME_STEP:
                np.testing.assert_equal(list(info["final_obs"]), list(their_info["final_obs"]))
                info, their_info = info["final_info"], their_info["final_info"]
            for key in ("place", "_place", "prize"):
                np.testing.assert_equal(info[key], their_info[key])
            if mode == AutoresetMode.DISABLED:
                resets = [env.reset(options={"reset_mask": over}) for env in (ours, theirs)]
                np.testing.assert_equal(*resets)
    assert endings > 8


def test_a_vector_wrapper_sees_whole_episodes():
    envs = RecordEpisodeStatistics(gymnasium.make_vec(ID, 8, opponents="allin"))
    envs.reset(seed=0)
    for _ in range(30):
        *_, over, _, info = envs.step(np.ones(8, int))
        if over.any():
            assert info["episode"]["r"][over] == pytest.approx(info["prize"][over] / 10 - 1)
    assert envs.episode_count > 8


def test_rendering(capsys):
    env = arena.envs.env("stud", render_mode="ansi")
    env.reset(seed=1)
    view, text = env.view(), env.render()
    assert f"{view.hole[0]} {view.hole[1]}" in text and f"Pot {view.pot}" in text
    for agent in env.agents:
        assert str(env.view(agent).up_cards[env.view(agent).seat][0]) in text
        assert (str(env.view(agent).hole[0]) in text) == (agent == env.agent_selection)

    arena.envs.env("stud", render_mode="human").reset(seed=1)
    assert capsys.readouterr().out.strip() == text

    env = gymnasium.make(ID, opponents=["allin"], render_mode="rgb_array")
    env.reset(seed=1)
    frames = [env.render()]
    while not env.step(1)[2]:
        pass
    frames.append(env.render())
    assert frames[0].shape == frames[1].shape and (frames[0] != frames[1]).any()
