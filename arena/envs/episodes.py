"""What all the environments are made of: some episodes, stepped together. It guards the kernel."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from gymnasium.error import ResetNeeded

from arena.bot import action
from arena.bot.records import new, new_block
from arena.bot.view import Context, Stream, View
from arena.bot.view_record import Rng
from arena.cards.streams import key_for
from arena.config.arguments import whole_number
from arena.config.seeds import read_seed
from arena.config.values import cents
from arena.encoding.layout import masked_out
from arena.encoding.numbers import UNKNOWN
from arena.encoding.observation import observe
from arena.engine.state import NOBODY
from arena.engine.view import view_size
from arena.envs.kernel.redeal import redeal
from arena.envs.kernel.reset import open_episodes
from arena.envs.kernel.state import (
    OVER,
    REWARDS,
    RUNNING,
    TURN,
    EnvState,
    Episode,
    LearnerAccount,
    StartRecord,
)
from arena.envs.kernel.step import first_outside, play, show_player
from arena.envs.kernel.step_self_play import take_turns
from arena.envs.opponents import NO_OPPONENTS, EnvDriver, Opponents, copy_block
from arena.envs.options import Options
from arena.envs.starts import Start, read_start
from arena.errors import InputError, brief
from arena.jit.decorator import unchecked
from arena.seats.driver import STEPS
from arena.tournament.batch import DONE, IN_CENTS, IN_CHIPS

MAX_TABLES = 2**17  # over all episodes: about 3 GB
VIEWS = (np.ndarray, tuple)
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
        self.start = read_start(structure, {}, options.start, self.learners)
        self.driver = EnvDriver(structure, opponents.players, self.count, options.limits)
        self.block = self._new_state(opponents)
        self.seeded = self.ready = False
        self.streams: dict[int, Stream] = {}  # of the views handed out, by their seeds
        self._bind()

    def _new_state(self, opponents: Opponents) -> Any:
        options, settings = self.options, self.structure.settings
        by_account, by_action = self.count * self.accounts_each, self.count * self.layout.actions
        block = new_block(
            EnvState,
            1,
            starts=(StartRecord, self.count),
            stacks=(int, self.count * self.structure.entrants),
            opponents=(int, len(opponents.fixed)),
            pool=(int, len(opponents.pool)),
            pool_odds=(float, len(opponents.weights)),
            episodes=(Episode, self.count),
            accounts=(LearnerAccount, by_account),
            codes=(int, by_action),
            masks=(np.int8, by_action),
        )
        block["opponents"][0], block["pool"][0] = opponents.fixed, opponents.pool
        if opponents.weights:
            running_total = np.cumsum(opponents.weights)
            block["pool_odds"][0] = running_total / running_total[-1]
        env_state = block["head"].view(np.recarray)[0]
        env_state.learners, env_state.plan = self.learners, self.layout._plan
        env_state.accounts_each = self.accounts_each
        env_state.reward = REWARDS.index(options.reward)
        env_state.house_decides, env_state.buys = options.buy is None, bool(options.buy)
        env_state.buy_in = self.structure.cost if settings.is_cash else cents(settings.buy_in)
        env_state.strict, env_state.one_hand = options.strict, options.one_hand
        env_state.plays_out, env_state.slot_size = self.driver.plays_out, self.driver.slots.itemsize
        return block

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
        self._new_report()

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
        start = read_start(self.structure, options, self.start, self.learners)
        if seed is not None or not self.seeded:
            self._seed(seed)
        self._set_start(start)
        self.driver.forget_play()
        observations = self.new_observations()
        self.restart(np.arange(self.count), observations)
        return observations

    def _seed(self, seed: Any) -> None:
        """Seed the episodes. They share out one seed's tournaments, unless each has its own."""
        several = isinstance(seed, Sequence | np.ndarray) and not isinstance(seed, str | bytes)
        if several and (np.ndim(seed) != 1 or len(seed) != self.count):
            raise InputError(f"seed = {brief(seed)}: must be one number, or a list of {self.count}")
        seeds = [read_seed(each) for each in (seed if several else [seed])]
        episodes, numbers = self.episodes, np.arange(self.count)
        episodes["card_key"] = [key_for(each, "cards") for each in seeds]
        episodes["bot_key"] = [key_for(each, "bots") for each in seeds]
        episodes["number"], episodes["deal"] = numbers, 0 if several else numbers
        self.block["starts"]["deal_step"], self.seeded = 1 if several else self.count, True

    def _set_start(self, start: Start) -> None:
        for name, value in start.fields().items():
            self.block["starts"][name] = value
        self.block["stacks"].reshape(self.count, -1)[:] = start.stacks or 0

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

    def read_actions(self, given: Any) -> Any:
        """Check and return an action's number for each episode."""
        self.require_reset()
        try:
            actions = np.asarray(given)
        except (ValueError, TypeError, RuntimeError):  # such as a ragged list
            actions = np.array(None)
        if actions.shape != (self.count,) or actions.dtype.kind not in "iu":
            raise InputError(
                f"actions must be integers of shape ({self.count},), "
                f"not {actions.dtype} of shape {actions.shape}"
            )
        checked = actions.astype(np.int64)  # a copy, so that it stays as it was checked
        if (env := first_outside(checked, self.layout.actions)) != NOBODY:
            raise InputError(
                f"actions[{env}] = {actions[env]}: must be from 0 to {self.layout.actions - 1}"
            )
        if self.options.strict:
            allowed = self.masks[np.arange(self.count), actions] | self.over()
            if not allowed.all():
                env = int(allowed.argmin())
                reason = masked_out(self.layout, int(actions[env]), self.masks[env])
                raise InputError(f"in environment {env}, {reason}")
        return checked

    def read_action(self, given: Any) -> int:
        """Check and return the number of an action for the only episode."""
        if type(given) is not int or not 0 <= given < self.layout.actions:
            one = given.item() if getattr(given, "shape", None) == () else given
            given = whole_number("action", one, 0, self.layout.actions - 1)
        if self.options.strict and not self.masks[0, given]:
            raise InputError(masked_out(self.layout, given, self.masks[0]))
        return int(given)

    def play(self, actions: Any, observations: Any) -> None:
        """Take checked actions, and play until every episode has ended or waits for a learner."""
        driver, out = self.driver, observations.ravel()
        self.ready, loop = False, play
        if len(actions):
            self._new_report()
            loop = play if self.alone or driver.has_python else take_turns
        while True:
            arguments = (self.env_states, self.slots, actions, out, self.step_output, STEPS)
            status = driver.call(unchecked(loop), *arguments, 0, self.count)
            if driver.has_python:
                try:
                    driver.read_events()
                    driver.answer()
                except BaseException:
                    driver.python.close()  # or a late answer would be taken for the next one
                    raise
            if status == DONE:
                break
            loop, actions = play, NO_ACTIONS
        if driver.plays_out:
            driver.end_bots(np.flatnonzero(self.states != TURN).tolist())
        self.ready = True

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
        """Leave out the views of the kernel's memory, which `_bind` makes again."""
        return {key: value for key, value in vars(self).items() if type(value) not in VIEWS} | {
            "block": self.block
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, block=copy_block(state["block"]))
        self._bind()


def exact_code(given: action.Action) -> int:
    code = given._code
    if type(code) is not int or not action.PLAIN <= code <= action.DISCARD | action.PAYLOAD:
        raise InputError("make an Action with fold, call, raise_to, all_in or discard")
    return code
