"""Many tournaments at once, with the caller in every seat that no bot takes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.argument_types import type_checked
from arena.config.arguments import whole_number
from arena.config.load import Config
from arena.envs.actions import read_actions
from arena.envs.base import Base
from arena.envs.episodes import Episodes
from arena.envs.infos import hand_results, situation, take_skipped
from arena.envs.kernel.state import NEVER, SAME_STEP
from arena.envs.opponents import Bots, Pool, load_beside_learners
from arena.envs.options import read_options


class StepFields(NamedTuple):
    """The eight fields into which a `Step` unpacks."""

    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]
    seat: NDArray[np.int64]  # the id of the player to act, which at one table is its seat
    rewards: NDArray[np.float64]  # by player
    places: NDArray[np.int64]  # by player: its place if it has just finished, or else 0
    prizes: NDArray[np.float64]  # likewise, in money
    done: NDArray[np.bool_]  # the tournament has ended, and the observation is from a new one
    illegal: NDArray[np.bool_]  # the action was masked out, and became a check or a fold


class Step(StepFields):
    """New arrays, with a row for each tournament. The first three are of the next decision. The
    rest are of what the last action led to, in a tournament that may since have been replaced.

    The attributes below are read by name, and are left out when a step is unpacked.
    """

    hand_over: NDArray[np.bool_]  # a round of hands has ended, and its rewards are in this step
    # These are None unless an option asks for them. See docs/environments.md.
    won: NDArray[np.int64] | None = None
    shown: NDArray[np.int8] | None = None
    board: NDArray[np.int8] | None = None
    state: NDArray[np.float32] | None = None
    opponents: NDArray[np.int64] | None = None
    skipped: NDArray[np.int64] | None = None
    skipped_reward: NDArray[np.float64] | None = None


class SelfPlay(Base):
    """Steps `num_envs` tournaments in one call. One that ends is replaced in the same step.

    opponents: bots that take one seat each, and the last ids. Learners take the other seats.
    learners: how many there are, if `opponents` are to repeat or `pool` is to fill the field.
    options: reward, episode, settings, bet_sizes and so on. See docs/environments.md.
    """

    @type_checked
    def __init__(
        self,
        config: Config = "sng6",
        num_envs: int = 1024,
        *,
        opponents: Bots = None,
        pool: Pool = None,
        learners: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        checked = read_options(config, options, False)
        bots = load_beside_learners(checked, opponents, pool, learners)
        episodes = Episodes(checked, num_envs, bots)
        self._set_up(episodes, render_mode)
        self.num_envs, self.num_players = episodes.count, episodes.accounts_each
        self.num_learners = episodes.learners
        # It is quicker in the kernel, but Python bots must be made afresh before their first turn.
        episodes.env_states["restart"] = NEVER if episodes.driver.has_python else SAME_STEP

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> Step:
        return self._show(self._episodes.reset(seed, options))

    def step(self, actions: Any) -> Step:
        """Take an action's number for the seat to act in each tournament."""
        episodes = self._episodes
        observations = episodes.new_observations()
        episodes.play(read_actions(episodes, actions), observations)
        if episodes.driver.has_python:
            episodes.replaced[:] = episodes.over()
            episodes.restart(np.flatnonzero(episodes.replaced), observations)
        return self._show(observations)

    def _show(self, observations: Any) -> Step:
        if self.render_mode == "human":
            self.render()
        episodes = self._episodes
        step = Step(
            observations,
            episodes.masks.copy(),
            episodes.players.astype(np.int64),
            episodes.rewards,
            episodes.places,
            episodes.prizes,
            episodes.replaced.copy(),
            episodes.illegal.copy(),
        )
        step.hand_over = episodes.hand_over.copy()
        optional = hand_results(episodes) | situation(episodes, observations)
        vars(step).update(optional | take_skipped(episodes))
        return step

    def close(self) -> None:
        """Stop the processes of any opponents that have them."""
        self._episodes.driver.python.close()

    def render(self, env: int = 0) -> Any:
        """Render one of the tournaments."""
        return self._render(whole_number("env", env, 0, self.num_envs - 1))
