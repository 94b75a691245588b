"""The one-learner environment, in the form that RLlib's stock action masking expects."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from arena.envs.gymnasium_env import TournamentEnv
from arena.errors import InputError


class RLlibEnv(gymnasium.ObservationWrapper[dict[str, Any], Any, Any]):
    """`Tournament-v0` with the keys "observations" and "action_mask", both float32.

    env_config: the options of `TournamentEnv`, as the one dict that RLlib passes.
    """

    def __init__(self, env_config: Mapping[str, Any] | None = None) -> None:
        env = TournamentEnv(**(env_config or {}))
        if not isinstance(env.observation_space, spaces.Dict):
            env.close()
            raise InputError("RLlibEnv puts the mask in the observation; leave out observation=")
        super().__init__(env)
        self.layout = env.layout
        self.observation_space = spaces.Dict(
            observations=env.observation_space["observation"],
            action_mask=spaces.Box(0, 1, (env.layout.actions,), np.float32),
        )

    def observation(self, observation: dict[str, Any]) -> dict[str, Any]:
        return {
            "observations": observation["observation"],
            "action_mask": observation["action_mask"].astype(np.float32),
        }
