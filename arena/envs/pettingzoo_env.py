"""The PettingZoo environment, in which every player but the bots is an agent."""

from collections.abc import Iterable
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
from arena.envs.actions import exact_code, read_action
from arena.envs.base import METADATA, Base
from arena.envs.episodes import Episodes
from arena.envs.infos import drawn_opponents, hand_results, row_of, states_of, take_skipped
from arena.envs.kernel.state import OVER
from arena.envs.opponents import Bots, Pool, load_beside_learners
from arena.envs.options import read_options
from arena.errors import InputError, brief
from arena.seats.fault_messages import illegal_text

PLAYING_INFO = {"illegal": False, "hand_over": False, "place": 0, "prize": 0.0}


class TournamentAEC(Base, AECEnv):  # type: ignore[misc]
    """The environment that `env` makes, in which the players take turns."""

    metadata: ClassVar = METADATA | {"name": "tournament_v0", "is_parallelizable": False}

    def __init__(
        self, config: Config, end_together: bool, render_mode: str | None, options: dict[str, Any]
    ) -> None:
        options = dict(options)
        seating = [options.pop(key, None) for key in ("opponents", "pool", "learners")]
        checked = read_options(config, options, False)
        self._set_up(Episodes(checked, 1, load_beside_learners(checked, *seating)), render_mode)
        self.end_together = flag("end_together", end_together)
        self._ids = {f"player_{player}": player for player in range(self._episodes.learners)}
        self.possible_agents = list(self._ids)
        self.observation_spaces = dict.fromkeys(self._ids, self._observation_space())
        self.action_spaces = dict.fromkeys(self._ids, spaces.Discrete(self.layout.actions))
        self.agents: list[str] = []
        self._action = np.zeros(1, np.int64)

    def observation_space(self, agent: str) -> Any:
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
        self.agent_selection = self._actor = self._next_actor()
        self._start_infos()
        self._skip_agent_selection = None
        self._rewarded = False
        if self.render_mode == "human":
            self.render()

    def _start_infos(self) -> None:
        """Give each agent its `info`, whose keys then stay the same, as TorchRL needs."""
        episodes = self._episodes
        # What an agent's info goes back to when it acts.
        self._no_news = {"hand_over": False} | row_of(hand_results(episodes), 0)
        skipped = row_of(take_skipped(episodes), 0)
        info = PLAYING_INFO | self._no_news | row_of(drawn_opponents(episodes), 0)
        self.infos = {agent: info.copy() for agent in self.agents}
        if skipped:
            self._no_news |= {"skipped": 0, "skipped_reward": 0.0}
            for agent in self.agents:
                reward = skipped["skipped_reward"].item(self._ids[agent])
                self.infos[agent] |= {"skipped": skipped["skipped"], "skipped_reward": reward}
        self._show_masks(self.agents)

    def _show_masks(self, agents: Iterable[str]) -> None:
        """Put these agents' masks in their `info`, if the observations are flat."""
        if self._episodes.options.flat:
            for agent in agents:
                self.infos[agent] = self.infos[agent] | {"action_mask": self._mask(agent).copy()}

    def _has_observation(self, agent: str) -> bool:
        return agent == self._actor or self._episodes.states.item(0) == OVER

    def _mask(self, agent: str) -> Any:
        mask = self._episodes.masks[0]
        return mask if self._has_observation(agent) else np.zeros_like(mask)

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

    def observe(self, agent: str) -> Any:
        player = self._player(agent)
        if self._has_observation(agent):
            return self._observation(self._observations[0].copy(), self._episodes.masks[0])
        return self._observation(self._episodes.observe_player(0, player), self._mask(agent))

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
        self._action[0] = exact_code(action) if exact else read_action(episodes, action)  # type: ignore[arg-type]
        episodes.play(self._action, self._observations)
        illegal = episodes.illegal.item(0)
        if illegal and episodes.options.strict:
            raise InputError(illegal_text(self.view(), self._action.item(0)))
        self.infos[agent] = self.infos[agent] | self._no_news | {"illegal": illegal}
        self._cumulative_rewards[agent] = 0.0
        if self._rewarded:
            self.rewards = dict.fromkeys(self.agents, 0.0)
        self.agent_selection = self._actor = self._next_actor()
        self._rewarded = episodes.reported.item(0)
        if self._rewarded:
            self._pay_out()
        self._show_masks(self.agents if self._rewarded else (agent, self._actor))
        if self.render_mode == "human":
            self.render()

    def _pay_out(self) -> None:
        """Give the rewards of a round, and let those who have finished leave."""
        episodes = self._episodes
        rewards, places = episodes.rewards[0].tolist(), episodes.places[0].tolist()
        for agent in self.agents:
            self.rewards[agent] = reward = rewards[self._ids[agent]]
            self._cumulative_rewards[agent] += reward
        if episodes.hand_over.item(0):
            news = {"hand_over": True} | row_of(hand_results(episodes), 0)
            self.infos = {agent: info | news for agent, info in self.infos.items()}
        if any(places):
            over = episodes.states.item(0) == OVER
            for agent in self.agents:
                player = self._ids[agent]
                if places[player]:
                    result = {"place": places[player], "prize": episodes.prizes.item(0, player)}
                    self.infos[agent] = self.infos[agent] | result
                self.terminations[agent] = over or (places[player] > 0 and not self.end_together)
            self._deads_step_first()

    def state(self) -> Any:
        """Return the observation of the agent to act with everybody's cards, for a critic."""
        self._episodes.require_reset()
        return states_of(self._episodes, self._observations)[0]

    def view(self, agent: str | None = None) -> View:
        """Return what a Python bot would see in an agent's seat: by default, the one to act."""
        return self._episodes.view(0, self._player(agent))

    def redeal(self, agent: str | None = None, seed: int | None = None) -> None:
        """Draw again the cards that an agent cannot see, and the others' random numbers."""
        self._episodes.redeal(0, self._player(agent), seed, self._observations)
        self._show_masks({self._actor} & self.infos.keys())

    def render(self) -> Any:
        return self._render(0)

    def close(self) -> None:
        """Stop the processes of any opponents that have them."""
        self._episodes.driver.python.close()


@type_checked
def env(
    config: Config = "sng6",
    *,
    opponents: Bots = None,
    pool: Pool = None,
    learners: int | None = None,
    end_together: bool = False,
    render_mode: str | None = None,
    **options: Any,
) -> TournamentAEC:
    """Make a PettingZoo AEC environment. An episode is a tournament; players leave as they bust.

    opponents: bots that take one seat each, and the last ids. The other players are the agents.
    learners: the number of agents, if `opponents` are to repeat or `pool` is to fill the field.
    end_together: those who bust stay on, without turns, and all agents terminate at the end.
    options: reward, episode, settings, bet_sizes and so on. See docs/environments.md.
    """
    options |= {"opponents": opponents, "pool": pool, "learners": learners}
    return TournamentAEC(config, end_together, render_mode, options)
