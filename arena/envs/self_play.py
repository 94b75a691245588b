"""Many tournaments at once, with the caller in every seat."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.config.arguments import whole_number
from arena.config.load import Config
from arena.envs.base import Base
from arena.envs.episodes import Episodes
from arena.envs.kernel.state import SAME_STEP
from arena.envs.options import read_options


class Step(NamedTuple):
    """New arrays, with a row for each tournament. The first three are of the next decision. The
    rest are of what the last action led to, in a tournament that may since have been replaced."""

    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]
    seat: NDArray[np.int64]  # the id of the player to act, which at one table is its seat
    rewards: NDArray[np.float64]  # by player
    places: NDArray[np.int64]  # by player: its place if it has just finished, or else 0
    prizes: NDArray[np.float64]  # likewise, in money
    done: NDArray[np.bool_]  # the tournament has ended, and the observation is from a new one
    illegal: NDArray[np.bool_]  # the action was masked out, and became a check or a fold


class SelfPlay(Base):
    """Steps `num_envs` tournaments in one call. One that ends is replaced in the same step.

    options: reward, episode, settings, bet_sizes and so on. See docs/environments.md.
    """

    def __init__(
        self,
        config: Config = "sng6",
        num_envs: int = 1024,
        *,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._set_up(Episodes(read_options(config, options, False), num_envs), render_mode)
        self.num_envs, self.num_players = self._episodes.count, self._episodes.learners
        self._episodes.env_states["restart"] = SAME_STEP

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> Step:
        episodes = self._episodes
        observations = episodes.reset(seed, options)
        return self._show(observations, [np.zeros_like(array) for array in self._outcome()])

    def step(self, actions: Any) -> Step:
        """Take an action's number for the seat to act in each tournament."""
        episodes = self._episodes
        observations = episodes.new_observations()
        episodes.play(episodes.read_actions(actions), observations)
        return self._show(observations, self._outcome())

    def _outcome(self) -> list[Any]:
        episodes = self._episodes
        flags = [episodes.replaced.copy(), episodes.illegal.copy()]
        return [episodes.rewards, episodes.places, episodes.prizes, *flags]

    def _show(self, observations: Any, outcome: list[Any]) -> Step:
        if self.render_mode == "human":
            self.render()
        episodes = self._episodes
        seats = episodes.players.astype(np.int64)
        return Step(observations, episodes.masks.copy(), seats, *outcome)

    def render(self, env: int = 0) -> Any:
        """Render one of the tournaments."""
        return self._render(whole_number("env", env, 0, self.num_envs - 1))
