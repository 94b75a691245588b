"""Reinforcement-learning environments. docs/environments.md describes them."""

from importlib.util import find_spec
from typing import Any

import gymnasium
import pettingzoo

from arena.argument_types import type_checked
from arena.config.load import Config
from arena.encoding.layout import Layout
from arena.envs.gymnasium_env import TournamentEnv, TournamentVectorEnv
from arena.envs.pettingzoo_env import TournamentAEC, env
from arena.envs.rllib_env import RLlibEnv
from arena.envs.self_play import SelfPlay, Step

__all__ = [
    "Layout",
    "RLlibEnv",
    "SelfPlay",
    "Step",
    "TournamentAEC",
    "TournamentEnv",
    "TournamentVectorEnv",
    "env",
    "sb3_env",
]

gymnasium.register(
    "Tournament-v0",
    entry_point="arena.envs.gymnasium_env:TournamentEnv",
    vector_entry_point="arena.envs.gymnasium_env:TournamentVectorEnv",
)
pettingzoo.register("aec", "arena/tournament-v0", entry_point="arena.envs:env")


@type_checked
def sb3_env(config: Config = "sng6", num_envs: int = 64, **options: Any) -> Any:
    """`Tournament-v0` as a Stable-Baselines3 `VecEnv` with `action_masks()`, for MaskablePPO.

    An observation is the plain array, without the mask, so the policy is an `MlpPolicy`.
    """
    if find_spec("stable_baselines3") is None:
        raise ImportError("sb3_env needs Stable-Baselines3: pip install sb3-contrib")
    from arena.envs.sb3_vec_env import SB3Env

    return SB3Env(TournamentVectorEnv(num_envs, config, **options))
