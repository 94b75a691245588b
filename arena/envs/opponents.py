"""The tournaments of an environment, and the bots that play in them beside the learners."""

import copy
import math
import weakref
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from arena.bot.agent import Agent
from arena.bot.records import dtype_of, new_block
from arena.bot.view import Stream, View
from arena.bot.view_record import ViewRecord
from arena.config.arguments import whole_number
from arena.config.structure import Structure
from arena.engine.view import HISTORY_OFFSET
from arena.envs.options import Options
from arena.errors import InputError, brief
from arena.history.events import HandLog, PlayedHand
from arena.seats.driver import EVENTS, ROOMY_VIEW, Driver
from arena.seats.fault_log import FaultLog
from arena.seats.isolation.handshake import probe_bots
from arena.seats.isolation.limits import Limits
from arena.seats.isolation.load import load_entrants
from arena.seats.isolation.process_seats import ProcessSeats
from arena.seats.isolation.sandbox import warn_once, why_missing
from arena.seats.kernel_setup import new_tournaments
from arena.seats.lineup.player import DEFAULT_LINE_UP, BotLike, LineUp, Player, listed
from arena.tournament.batch import Batch, Logged, Waiting
from arena.tournament.state import FINISHED, Result

Bots = BotLike | Iterable[BotLike] | None
Pool = Bots | Mapping[BotLike, float]

MAX_TABLES_WAITING = 4096  # any more wait for the next call
EVERY_TOURNAMENT = 2**62


class LearnerSeat(Agent):
    """Keeps a seat outside the kernel. Defining `buy` brings its offers to the environment too."""

    def buy(self, view: View) -> None:
        return None


class Opponents(NamedTuple):
    """The bots of an environment, and how they share its seats with the learners."""

    players: list[Player]
    fixed: list[int]  # numbers of bots. A learner is 0, and `players` start at 1.
    pool: list[int]
    weights: Sequence[float] = ()  # of the pool's bots, unless they are all as likely
    learners: int | None = None  # they have the first ids. None: one, seated as in `arena run`.


NO_OPPONENTS = Opponents([], [], [])


def load_opponents(options: Options, opponents: Bots, pool: Pool) -> Opponents:
    """Load the opponents of a lone learner. The default is the config's line-up."""
    fixed, (drawn, weights) = _listed(opponents), _read_pool(pool)
    if not fixed and not drawn:
        fixed = list(options.structure.settings.agents or DEFAULT_LINE_UP)
    return _load(options, fixed, drawn, weights, None)


def load_beside_learners(options: Options, opponents: Bots, pool: Pool, learners: Any) -> Opponents:
    """Load the bots that sit beside some learners. By default each of `opponents` has one seat."""
    fixed, entrants = _listed(opponents), options.structure.entrants
    drawn, weights = _read_pool(pool)
    if not fixed and not drawn:
        if learners is not None and learners != entrants:
            raise InputError(f"learners = {brief(learners)}: needs opponents or a pool")
        return NO_OPPONENTS
    if learners is None:
        if drawn:
            raise InputError("pool needs learners: the number of seats that the learners take")
        if len(fixed) >= entrants:
            raise InputError(f"opponents take all {entrants} seats, and leave the learners none")
        learners = entrants - len(fixed)
    learners = whole_number("learners", learners, 1, entrants - 1)
    return _load(options, fixed, drawn, weights, learners)


def _listed(bots: Bots) -> list[BotLike]:
    return [] if bots is None else listed(bots)


def _read_pool(pool: Pool) -> tuple[list[BotLike], list[float]]:
    """Return a pool's bots, and their weights if it has any."""
    if not isinstance(pool, Mapping):
        return _listed(pool), []
    weights = list(pool.values())
    valid = all(isinstance(weight, Real) and 0 <= float(weight) < math.inf for weight in weights)
    if weights and not (valid and 0 < sum(weights) < math.inf):
        raise InputError(f"pool = {brief(pool)}: the weights must be 0 or more, and not all 0")
    return _listed(list(pool)), [float(weight) for weight in weights]


def _load(
    options: Options,
    fixed: list[BotLike],
    drawn: list[BotLike],
    weights: list[float],
    learners: int | None,
) -> Opponents:
    """Load the bots that take fixed seats and those that are drawn, and check that they start."""
    structure = options.structure
    seats = structure.entrants - (learners or 1)
    if drawn and len(fixed) >= seats:
        raise InputError(f"opponents take all {seats} seats, and leave pool none")
    line_up = load_entrants(fixed + drawn, options.isolate, options.sandbox, Path("results"))
    if programs := [player.bot for player in line_up.players if player.is_process]:
        if any(program.sandbox for program in programs):
            warn_once(why_missing())
        line_up = probe_bots(line_up, structure, options.limits, workers=1, strict=True)
    numbers = [index + 1 for index in line_up.order]
    split = len(fixed)
    return Opponents(line_up.players, numbers[:split], numbers[split:], weights, learners)


def copy_block(block: Any) -> Any:
    """Copy a block as plain bytes, which is faster than NumPy's copy of each field."""
    return np.ndarray(block.shape, block.dtype, np.ndarray(block.nbytes, np.uint8, block).copy())


class EnvDriver(Driver):
    """A driver with one slot for each episode, whose loop is `arena.envs.kernel.step`.

    A tournament's number, modulo the number of slots, is its slot.
    """

    def __init__(
        self, structure: Structure, opponents: list[Player], count: int, limits: Limits
    ) -> None:
        self.opponents, self.limits = opponents, limits
        self.has_python = not all(player.is_compiled for player in opponents)
        self.plays_out = any(p.is_process or p.defines("on_tournament_end") for p in opponents)
        self.count = count
        learner = Player("learner", LearnerSeat, {}, 0, None)
        places = LineUp([learner, *opponents], list(range(structure.entrants)))
        seats = None
        if any(player.is_process for player in opponents):
            numbers = range(EVERY_TOURNAMENT)
            seats = ProcessSeats(
                structure, places, True, numbers, limits, FaultLog(), lambda: False
            )
            weakref.finalize(self, seats.close)
        super().__init__(
            structure, places, seed=0, first=0, count=1, stop_on_fault=True, python=seats
        )
        self.slots = new_tournaments(structure, self.setup_block, count)
        self.setup["record_below"] = EVERY_TOURNAMENT if self.python.watching else 0

    def _new_batch(self, count: int, tables: int) -> Any:
        tables = min(self.count * self.structure.tables, MAX_TABLES_WAITING)
        outbox = self.has_python * (tables * ROOMY_VIEW + dtype_of(ViewRecord).itemsize)
        return new_block(
            Batch,
            1,
            events=(Logged, EVENTS if self.python.watching else 0),
            waiting=(Waiting, outbox // HISTORY_OFFSET),
            answers=(int, outbox // HISTORY_OFFSET),
            outbox=(np.uint8, outbox),
            results=(Result, 0),
        )

    def start_bots(self, envs: Iterable[int]) -> None:
        for env in envs:
            self._drop_bots(env)
            if self.python.watching:  # the slot's last episode may have been cut short in a hand
                last = int(self.slots["head"]["number"][env]) - self.count
                self.log.abandon(last, self.structure.tables)
            self.python.start(env * self.structure.entrants, self.slots[env])

    def end_bots(self, envs: Iterable[int]) -> None:
        for env in envs:
            if self.slots["head"]["state"][env] == FINISHED:
                self.python.end(env * self.structure.entrants, self.slots["entries"][env])

    def _drop_bots(self, env: int) -> None:
        entrants = self.structure.entrants
        for key in range(env * entrants, (env + 1) * entrants):
            self.python.seats.pop(key, None)
            if isinstance(self.python, ProcessSeats):
                self.python.release(key)

    def renew_streams(self, env: int) -> None:
        """Give the Python bots of an episode the streams that their entries now have."""
        first = env * self.structure.entrants
        for key, seed in enumerate(self.slots["entries"]["stream"][env].tolist(), first):
            if key in self.python.seats:
                # The generator is changed in place, because a bot may have kept it.
                stream = self.python.seats[key].context.stream
                stream.seed = seed
                if "rng" in vars(stream):
                    stream.rng.bit_generator.state = Stream(seed).rng.bit_generator.state

    def forget_play(self) -> None:
        """Drop any half-played hands, before all episodes start afresh."""
        self.batch["waiting_count"], self.batch["asking"], self.log = 0, False, HandLog()

    def read_events(self) -> None:
        for hand in self.log.read(self.block["events"][0, : self.batch["event_count"]].tolist()):
            assert isinstance(hand, PlayedHand)
            self.python.tell_hand(hand.tournament % self.count * self.structure.entrants, hand)

    def _refuse_to_copy_processes(self) -> None:
        for player in self.opponents:
            if player.is_process:
                raise InputError(
                    f"the opponent {player.name!r} has a process of its own, whose memory cannot "
                    "be copied; to clone or pickle an environment, use Python bots without isolate"
                )

    def with_own_batch(self) -> Self:
        """Return a driver of the same slots, which another thread can use beside this one."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), block=copy_block(self.block))
        twin.batches = twin.block["head"]
        twin.batch = twin.batches[0]
        return twin

    def clone(self) -> Self:
        self._refuse_to_copy_processes()
        twin = self.with_own_batch()
        twin.slots = copy_block(self.slots)
        if self.has_python:  # a batched bot can be shared, unless it keeps notes by entry
            batched: Iterable[Any] = self.python.batched.values()
            plain = [bot for bot in batched if "entries" not in bot._extra_arguments]
            shared = (self.structure, *self.players, *plain)
            memo = {id(item): item for item in shared}
            twin.python, twin.log = copy.deepcopy((self.python, self.log), memo)
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle all but the setup, which holds the addresses of bots and so is made again."""
        self._refuse_to_copy_processes()
        batched = [self.python.batched.get(id(player)) for player in self.players]
        state = (self.slots.tobytes(), self.python.seats, batched, self.log)
        return EnvDriver, (self.structure, self.opponents, self.count, self.limits), state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        slots, self.python.seats, batched, self.log = state
        self.slots.view(np.uint8)[:] = np.frombuffer(slots, np.uint8)
        pairs = zip(self.players, batched, strict=True)
        self.python.batched = {id(player): agent for player, agent in pairs if agent is not None}
