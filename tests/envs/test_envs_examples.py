"""The docs' code runs, and the Stable-Baselines3 adapter keeps its contract."""

import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import arena.envs

ROOT = Path(__file__).parents[2]


def test_the_docs_code_runs():
    page = (ROOT / "docs" / "environments.md").read_text(encoding="utf-8")
    blocks = [b for b in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "sb3" not in b]
    names = {}
    for block in blocks:
        exec(block, names)
    assert names["world"] is not names["env"] and names["step"].action_mask.any(axis=1).all()


def test_the_sb3_adapter_steps_as_the_vector_env_does():
    pytest.importorskip("sb3_contrib", reason="the optional trainer sb3-contrib is not installed")
    from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported

    env = arena.envs.sb3_env("hyper6", 4, opponents="random")
    same = gymnasium.make_vec(
        "arena.envs:Tournament-v0",
        4,
        config="hyper6",
        opponents="random",
        autoreset_mode="SameStep",
    )
    env.seed(3)
    np.testing.assert_equal(env.reset(), same.reset(seed=3)[0]["observation"])
    assert is_masking_supported(env)
    endings = 0
    for _ in range(30):
        observations, rewards, over, infos = env.step(np.ones(4, int))
        expected, their_rewards, their_over, _, info = same.step(np.ones(4, int))
        np.testing.assert_equal(
            (observations, get_action_masks(env), rewards, over),
            (*(expected[key] for key in expected), their_rewards.astype(np.float32), their_over),
        )
        for i in np.flatnonzero(over):
            assert infos[i]["place"] == info["final_info"]["place"][i]
            assert infos[i]["terminal_observation"].shape == observations[i].shape
            endings += 1
    assert endings > 4
