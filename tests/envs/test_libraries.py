"""Other libraries take the environments with the lines that docs/libraries.md gives."""

import os
import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import arena.envs

PAGE = Path(__file__).parents[2] / "docs" / "libraries.md"


def documented(heading, package):
    """Run the code under a heading of the page, and return the names that it makes."""
    pytest.importorskip(package, reason=f"the optional library {package} is not installed")
    section = PAGE.read_text(encoding="utf-8").split(f"\n## {heading}\n")[1]
    exec(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], names := {})
    return names


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped")
def test_the_rllib_form_is_a_sound_environment():
    env = arena.envs.RLlibEnv({"config": "hyper6", "opponents": "random"})
    check_env(env, skip_render_check=True)
    seen, _ = env.reset(seed=1)
    assert set(seen) == {"observations", "action_mask"}
    np.testing.assert_equal(seen["action_mask"], env.unwrapped.action_masks())


@pytest.mark.slow
def test_maskable_ppo_takes_the_sb3_env():
    model = documented("Stable-Baselines3", "sb3_contrib")["model"]
    assert model.env.num_envs == 64


@pytest.mark.slow
def test_rllib_samples_and_learns_with_its_stock_masking(monkeypatch):
    # `ray.init` asks cloud providers' metadata servers where it is, even with usage statistics
    # off. So PPO's sampler and learner are run here without a cluster, and none may start.
    for key in ("ENABLE_AUTO_CONNECT", "USAGE_STATS_ENABLED", "ENABLE_WINDOWS_OR_OSX_CLUSTER"):
        monkeypatch.setitem(os.environ, f"RAY_{key}", "0")
    config = documented("RLlib", "ray.rllib")["config"]
    import ray
    from ray.rllib.env.single_agent_env_runner import SingleAgentEnvRunner

    runner = SingleAgentEnvRunner(config=config)
    episodes = runner.sample(num_timesteps=300)
    masks = np.concatenate([each.get_observations()["action_mask"][:-1] for each in episodes])
    actions = np.concatenate([each.get_actions() for each in episodes])
    assert masks[np.arange(300), actions].all() and not masks.all()
    assert any(each.is_terminated for each in episodes)
    learner = config.build_learner(spaces=runner.get_spaces())
    weights = learner.module["default_policy"].pi.parameters()
    before = (watched := next(weights)).detach().clone()
    learner.update(episodes=episodes)
    assert watched.isfinite().all() and (watched != before).any() and not ray.is_initialized()


@pytest.mark.slow
def test_torchrl_rolls_out_masked_actions_through_resets():
    env = documented("TorchRL", "torchrl")["env"]
    env.set_seed(1)
    steps = env.rollout(60, break_when_any_done=False)
    assert steps["action_mask"].gather(2, steps["action"][..., None]).all()
    assert not steps["action_mask"].all()
    done = steps["next", "done"][:, :-1, 0]
    goes_on = (steps["next", "observation"][:, :-1] == steps["observation"][:, 1:]).all(2)
    assert done.any() and goes_on[~done].all() and not goes_on[done].any()


def play_through(env):
    """Play an episode with the masks from `info`, and return each observation that was acted on."""
    env.reset(seed=1)
    seen = []
    for agent in env.agent_iter():
        observation, _, terminated, _, info = env.last()
        assert env.observation_space(agent).contains(observation) and not info["illegal"]
        seen += [] if terminated else [observation.copy()]  # a stack is changed in place
        env.step(None if terminated else np.flatnonzero(info["action_mask"])[-1])
    return np.array(seen)


def test_supersuits_observation_wrappers_take_flat_observations():
    names = documented("SuperSuit", "supersuit")
    supersuit, stacked = names["supersuit"], play_through(names["env"])
    make = partial(arena.envs.env, "hyper6", observation="flat")
    plain = play_through(make())
    np.testing.assert_equal(stacked[:, -plain.shape[1] :], plain)
    np.testing.assert_equal(play_through(supersuit.dtype_v0(make(), np.float64)), plain)
    scaled = play_through(supersuit.normalize_obs_v0(make(), -1, 1))
    np.testing.assert_allclose(scaled, 2 * plain - 1, atol=1e-6)
    marked = play_through(supersuit.agent_indicator_v0(make()))
    np.testing.assert_equal(marked[:, : plain.shape[1]], plain)
