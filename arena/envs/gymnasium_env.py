"""The Gymnasium environments, in which one learner plays against bots."""

import copy
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from arena.argument_types import type_checked
from arena.bot.view import View
from arena.config.load import Config
from arena.config.seeds import read_seed
from arena.envs.base import METADATA, Base, observation_space
from arena.envs.episodes import Episodes
from arena.envs.kernel.state import NEVER, NEXT_STEP, OVER
from arena.envs.opponents import Bots, Pool, load_opponents
from arena.envs.options import read_options
from arena.errors import InputError, brief

Observation = dict[str, Any]
Info = dict[str, Any]


def learner_episodes(
    config: Config, count: int, opponents: Bots, pool: Pool, given: dict[str, Any]
) -> Episodes:
    options = read_options(config, given, True)
    return Episodes(options, count, load_opponents(options, opponents, pool))


def info_of(episodes: Episodes, env: int) -> Info:
    """Return the `info` of the step just taken."""
    info = {"illegal": episodes.illegal.item(env)}
    if episodes.states.item(env) == OVER:
        info.update(place=episodes.places.item(env), prize=episodes.prizes.item(env))
    return info


class TournamentEnv(Base, gymnasium.Env[Observation, Any]):
    """One learner against bots. An episode ends when the learner finishes.

    opponents: bots, as `arena.run` takes them. They repeat in turn to fill the field.
    pool: bots from which each seat that `opponents` leaves is drawn, for each episode.
    options: reward, episode, settings, bet_sizes and so on. See docs/environments.md.
    """

    metadata = METADATA

    @type_checked
    def __init__(
        self,
        config: Config = "sng6",
        *,
        opponents: Bots = None,
        pool: Pool = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._set_up(learner_episodes(config, 1, opponents, pool, options), render_mode)
        self.observation_space = observation_space(self.layout)
        self.action_space = spaces.Discrete(self.layout.actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        seed = None if seed is None else read_seed(seed)
        observations = self._episodes.reset(seed, options)
        super().reset(seed=seed)
        return self._show(observations), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        episodes = self._episodes
        episodes.require_reset()
        if episodes.states.item(0) == OVER:
            raise ResetNeeded("the episode is over; call reset()")
        observations = episodes.new_observations()
        episodes.play(np.array([episodes.read_action(action)], np.int64), observations)
        over = episodes.states.item(0) == OVER
        return self._show(observations), episodes.rewards.item(0), over, False, info_of(episodes, 0)

    def _show(self, observations: Any) -> Observation:
        if self.render_mode == "human":
            self.render()
        return {"observation": observations[0], "action_mask": self._episodes.masks[0].copy()}

    def action_masks(self) -> Any:
        """Return which actions are allowed, as MaskablePPO expects."""
        self._episodes.require_reset()
        return self._episodes.masks[0].astype(bool)

    def view(self) -> View:
        """Return what a Python bot would see in the learner's seat."""
        return self._episodes.view(0, self._episodes.players.item(0))

    def close(self) -> None:
        """Stop the processes of any opponents that have them."""
        self._episodes.driver.python.close()

    def redeal(self, seed: int | None = None) -> None:
        """Deal again every card that the learner cannot see, those of later hands included."""
        episodes = self._episodes
        episodes.redeal(0, episodes.players.item(0), seed, episodes.new_observations())

    def render(self) -> Any:
        return self._render(0)


class TournamentVectorEnv(Base, VectorEnv[Observation, Any, Any]):
    """`num_envs` of `TournamentEnv`, stepped by one call of the kernel."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    @type_checked
    def __init__(
        self,
        num_envs: int = 1,
        config: Config = "sng6",
        *,
        opponents: Bots = None,
        pool: Pool = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._set_up(learner_episodes(config, num_envs, opponents, pool, options), render_mode)
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            raise InputError(
                f"autoreset_mode = {brief(autoreset_mode)}: must be an AutoresetMode"
            ) from None
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        self.num_envs = self._episodes.count
        # It is quicker in the kernel, but Python bots must be made afresh before their first turn.
        next_step = self.autoreset_mode == AutoresetMode.NEXT_STEP
        self._kernel_restarts = next_step and not self._episodes.driver.has_python
        self._episodes.env_states["restart"] = NEXT_STEP if self._kernel_restarts else NEVER
        self.single_observation_space = observation_space(self.layout)
        self.single_action_space = spaces.Discrete(self.layout.actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | list[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        if isinstance(options, dict) and "reset_mask" in options:
            return self._show(self._reset_some(seed, options)), {}
        observations = self._episodes.reset(seed, options)
        if isinstance(seed, int):
            super().reset(seed=seed)
        return self._show(observations), {}

    def close_extras(self, **_: Any) -> None:
        """Stop the processes of any opponents that have them."""
        if hasattr(self, "_episodes"):  # Gymnasium also closes one whose arguments were refused
            self._episodes.driver.python.close()

    def _reset_some(self, seed: Any, options: dict[str, Any]) -> Any:
        episodes, chosen = self._episodes, np.asarray(options["reset_mask"])
        episodes.require_reset()
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise InputError(f"reset_mask must be booleans of shape ({self.num_envs},)")
        if seed is not None or len(options) > 1:
            raise InputError("reset_mask goes without a seed or other options")
        observations = np.zeros_like(episodes.new_observations())
        episodes.open(np.flatnonzero(chosen))
        episodes.show_again(observations)
        return observations

    def step(self, actions: Any) -> tuple[Observation, Any, Any, Any, Info]:
        episodes = self._episodes
        actions = episodes.read_actions(actions)
        if not self._kernel_restarts and len(waiting := np.flatnonzero(episodes.over())):
            if self.autoreset_mode == AutoresetMode.DISABLED:
                raise ResetNeeded(f"environment {waiting[0]} is over; reset it with a reset_mask")
            episodes.open(waiting)
        observations = episodes.new_observations()
        episodes.play(actions, observations)
        over, rewards = episodes.over(), episodes.rewards[:, 0]
        info = {"illegal": episodes.illegal.copy(), "_illegal": np.ones(self.num_envs, bool)}
        if over.any():
            results = {"place": episodes.places[:, 0], "prize": episodes.prizes[:, 0]}
            results |= {"_place": over.copy(), "_prize": over.copy()}
            if self.autoreset_mode == AutoresetMode.SAME_STEP:
                results = self._restart(over, observations, copy.deepcopy(info) | results)
            info |= results
        return self._show(observations), rewards, over, np.zeros(self.num_envs, bool), info

    def _restart(self, over: Any, observations: Any, last_info: Info) -> Info:
        """Start the next episodes in this step. Returns what the last ones ended with."""
        envs, final = np.flatnonzero(over), np.full(self.num_envs, None)
        rows = zip(observations[envs], self._episodes.masks[envs], strict=True)
        final[envs] = [{"observation": row, "action_mask": mask} for row, mask in rows]
        self._episodes.restart(envs, observations)
        ended = {"_final_obs": over.copy(), "_final_info": over.copy()}
        return {"final_obs": final, "final_info": last_info, **ended}

    def _show(self, observations: Any) -> Observation:
        if self.render_mode == "human":
            self.render()
        return {"observation": observations, "action_mask": self._episodes.masks.copy()}

    def action_masks(self) -> Any:
        self._episodes.require_reset()
        return self._episodes.masks.astype(bool)

    def render(self) -> Any:
        frames = tuple(self._render(env) for env in range(self.num_envs))
        return None if frames[0] is None else frames
