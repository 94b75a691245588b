"""The tournaments that a policy practises in, and the latest batch of its decisions there."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bot.records import dtype_of
from arena.encoding.layout import Layout
from arena.envs.episodes import Episodes
from arena.envs.kernel.state import NEVER, SAME_STEP
from arena.envs.opponents import NO_OPPONENTS, Opponents
from arena.envs.options import Options, read_options
from arena.envs.snapshots import Snapshot, restore_snapshot, take_snapshot
from arena.errors import InputError
from arena.jit.decorator import unchecked
from arena.seats.isolation.limits import Limits
from arena.seats.lineup.player import LineUp
from arena.training.decisions import (
    PENDING,
    Acting,
    Decision,
    choose_actions,
    credit_rewards,
    estimate_advantages,
)
from arena.training.hyperparameters import Hyperparameters
from arena.training.mix import MixPart, share_out

MIXED_SHARE = 0.4

Floats = NDArray[np.float32]
Predict = Callable[[Floats], tuple[Floats, Floats]]  # logits, and a value for each kind of table


class Batch(NamedTuple):
    """Decisions in the order in which they were made, and which of them can be learnt from."""

    observations: Floats
    masks: NDArray[np.bool_]
    decisions: NDArray[np.void]  # `Decision` records
    complete: NDArray[np.intp]


def kinds_of_table(order: list[int], envs: int) -> list[tuple[list[int], int]]:
    """Return each kind of table's pool of opponents, and how many tournaments it gets.

    Some draw every seat from all the opponents, and the others are full of just one. A bot that is
    listed twice is met twice as often. Self-play has one kind, with no opponents.
    """
    listed = Counter(order)
    if len(listed) <= 1:
        return [(order, envs)]
    alike = [
        ([bot], int(envs * (1 - MIXED_SHARE) * times / len(order))) for bot, times in listed.items()
    ]
    return [(order, envs - sum(count for _, count in alike)), *alike]


def environment_options(
    part: MixPart, layout: Layout, hyperparameters: Hyperparameters, one_learner: bool
) -> Options:
    """Return the checked options of the environments for one part of the mix."""
    paid = {"reward": hyperparameters.reward, "all_ins": hyperparameters.all_ins}
    return read_options(
        part.structure.settings, part.options | paid | {"layout": layout}, one_learner
    )


@dataclass
class Group:
    """Environments that share a config and a pool of opponents."""

    episodes: Episodes
    first: int  # its first environment's place among all of them
    acting: NDArray[np.void]  # one `Acting` record
    latest: NDArray[np.int64]  # by environment and player: its last row, or PENDING

    def rows(self, step_start: int) -> slice:
        """Return its rows in the step that starts at this row."""
        return slice(step_start + self.first, step_start + self.first + self.episodes.count)


class RolloutBuffer:
    """Plays batches of decisions. One whose outcome is not yet known waits for the next batch."""

    def __init__(
        self,
        mix: list[MixPart],
        layout: Layout,
        rivals: LineUp,
        hyperparameters: Hyperparameters,
        limits: Limits,
    ) -> None:
        self.mix, self.layout, self.hyperparameters = mix, layout, hyperparameters
        self.groups = list(self._new_groups(rivals, limits))
        self.envs = hyperparameters.envs
        rows = hyperparameters.batch + self.envs + sum(len(group.latest) for group in self.groups)
        self.observations = np.zeros((rows, layout.size), np.float32)
        self.masks = np.zeros((rows, layout.actions), bool)
        self.decisions = np.zeros(rows, dtype_of(Decision))
        self.used = 0  # rows that have an action. The next step's observations follow them.

    def _new_groups(self, rivals: LineUp, limits: Limits) -> Iterator[Group]:
        chosen, first = self.hyperparameters, 0
        for kind, (pool, envs) in enumerate(kinds_of_table(rivals.order, chosen.envs)):
            present = sorted(set(pool))
            numbers = [1 + present.index(bot) for bot in pool]
            bots = Opponents([rivals.players[bot] for bot in present], [], numbers)
            counts = share_out(envs, [part.share for part in self.mix])
            for part, count in zip(self.mix, counts, strict=True):
                if not count:
                    continue
                options = environment_options(part, self.layout, chosen, bool(pool))
                options = replace(options, limits=limits)
                episodes = Episodes(options, count, bots if pool else NO_OPPONENTS)
                # Python bots must be made afresh before their first turn, which the kernel cannot.
                episodes.env_states["restart"] = NEVER if episodes.driver.has_python else SAME_STEP
                acting = np.zeros(1, dtype_of(Acting))
                acting["kind"], acting["by_hand"] = kind, chosen.credit == "hand"
                acting["odd_bets"], acting["scripted_hands"] = (
                    chosen.odd_bets,
                    chosen.scripted_hands,
                )
                yield Group(episodes, first, acting, np.full(episodes.rewards.size, PENDING))
                first += count

    def begin(self, rng: np.random.Generator, snapshots: list[Snapshot]) -> None:
        """Go on with the tournaments in the snapshots. Without any, start new ones."""
        for i, group in enumerate(self.groups):
            rows, episodes = group.rows(0), group.episodes
            self.observations[rows] = episodes.reset(int(rng.integers(2**63)), None)
            if len(snapshots) == len(self.groups):
                restore_snapshot(episodes, snapshots[i], self.observations[rows])
            self.masks[rows], group.acting["rng"]["state"] = episodes.masks, rng.integers(2**63)

    def snapshots(self) -> list[Snapshot]:
        """Return the state of every tournament, from which `begin` can go on."""
        return [take_snapshot(group.episodes) for group in self.groups]

    def play(self, predict: Predict) -> Batch:
        """Play `horizon` steps of every tournament. The batch holds until the next call."""
        chosen = self.hyperparameters
        self._keep_pending()
        for _ in range(chosen.horizon):
            logits, values = predict(self.observations[self.used : self.used + self.envs])
            if not (np.isfinite(logits).all() and np.isfinite(values).all()):
                raise InputError("the network has blown up; train with a lower --learning-rate")
            for group in self.groups:
                self._step(group, logits[group.rows(0)], values[group.rows(0)])
            self.used += self.envs
        decisions = self.decisions[: self.used]
        estimate_advantages(decisions, chosen.trace, chosen.trace_across_hands)
        complete = np.flatnonzero(decisions["own_choice"] & (decisions["following"] != PENDING))
        return Batch(self.observations[: self.used], self.masks[: self.used], decisions, complete)

    def _step(self, group: Group, logits: Floats, values: Floats) -> None:
        episodes, acting, latest = group.episodes, group.acting, group.latest
        rows, next_rows = group.rows(self.used), group.rows(self.used + self.envs)
        actions, observations = np.empty(episodes.count, np.int64), self.observations[next_rows]
        state = episodes.driver.setups, episodes.env_states, episodes.slots, acting
        unchecked(choose_actions)(
            *state, logits.ravel(), self.decisions, rows.start, latest, actions
        )
        self.decisions["value"][rows] = values[:, acting["kind"][0]]
        episodes.play(actions, observations)
        outcome = episodes.rewards.ravel(), episodes.places.ravel()
        unchecked(credit_rewards)(episodes.env_states, acting, *outcome, self.decisions, latest)
        if episodes.driver.has_python:
            episodes.restart(np.flatnonzero(episodes.over()), observations)
        self.masks[next_rows] = episodes.masks

    def _keep_pending(self) -> None:
        """Move the pending rows to the front, followed by the observations that await an action."""
        pending = np.flatnonzero(self.decisions["following"][: self.used] == PENDING)
        kept = np.concatenate([pending, np.arange(self.used, self.used + self.envs)])
        for column in (self.observations, self.masks, self.decisions):
            column[: len(kept)] = column[kept]
        for group in self.groups:
            waiting = group.latest != PENDING
            group.latest[waiting] = pending.searchsorted(group.latest[waiting])
        self.used = len(pending)

    def close(self) -> None:
        for group in self.groups:
            group.episodes.driver.python.close()
