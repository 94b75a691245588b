"""The tournaments that a policy practises in, and the latest batch of its decisions there."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bot.records import dtype_of
from arena.encoding.layout import Layout
from arena.envs.episodes import Episodes
from arena.envs.kernel.state import NEVER, SAME_STEP
from arena.envs.opponents import Opponents
from arena.envs.options import Options, read_options
from arena.envs.snapshots import Snapshot, restore_snapshot, take_snapshot
from arena.envs.threads import run_together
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
from arena.training.mix import MixPart
from arena.training.tables import share_tables

MIN_ENVS_PER_THREAD = 128  # fewer are stepped sooner than a thread wakes

Floats = NDArray[np.float32]
Predict = Callable[[Floats], tuple[Floats, Floats]]  # logits, and a value for each kind of table


class Batch(NamedTuple):
    """Decisions in the order in which they were made, and which of them can be learnt from."""

    observations: Floats
    masks: NDArray[np.bool_]
    decisions: NDArray[np.void]  # `Decision` records
    complete: NDArray[np.intp]


def environment_options(
    part: MixPart, layout: Layout, hyperparameters: Hyperparameters, bots: Opponents
) -> Options:
    """Return the checked options of the environments for one part of the mix."""
    paid = {"reward": hyperparameters.reward, "all_ins": hyperparameters.all_ins}
    options = part.options | paid | {"layout": layout}
    return read_options(part.structure.settings, options, one_learner=bool(bots.players))


@dataclass
class Group:
    """Environments that share a config, a pool of opponents and a thread."""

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
        threads: int = 1,
    ) -> None:
        self.mix, self.layout, self.hyperparameters = mix, layout, hyperparameters
        self.envs = hyperparameters.envs
        threads = max(min(threads, self.envs // MIN_ENVS_PER_THREAD), 1)
        self.thread_starts = [self.envs * thread // threads for thread in range(threads)]
        self.groups = list(self._new_groups(rivals, limits))
        if any(group.episodes.driver.has_python for group in self.groups):
            self.thread_starts = [0]
        rows = hyperparameters.batch + self.envs + sum(len(group.latest) for group in self.groups)
        self.observations = np.zeros((rows, layout.size), np.float32)
        self.masks = np.zeros((rows, layout.actions), bool)
        self.decisions = np.zeros(rows, dtype_of(Decision))
        self.used = 0  # rows that have an action. The next step's observations follow them.

    def _new_groups(self, rivals: LineUp, limits: Limits) -> Iterator[Group]:
        first = 0
        for kind, part, bots, count in share_tables(self.mix, rivals, self.envs):
            options = environment_options(part, self.layout, self.hyperparameters, bots)
            cuts = {start for start in self.thread_starts if first < start < first + count}
            for start, stop in pairwise(sorted({first, *cuts, first + count})):
                episodes = Episodes(replace(options, limits=limits), stop - start, bots)
                yield self._new_group(episodes, start, kind)
            first += count

    def _new_group(self, episodes: Episodes, first: int, kind: int) -> Group:
        chosen, acting = self.hyperparameters, np.zeros(1, dtype_of(Acting))
        # Python bots must be made afresh before their first turn, which the kernel cannot.
        episodes.env_states["restart"] = NEVER if episodes.driver.has_python else SAME_STEP
        acting["kind"], acting["by_hand"] = kind, chosen.credit == "hand"
        acting["win_bonus"] = chosen.win_bonus
        for name in ("odd_bets", "scripted_hands", "bluffed_hands"):
            acting["forcing"][name] = getattr(chosen, name)
        return Group(episodes, first, acting, np.full(episodes.rewards.size, PENDING))

    def _for_each_group(self, work: Callable[[int, Group], None]) -> None:
        """Call `work` with each group and its number, on the group's thread."""

        def run(start: int, stop: int) -> None:
            for number, group in enumerate(self.groups):
                if start <= group.first < stop:
                    work(number, group)

        run_together([partial(run, *share) for share in pairwise([*self.thread_starts, self.envs])])

    def begin(self, rng: np.random.Generator, snapshots: list[Snapshot]) -> None:
        """Go on with the tournaments in the snapshots. Without any, start new ones."""
        seeds = rng.integers(2**63, size=(len(self.groups), 2)).tolist()

        def begin_group(number: int, group: Group) -> None:
            rows, episodes = group.rows(0), group.episodes
            deals, group.acting["rng"]["state"] = seeds[number]
            self.observations[rows] = episodes.reset(deals, None)
            if len(snapshots) == len(self.groups):
                restore_snapshot(episodes, snapshots[number], self.observations[rows])
            self.masks[rows] = episodes.masks

        self._for_each_group(begin_group)

    def snapshots(self) -> list[Snapshot]:
        """Return the state of every tournament, from which `begin` can go on."""
        with ThreadPoolExecutor(len(self.thread_starts)) as pool:
            return list(pool.map(take_snapshot, [group.episodes for group in self.groups]))

    def play(self, predict: Predict) -> Batch:
        """Play `horizon` steps of every tournament. The batch holds until the next call."""
        chosen = self.hyperparameters
        self._keep_pending()
        for _ in range(chosen.horizon):
            logits, values = predict(self.observations[self.used : self.used + self.envs])
            if not (np.isfinite(logits).all() and np.isfinite(values).all()):
                raise InputError("the network has blown up; train with a lower --learning-rate")
            self._for_each_group(partial(self._step, logits, values))
            self.used += self.envs
        decisions = self.decisions[: self.used]
        estimate_advantages(decisions, chosen.trace, chosen.trace_across_hands)
        complete = np.flatnonzero(decisions["own_choice"] & (decisions["following"] != PENDING))
        return Batch(self.observations[: self.used], self.masks[: self.used], decisions, complete)

    def _step(self, all_logits: Floats, all_values: Floats, number: int, group: Group) -> None:
        episodes, acting, latest = group.episodes, group.acting, group.latest
        logits, values = all_logits[group.rows(0)], all_values[group.rows(0)]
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
