"""What all the environments are made of: some episodes, stepped together. It guards the kernel."""

import copy
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any, Self

import numpy as np
from gymnasium.error import ResetNeeded

from arena.bot.records import new
from arena.bot.view import Context, Stream, View
from arena.bot.view_record import Rng
from arena.cards.streams import key_for
from arena.config.arguments import whole_number
from arena.config.seeds import read_seed
from arena.encoding.numbers import UNKNOWN
from arena.encoding.observation import observe
from arena.engine.view import view_size
from arena.envs.kernel.redeal import redeal
from arena.envs.kernel.reset import open_episodes
from arena.envs.kernel.state import (
    ENDED,
    OVER,
    RUNNING,
    TURN,
)
from arena.envs.kernel.step import play, show_player
from arena.envs.kernel.step_self_play import take_turns
from arena.envs.memory import new_env_block
from arena.envs.opponents import NO_OPPONENTS, EnvDriver, Opponents, copy_block
from arena.envs.options import Options
from arena.envs.starts import Start, read_start
from arena.envs.threads import run_together
from arena.errors import InputError, brief
from arena.jit.decorator import unchecked
from arena.seats.driver import STEPS
from arena.tournament.batch import DONE, IN_CENTS, IN_CHIPS

MAX_TABLES = 2**17  # over all episodes: about 3 GB
MAX_SKIPPED = 1000  # episodes in a row
PICKLED = (  # `_bind` makes the other attributes again
    "options layout structure count alone learners accounts_each has_pool driver block seeded "
    "ready streams"
).split()
NO_ACTIONS = np.zeros(0, np.int64)


class Episodes:
    """`masks`, `players` and `illegal` have a row for each episode. They are the kernel's own
    memory, which the next step overwrites. Each step makes new `rewards`, `places` and `prizes`."""

    def __init__(self, options: Options, count: int, opponents: Opponents = NO_OPPONENTS) -> None:
        structure = options.structure
        self.options, self.layout, self.structure = options, options.layout, structure
        self.count = whole_number("num_envs", count, 1, MAX_TABLES // structure.tables)
        self.alone = bool(opponents.players) and opponents.learners is None
        self.learners = opponents.learners or (1 if self.alone else structure.entrants)
        self.accounts_each = 1 if self.alone else structure.entrants
        self.has_pool = bool(opponents.pool)
        self._read_start({})  # only now is it known which players are learners
        self.driver = EnvDriver(structure, opponents.players, self.count, options.limits)
        self.block = new_env_block(
            options, opponents, self.driver, self.learners, self.accounts_each
        )
        self.block["episodes"]["number"] = np.arange(self.count)
        self.seeded = self.ready = False
        self.streams: dict[int, Stream] = {}  # of the views handed out, by their seeds
        self._bind()

    def _bind(self) -> None:
        block = self.block
        self.env_states, self.slots = block["head"], self.driver.slots["head"]
        self.episodes = episodes = block["episodes"][0]
        self.states, self.players = episodes["state"], episodes["player"]
        self.illegal, self.reported = episodes["illegal"], episodes["reported"]
        self.replaced, self.hand_over = episodes["replaced"], episodes["hand_over"]
        if self.options.expected_all_ins:
            in_chips = self.options.reward == "chips"
            self.driver.batch["all_in_unit"] = IN_CHIPS if in_chips else IN_CENTS
        self.masks = block["masks"].reshape(self.count, -1)
        self.shares = self._share_out()
        self._new_report()

    def _share_out(self) -> list[tuple[EnvDriver, int, int]]:
        """Give each thread a driver and a range of episodes. Python bots need the only thread."""
        threads = min(self.options.threads, self.count)
        if threads == 1 or self.driver.has_python:
            return []
        bounds = [self.count * thread // threads for thread in range(threads + 1)]
        return [(self.driver.with_own_batch(), first, stop) for first, stop in pairwise(bounds)]

    def _new_report(self) -> None:
        shape = (self.count, self.accounts_each)
        self.rewards, self.prizes = np.zeros(shape), np.zeros(shape)
        self.places = np.zeros(shape, np.int64)
        self.step_output = (self.rewards.ravel(), self.places.ravel(), self.prizes.ravel())

    def new_observations(self) -> Any:
        return np.empty((self.count, self.layout.size), np.float32)

    def reset(self, seed: Any, options: Any) -> Any:
        """Start every episode, and give the observations. Without a seed, each goes on to its next
        tournament. The `options` hold until the next reset."""
        return self.reset_each(seed, [options])

    def reset_each(self, seed: Any, options: Sequence[Any]) -> Any:
        """Reset with options for each episode, or with one set for all."""
        starts, envs = [self._read_start(each) for each in options], np.arange(self.count)
        if _is_list(seed):
            self._seed_each(envs, seed)
        elif seed is not None or not self.seeded:  # they share out one seed's tournaments
            self._set_seed(envs, read_seed(seed), envs, self.count)
        self.seeded = True
        if seed is not None:
            self.episodes["number"] = envs
        for env, start in enumerate(starts):
            self._set_start(env if len(starts) > 1 else envs, start)
        self.driver.forget_play()
        self._new_report()
        self.illegal[:] = self.replaced[:] = self.hand_over[:] = False
        self.block["skipped"] = self.block["skipped_rewards"] = 0
        observations = self.new_observations()
        self.restart(envs, observations)
        return observations

    def reset_some(self, envs: Any, seed: Any, options: Any) -> Any:
        """Start some episodes again, and give every observation. One seed stands for a list that
        counts up from it, as in Gymnasium's `SyncVectorEnv`."""
        self.require_reset()
        start = self._read_start(options) if options else None
        if seed is not None:
            first = 0 if _is_list(seed) else read_seed(seed)
            self._seed_each(envs, seed if _is_list(seed) else range(first, first + self.count))
        if start:
            self._set_start(envs, start)
        observations = np.zeros_like(self.new_observations())
        self.open(envs)
        self.show_again(observations)
        return observations

    def _seed_each(self, envs: Any, seeds: Any) -> None:
        """Give episodes seeds of their own. For None, one goes on to its next tournament."""
        if np.ndim(seeds) != 1 or len(seeds) != self.count:
            raise InputError(
                f"seed = {brief(seeds)}: must be one number, or a list of {self.count}"
            )
        changed = [env for env in envs.tolist() if seeds[env] is not None or not self.seeded]
        for env, seed in zip(changed, [read_seed(seeds[env]) for env in changed], strict=True):
            self._set_seed(env, seed, 0, 1)

    def _set_seed(self, envs: Any, seed: int, deals: Any, deal_step: int) -> None:
        episodes = self.episodes
        episodes["card_key"][envs] = key_for(seed, "cards")
        episodes["bot_key"][envs] = key_for(seed, "bots")
        episodes["deal"][envs], self.block["starts"]["deal_step"][0, envs] = deals, deal_step

    def _read_start(self, options: Any) -> Start:
        start = read_start(self.structure, options, self.options.start, self.learners)
        if start.board and self.options.expected_all_ins:
            raise InputError('a given board leaves nothing for all_ins="expected" to average over')
        return start

    def _set_start(self, envs: Any, start: Start) -> None:
        for name, value in start.fields().items():
            self.block["starts"][name][0, envs] = value
        self.block["stacks"].reshape(self.count, -1)[envs] = start.stacks or 0
        self.block["holes"].reshape(self.count, -1)[envs] = start.holes or 0

    def open(self, envs: Any) -> None:
        """Put the next tournament in each of these slots. The next step plays to its first turn."""
        self.ready, self.streams = False, {}
        open_episodes(self.driver.setups, self.env_states, self.slots, envs)
        if self.driver.has_python:
            self.driver.start_bots(envs.tolist())
        self.ready = True

    def restart(self, envs: Any, observations: Any) -> None:
        """Start these episodes again, and overwrite their rows of `observations`."""
        if len(envs):
            self.open(envs)
            self.play(NO_ACTIONS, observations)

    def over(self) -> Any:
        return self.states == OVER

    def require_reset(self) -> None:
        if not self.ready:
            raise ResetNeeded("call reset() first, and again after an error has cut a step short")

    def play(self, actions: Any, observations: Any) -> None:
        """Take checked actions, and play until every episode has ended or waits for a learner."""
        self._play(actions, observations)
        if self.options.skip_empty:
            self._skip_empty(observations)

    def _play(self, actions: Any, observations: Any) -> None:
        self.ready, out = False, observations.ravel()
        if len(actions):
            self._new_report()
        if len(actions) and self.shares:
            run_together([partial(self._play_share, *share, actions, out) for share in self.shares])
        else:
            self._play_share(self.driver, 0, self.count, actions, out)
        if self.driver.plays_out:
            self.driver.end_bots(np.flatnonzero(self.states != TURN).tolist())
        self.ready = True

    def _play_share(self, driver: EnvDriver, first: int, stop: int, actions: Any, out: Any) -> None:
        """Play the episodes from `first` up to `stop`."""
        loop = take_turns if len(actions) and not (self.alone or driver.has_python) else play
        while True:
            arguments = (self.env_states, self.slots, actions, out, self.step_output, STEPS)
            status = driver.call(unchecked(loop), *arguments, first, stop)
            if driver.has_python:
                try:
                    driver.read_events()
                    driver.answer()
                except BaseException:
                    driver.python.close()  # or a late answer would be taken for the next one
                    raise
            if status == DONE:
                return
            loop, actions = play, NO_ACTIONS

    def _skip_empty(self, observations: Any) -> None:
        """Replace the episodes that ended before any decision, and add up their rewards."""
        accounts = self.block["accounts"].reshape(self.count, -1)
        totals = self.block["skipped_rewards"].reshape(self.count, -1)
        for _ in range(MAX_SKIPPED):
            envs = np.flatnonzero(self.states == ENDED)
            if not len(envs):
                return
            totals[envs] += accounts["worth"][envs] - accounts["reported"][envs]
            self.block["skipped"][0, envs] += 1
            self.open(envs)
            self._play(NO_ACTIONS, observations)
        self.ready = False
        raise InputError(f"skip_empty: no learner had a decision in {MAX_SKIPPED:,} episodes")

    def show_again(self, observations: Any) -> None:
        """Write the observation of every episode that waits for a learner."""
        self.states[self.states == TURN] = RUNNING
        self.play(NO_ACTIONS, observations)

    def entries(self, env: int) -> Any:
        return self.driver.slots["entries"][env]

    def is_seated(self, env: int, player: int) -> bool:
        return bool(self.states[env] == TURN and self.entries(env)["place"][player] == 0)

    def _look(self, env: int, player: int) -> Any:
        self.require_reset()
        if not self.is_seated(env, player):
            raise InputError(f"player {player} has finished, and has no seat at a table")
        seen = self.driver.batch["seen"]
        show_player(seen, self.slots[env], player)
        return seen

    def observe_player(self, env: int, player: int) -> Any:
        """Return the observation of any player, whoever's turn it is."""
        observation: Any = np.zeros(self.layout.size, np.float32)
        if self.is_seated(env, player):
            observe(self.layout._plan, self._look(env, player), UNKNOWN, observation)
        return observation

    def view(self, env: int, player: int) -> View:
        seen = self._look(env, player)
        seed = int(self.entries(env)["stream"][player])
        payouts = self.driver.python._payouts(self.driver.slots[env])
        context = Context(self.streams.setdefault(seed, Stream(seed)), payouts)
        return View(seen.tobytes()[: view_size(seen)], context)

    def redeal(self, env: int, player: int, seed: Any, observations: Any) -> None:
        rng = new(Rng)
        rng.state = np.uint64(key_for(read_seed(seed), "redeal")[0])
        self.require_reset()
        if self.states[env] == TURN:
            redeal(self.slots[env], player, rng)
            self.driver.renew_streams(env)
            self.show_again(observations)

    def clone(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), driver=self.driver.clone(), block=copy_block(self.block))
        twin.streams = copy.deepcopy(self.streams) if self.streams else {}
        twin._bind()
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.clone()

    def __getstate__(self) -> dict[str, Any]:
        return {key: vars(self)[key] for key in PICKLED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, block=copy_block(state["block"]))
        self._bind()


def _is_list(seed: Any) -> bool:
    return isinstance(seed, Sequence | np.ndarray) and not isinstance(seed, str | bytes)
