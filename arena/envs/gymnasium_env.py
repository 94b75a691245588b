"""The Gymnasium environments, in which one learner plays against bots."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from arena.argument_types import type_checked
from arena.bot.view import View
from arena.config.arguments import whole_number
from arena.config.load import Config
from arena.config.seeds import read_seed
from arena.envs.actions import read_action, read_actions
from arena.envs.base import METADATA, Base
from arena.envs.episodes import Episodes
from arena.envs.infos import Columns, hand_results, outcome, row_of, take_skipped
from arena.envs.kernel.state import NEVER, NEXT_STEP, OVER
from arena.envs.opponents import Bots, Pool, load_opponents
from arena.envs.options import read_options
from arena.errors import InputError, brief

NO_LIMIT = 2**62

Info = dict[str, Any]


def learner_episodes(
    config: Config, count: int, opponents: Bots, pool: Pool, given: dict[str, Any]
) -> Episodes:
    options = read_options(config, given, True)
    return Episodes(options, count, load_opponents(options, opponents, pool))


def finish_of(episodes: Episodes, env: int) -> Info:
    """Return the learner's place and prize, for the `info` of the step that ended its episode."""
    return {"place": episodes.places.item(env), "prize": episodes.prizes.item(env)}


class TournamentEnv(Base, gymnasium.Env[Any, Any]):
    """One learner against bots. An episode ends when the learner finishes.

    opponents: bots, as `arena.run` takes them. They repeat in turn to fill the field.
    pool: bots from which each seat that `opponents` leaves is drawn, for each episode. A mapping
        gives each a weight.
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
        self.observation_space = self._observation_space()
        self.action_space = spaces.Discrete(self.layout.actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        seed = None if seed is None else read_seed(seed)
        observations = self._episodes.reset(seed, options)
        super().reset(seed=seed)
        info = row_of(self._situation(observations) | take_skipped(self._episodes), 0)
        return self._show(observations), info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        episodes = self._episodes
        episodes.require_reset()
        if episodes.states.item(0) == OVER:
            raise ResetNeeded("the episode is over; call reset()")
        observations = episodes.new_observations()
        episodes.play(np.array([read_action(episodes, action)], np.int64), observations)
        over = episodes.states.item(0) == OVER
        info = {"illegal": episodes.illegal.item(0), "hand_over": episodes.hand_over.item(0)}
        if optional := hand_results(episodes) | self._situation(observations):
            info |= row_of(optional, 0)
        if over:
            info |= finish_of(episodes, 0)
        return self._show(observations), episodes.rewards.item(0), over, False, info

    def _show(self, observations: Any) -> Any:
        if self.render_mode == "human":
            self.render()
        return self._observation(observations[0], self._episodes.masks[0])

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
        """Draw again the cards that the learner cannot see, and its opponents' random numbers."""
        episodes = self._episodes
        episodes.redeal(0, episodes.players.item(0), seed, episodes.new_observations())

    def render(self) -> Any:
        return self._render(0)


class TournamentVectorEnv(Base, VectorEnv[Any, Any, Any]):
    """`num_envs` of `TournamentEnv`, stepped by one call of the kernel.

    max_episode_steps: truncate an episode after this many steps, as Gymnasium's `TimeLimit` does.
    """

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
        max_episode_steps: int | None = None,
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
        self.max_episode_steps = NO_LIMIT
        if max_episode_steps is not None and max_episode_steps != -1:  # as `gymnasium.make` has it
            self.max_episode_steps = whole_number(
                "max_episode_steps", max_episode_steps, 1, NO_LIMIT
            )
        self._lengths = np.zeros(self.num_envs, np.int64)
        self._ended = np.zeros(self.num_envs, bool)  # and not yet reset
        # It is quicker in the kernel, but Python bots must be made afresh before their first turn.
        next_step = self.autoreset_mode == AutoresetMode.NEXT_STEP
        self._kernel_restarts = next_step and not self._episodes.driver.has_python
        self._episodes.env_states["restart"] = NEXT_STEP if self._kernel_restarts else NEVER
        self.single_observation_space = self._observation_space()
        self.single_action_space = spaces.Discrete(self.layout.actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | list[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        episodes = self._episodes
        if isinstance(options, dict) and "reset_mask" in options:
            chosen = np.array(options["reset_mask"])
            if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
                raise InputError(f"reset_mask must be booleans of shape ({self.num_envs},)")
            others = {key: value for key, value in options.items() if key != "reset_mask"}
            observations = episodes.reset_some(np.flatnonzero(chosen), seed, others)
        else:
            chosen = np.ones(self.num_envs, bool)
            observations = episodes.reset(seed, options)
            if isinstance(seed, int):
                super().reset(seed=seed)
        self._lengths[chosen], self._ended[chosen] = 0, False
        info = _masked(self._situation(observations) | take_skipped(episodes), chosen)
        return self._show(observations), info

    def close_extras(self, **_: Any) -> None:
        """Stop the processes of any opponents that have them."""
        if hasattr(self, "_episodes"):  # Gymnasium also closes one whose arguments were refused
            self._episodes.driver.python.close()

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        episodes, started = self._episodes, self._ended
        observations, terminated, truncated = self._play(actions)
        rewards, ended, last = episodes.rewards[:, 0], self._ended, outcome(episodes)
        results = {"place": episodes.places[:, 0], "prize": episodes.prizes[:, 0]}
        info = _masked(results, terminated)
        if self.autoreset_mode == AutoresetMode.SAME_STEP and ended.any():
            final = info | _masked(last | self._situation(observations), ended)
            info = _masked({"final_obs": self._final_observations(observations)}, ended)
            info |= {"final_info": final, "_final_info": ended.copy()}
            started = ended
            self._restart(observations)
        for key, rows in last.items():  # these keys are in every step, even if no row has them
            info[key], info[f"_{key}"] = rows, ~started
        if shown := self._situation(observations):
            info |= _masked(shown, np.ones(self.num_envs, bool))
        info |= _masked(take_skipped(episodes), started)
        return self._show(observations), rewards, terminated, truncated, info

    def _play(self, actions: Any) -> tuple[Any, Any, Any]:
        """Take a step, and return the observations, the terminations and the truncations."""
        episodes, waiting = self._episodes, self._ended
        actions = read_actions(episodes, actions, waiting)
        if self.autoreset_mode == AutoresetMode.DISABLED and waiting.any():
            raise ResetNeeded(f"environment {waiting.argmax()} is over; reset it with a reset_mask")
        if self._kernel_restarts:
            episodes.states[waiting] = OVER
        elif waiting.any():
            episodes.open(np.flatnonzero(waiting))
        observations = episodes.new_observations()
        episodes.play(actions, observations)
        self._lengths += 1
        self._lengths[waiting] = 0
        terminated, truncated = episodes.over(), self._lengths >= self.max_episode_steps
        self._ended = terminated | truncated
        return observations, terminated, truncated

    def _final_observations(self, observations: Any) -> Any:
        envs, final = np.flatnonzero(self._ended), np.full(self.num_envs, None)
        rows = zip(envs.tolist(), observations[envs], self._episodes.masks[envs], strict=True)
        for env, row, mask in rows:
            final[env] = self._observation(row, mask)
        return final

    def _restart(self, observations: Any) -> None:
        """Start the next episodes in the place of those that have ended."""
        self._episodes.restart(np.flatnonzero(self._ended), observations)
        self._lengths[self._ended] = 0
        self._ended = np.zeros(self.num_envs, bool)

    def _show(self, observations: Any) -> Any:
        if self.render_mode == "human":
            self.render()
        return self._observation(observations, self._episodes.masks)

    def action_masks(self) -> Any:
        self._episodes.require_reset()
        return self._episodes.masks.astype(bool)

    def render(self) -> Any:
        frames = tuple(self._render(env) for env in range(self.num_envs))
        return None if frames[0] is None else frames


def _masked(columns: Columns, present: Any) -> Info:
    """Return arrays as a vector environment's `info`, in which `_key` marks the rows with `key`."""
    info: Info = {}
    if columns and present.any():
        for key, rows in columns.items():
            info[key], info[f"_{key}"] = rows.copy(), present.copy()
            if rows.dtype != object:
                info[key][~present] = 0
    return info
