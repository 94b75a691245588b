"""The tournaments that the learner practises in."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from arena.config.structure import Structure
from arena.encoding.layout import Layout
from arena.envs.episodes import Episodes
from arena.envs.opponents import Opponents
from arena.envs.options import read_options
from arena.seats.isolation.limits import Limits
from arena.seats.lineup.player import Player
from arena.training.hyperparameters import HORIZON

MIXED_SHARE = 0.4


def kinds_of_table(order: list[int], envs: int) -> list[tuple[list[int], int]]:
    """Return each kind of table's pool of opponents, and how many tournaments it gets.

    Some draw every seat from all the opponents, and the others are full of just one. A bot that is
    listed twice is met twice as often.
    """
    listed = Counter(order)
    if len(listed) == 1:
        return [(order, envs)]
    alike = [
        ([bot], int(envs * (1 - MIXED_SHARE) * times / len(order))) for bot, times in listed.items()
    ]
    return [(order, envs - sum(count for _, count in alike)), *alike]


class RolloutBuffer:
    """Holds the latest `HORIZON` steps of every tournament, by step and then by tournament.

    `order` lists the opponents, as numbers of `players`.
    """

    def __init__(
        self,
        structure: Structure,
        layout: Layout,
        players: list[Player],
        order: list[int],
        envs: int,
        limits: Limits,
    ) -> None:
        options = read_options(structure.settings, {"layout": layout}, one_learner=True)
        options = replace(options, structure=structure, limits=limits)
        self.tables: list[tuple[Episodes, slice]] = []
        self.kinds, first = np.zeros(envs, np.int64), 0
        for kind, (pool, count) in enumerate(kinds_of_table(order, envs)):
            if count:
                present = sorted(set(pool))
                numbers = [1 + present.index(bot) for bot in pool]
                opponents = Opponents([players[bot] for bot in present], [], numbers)
                self.tables.append(
                    (Episodes(options, count, opponents), slice(first, first + count))
                )
                self.kinds[first : first + count] = kind
                first += count
        self.observations = np.zeros((HORIZON + 1, envs, layout.size), np.float32)
        self.masks = np.zeros((HORIZON + 1, envs, layout.actions), bool)
        self.actions = np.zeros((HORIZON, envs), np.int64)
        self.rewards = np.zeros((HORIZON, envs), np.float32)
        self.new_hand, self.over = np.zeros((2, HORIZON, envs), bool)

    def reset(self, rng: np.random.Generator) -> None:
        for episodes, rows in self.tables:
            self.observations[-1, rows] = episodes.reset(int(rng.integers(2**63)), None)
            self.masks[-1, rows] = episodes.masks

    def rewind(self) -> None:
        """Start the buffer again, from the states in which the last steps ended."""
        self.observations[0], self.masks[0] = self.observations[-1], self.masks[-1]

    def step(self, step: int, actions: Any) -> None:
        """Take one action in every tournament, and replace those that end for the learner."""
        self.actions[step] = actions
        for episodes, rows in self.tables:
            observations = self.observations[step + 1, rows]
            episodes.play(self.actions[step, rows], observations)
            self.rewards[step, rows] = episodes.rewards[:, 0]
            self.new_hand[step, rows], self.over[step, rows] = episodes.reported, episodes.over()
            episodes.restart(np.flatnonzero(self.over[step, rows]), observations)
            self.masks[step + 1, rows] = episodes.masks

    def close(self) -> None:
        for episodes, _ in self.tables:
            episodes.driver.python.close()
