"""The PettingZoo environment, in which every player is an agent."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from arena.argument_types import type_checked
from arena.bot.action import Action
from arena.bot.view import View
from arena.config.arguments import flag
from arena.config.load import Config
from arena.envs.base import METADATA, Base, observation_space
from arena.envs.episodes import Episodes, exact_code
from arena.envs.kernel.state import OVER
from arena.envs.options import read_options
from arena.errors import InputError, brief
from arena.seats.fault_messages import illegal_text

PLAYING_INFO = {"illegal": False, "place": 0, "prize": 0.0}


class TournamentAEC(Base, AECEnv):  # type: ignore[misc]
    """The environment that `env` makes, in which the players take turns."""

    metadata: ClassVar = METADATA | {"name": "tournament_v0", "is_parallelizable": False}

    def __init__(
        self, config: Config, end_together: bool, render_mode: str | None, options: dict[str, Any]
    ) -> None:
        self._set_up(Episodes(read_options(config, options, False), 1), render_mode)
        self.end_together = flag("end_together", end_together)
        self._ids = {f"player_{player}": player for player in range(self._episodes.learners)}
        self.possible_agents = list(self._ids)
        self.observation_spaces = dict.fromkeys(self._ids, observation_space(self.layout))
        self.action_spaces = dict.fromkeys(self._ids, spaces.Discrete(self.layout.actions))
        self.agents: list[str] = []
        self._action = np.zeros(1, np.int64)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        episodes = self._episodes
        self._observations = episodes.reset(seed, options)
        gone = episodes.block["accounts"]["gone"][0].tolist()
        self.agents = [name for name, i in self._ids.items() if self.end_together or not gone[i]]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: PLAYING_INFO.copy() for agent in self.agents}
        self.agent_selection = self._actor = self._next_actor()
        self._skip_agent_selection = None
        self._rewarded = False
        if self.render_mode == "human":
            self.render()

    def _next_actor(self) -> str:
        """Return the agent to step next. One must, even if play ended without a decision."""
        actor = self.possible_agents[self._episodes.players.item(0)]
        return actor if actor in self.terminations else self.agents[0]

    def _player(self, agent: str | None) -> int:
        self._episodes.require_reset()
        agent = self.agent_selection if agent is None else agent
        if not isinstance(agent, str) or agent not in self._ids:
            last = self.possible_agents[-1]
            raise InputError(f"unknown agent {brief(agent)}; they go from player_0 to {last}")
        return self._ids[agent]

    def observe(self, agent: str) -> dict[str, Any]:
        episodes, player = self._episodes, self._player(agent)
        if agent == self._actor or episodes.states.item(0) == OVER:
            observation, mask = self._observations[0].copy(), episodes.masks[0].copy()
        else:
            observation = episodes.observe_player(0, player)
            mask = np.zeros(self.layout.actions, np.int8)
        return {"observation": observation, "action_mask": mask}

    def last(self, observe: bool = True) -> Any:
        self._episodes.require_reset()
        return super().last(observe)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        self._episodes.require_reset()
        return super().agent_iter(max_iter)

    def step(self, action: int | Action | None) -> None:
        """Take an action's number or an exact `Action`; or None, for an agent that has finished."""
        episodes = self._episodes
        episodes.require_reset()
        if not self.agents:
            raise ResetNeeded("the episode is over; call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        exact = isinstance(action, Action)
        self._action[0] = exact_code(action) if exact else episodes.read_action(action)  # type: ignore[arg-type]
        episodes.play(self._action, self._observations)
        illegal = episodes.illegal.item(0)
        if illegal and episodes.options.strict:
            raise InputError(illegal_text(self.view(), self._action.item(0)))
        self.infos[agent] = self.infos[agent] | {"illegal": illegal}
        self._cumulative_rewards[agent] = 0.0
        if self._rewarded:
            self.rewards = dict.fromkeys(self.agents, 0.0)
        self.agent_selection = self._actor = self._next_actor()
        self._rewarded = episodes.reported.item(0)
        if self._rewarded:
            self._pay_out()
        if self.render_mode == "human":
            self.render()

    def _pay_out(self) -> None:
        """Give the rewards of a round, and let those who have finished leave."""
        episodes = self._episodes
        rewards, places = episodes.rewards[0].tolist(), episodes.places[0].tolist()
        for agent in self.agents:
            self.rewards[agent] = reward = rewards[self._ids[agent]]
            self._cumulative_rewards[agent] += reward
        if any(places):
            over = episodes.states.item(0) == OVER
            for agent in self.agents:
                player = self._ids[agent]
                if places[player]:
                    result = {"place": places[player], "prize": episodes.prizes.item(0, player)}
                    self.infos[agent] = self.infos[agent] | result
                self.terminations[agent] = over or (places[player] > 0 and not self.end_together)
            self._deads_step_first()

    def view(self, agent: str | None = None) -> View:
        """Return what a Python bot would see in an agent's seat: by default, the one to act."""
        return self._episodes.view(0, self._player(agent))

    def redeal(self, agent: str | None = None, seed: int | None = None) -> None:
        """Deal again every card that an agent cannot see, those of later hands included."""
        self._episodes.redeal(0, self._player(agent), seed, self._observations)

    def render(self) -> Any:
        return self._render(0)

    def close(self) -> None:
        """Do nothing, since there is nothing to release."""


@type_checked
def env(
    config: Config = "sng6",
    *,
    end_together: bool = False,
    render_mode: str | None = None,
    **options: Any,
) -> TournamentAEC:
    """Make a PettingZoo AEC environment. An episode is a tournament; players leave as they bust.

    end_together: those who bust stay on, without turns, and all agents terminate at the end.
    options: reward, episode, settings, bet_sizes and so on. See docs/environments.md.
    """
    return TournamentAEC(config, end_together, render_mode, options)
