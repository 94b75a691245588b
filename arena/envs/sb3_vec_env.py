"""The learner's environments as a Stable-Baselines3 `VecEnv`."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv

from arena.envs.gymnasium_env import TournamentVectorEnv, finish_of
from arena.envs.infos import outcome, row_of, situation, take_skipped


class SB3Env(VecEnv):  # type: ignore[misc]
    """What `arena.envs.sb3_env` makes. The tournaments share one object, and so its attributes."""

    def __init__(self, envs: TournamentVectorEnv) -> None:
        self.envs, self.layout = envs, envs.layout
        self._returns, self._started = np.zeros(envs.num_envs), time.time()
        space = spaces.Box(0, 1, (self.layout.size,), np.float32)
        super().__init__(envs.num_envs, space, envs.single_action_space)

    def reset(self) -> Any:
        """Start every episode. The seed that `seed` gave the first environment serves for all."""
        episodes = self.envs._episodes
        observations = episodes.reset_each(self._seeds[0], self._options)
        self.envs._lengths[:], self.envs._ended[:], self._returns[:] = 0, False, 0
        self._reset_seeds()
        self._reset_options()
        columns = situation(episodes, observations) | take_skipped(episodes)
        self.reset_infos = [row_of(columns, env) for env in range(self.num_envs)]
        return observations

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Any, Any, list[dict[str, Any]]]:
        episodes = self.envs._episodes
        observations, terminated, truncated = self.envs._play(self._actions)
        rewards, done = episodes.rewards[:, 0], terminated | truncated
        self._returns += rewards
        columns = outcome(episodes) | situation(episodes, observations)
        columns["TimeLimit.truncated"] = truncated & ~terminated
        infos = [row_of(columns, env) for env in range(self.num_envs)]
        ended = np.flatnonzero(done).tolist()
        for env in ended:
            infos[env] |= finish_of(episodes, env) if terminated[env] else {}
            infos[env]["terminal_observation"] = observations[env].copy()
            infos[env]["episode"] = self._end_episode(env)
        self.envs._restart(observations)
        skipped = take_skipped(episodes)
        columns = situation(episodes, observations) | skipped
        for env in ended:
            self.reset_infos[env] = row_of(columns, env)
            infos[env] |= row_of(skipped, env)
        return observations, rewards.astype(np.float32), done, infos

    def _end_episode(self, env: int) -> dict[str, float]:
        """Return an episode's return, length and time, as SB3's `Monitor` does for its logger."""
        total, self._returns[env] = self._returns.item(env), 0
        return {"r": total, "l": self.envs._lengths.item(env), "t": time.time() - self._started}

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
