"""The learner's environments as a Stable-Baselines3 `VecEnv`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv

from arena.envs.gymnasium_env import TournamentVectorEnv, info_of

NOT_TRUNCATED = {"TimeLimit.truncated": False}


class SB3Env(VecEnv):  # type: ignore[misc]
    """What `arena.envs.sb3_env` makes. The tournaments share one object, and so its attributes."""

    def __init__(self, envs: TournamentVectorEnv) -> None:
        self.envs, self.layout = envs, envs.layout
        space: Any = envs.single_observation_space
        super().__init__(envs.num_envs, space["observation"], envs.single_action_space)

    def reset(self) -> Any:
        """Start every episode. The seed that `seed` gave the first environment serves for all."""
        observations, _ = self.envs.reset(seed=self._seeds[0], options=self._options[0])
        self._reset_seeds()
        self._reset_options()
        return observations["observation"]

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Any, Any, list[dict[str, Any]]]:
        episodes = self.envs._episodes
        observations = episodes.new_observations()
        episodes.play(episodes.read_actions(self._actions), observations)
        over, rewards = episodes.over(), episodes.rewards[:, 0].astype(np.float32)
        infos = [info_of(episodes, env) | NOT_TRUNCATED for env in range(self.num_envs)]
        ended = np.flatnonzero(over)
        for env in ended:
            infos[env]["terminal_observation"] = observations[env].copy()
        episodes.restart(ended, observations)
        return observations, rewards, over, infos

    def action_masks(self) -> Any:
        return self.envs.action_masks()

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        """Call a method once. It must return a result for each environment."""
        results = getattr(self.envs, method_name)(*args, **kwargs)
        return [None if results is None else results[env] for env in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.envs, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[Any]:
        return list(self.envs.render())

    def close(self) -> None:
        self.envs.close()
