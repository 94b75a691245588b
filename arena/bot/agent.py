"""The base class of Python bots, and the arguments of its hooks."""

import copy
import math
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real

from arena.bot.action import Action
from arena.bot.card import Card
from arena.bot.records import offset_of
from arena.bot.view import Context, Move, Stream, View, checked_view
from arena.bot.view_record import ViewRecord
from arena.errors import InputError, brief

Strategy = dict[Action, float]

STRATEGY_SAMPLES = 200
ROUNDING = 0.015  # how far from 1 a strategy may add up, so that three times 0.33 will do
_SEAT_RNG = offset_of(ViewRecord, "seat_rng")


@dataclass(frozen=True, slots=True)
class TournamentStart:
    """What `Agent.on_tournament_start` receives."""

    player: int  # your id, as in `View.players`
    entrants: int
    stack: int
    payouts: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class HandEnd:
    """A finished hand, as the whole table saw it. Tuples are by seat."""

    hand_number: int
    seat: int  # your own
    button: int
    players: tuple[int, ...]
    board: tuple[Card, ...]
    history: tuple[Move, ...]
    shown: tuple[tuple[Card, ...], ...]  # up cards and tabled hands; never a mucked hand
    won: tuple[int, ...]  # taken from the pot
    starting_stacks: tuple[int, ...]
    stacks: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class TournamentEnd:
    """What `Agent.on_tournament_end` receives: your place, and your prize in money."""

    place: int
    prize: float


class Agent:
    """A bot. Each seat gets a new instance for every tournament.

    Write `act`, or else `strategy`. The hooks are optional. Keyword arguments of `__init__` can be
    set in a spec, as in `my_bot.py,bluff=0.2`.
    """

    def act(self, view: View) -> Action:
        """Return your action in the spot that the view shows.

        By default it is drawn from `strategy`, with `view.rng`.
        """
        if type(self).strategy is Agent.strategy:
            raise NotImplementedError(
                f"{type(self).__name__} must define act(self, view) or strategy(self, view)"
            )
        strategy, left = checked_strategy(self.strategy(view)), view.rng.random()
        for action, chance in strategy.items():
            left -= chance
            if left < 0:
                return action
        return action

    def strategy(self, view: View) -> Strategy:
        """Return the probability of each action in the spot that the view shows.

        For a bot that defines only `act`, this is an estimate: the share of each action over many
        random streams. Those decisions are made by copies, so the bot remembers none of them.
        """
        return self._sampled_strategy(checked_view(view))

    def _sampled_strategy(self, view: View) -> Strategy:
        actions = Counter(
            copy.deepcopy(self).act(_with_stream(view, seed))
            for seed in sample_seeds(view, STRATEGY_SAMPLES)
        )
        return {action: count / STRATEGY_SAMPLES for action, count in actions.most_common()}

    def buy(self, view: View) -> bool | None:
        """Whether to take the rebuy, re-entry or add-on in `view.offer`.

        None leaves it to the house: yes, if the chips on offer are ten big blinds or more.
        """
        return None

    def on_tournament_start(self, start: TournamentStart) -> None:
        """Called before the first hand."""

    def on_hand_end(self, hand: HandEnd) -> None:
        """Called after each hand that you were dealt into."""

    def on_tournament_end(self, end: TournamentEnd) -> None:
        """Called when the tournament is over."""


def has_strategy(agent: Agent) -> bool:
    """Return whether a bot's `strategy` is exact, and not an estimate from samples of `act`."""
    owner = next(kind for kind in type(agent).__mro__ if {"act", "strategy"} & vars(kind).keys())
    return owner is not Agent and callable(vars(owner).get("strategy"))


def checked_strategy(strategy: object) -> Strategy:
    """Return what a bot's `strategy` gave, scaled to add up to 1 and without impossible actions."""
    if not isinstance(strategy, Mapping) or not all(
        type(action) is Action and isinstance(chance, Real) and float(chance) >= 0
        for action, chance in strategy.items()
    ):
        raise InputError(
            f"strategy() returned {brief(strategy)}; it must return a dict from each Action to its "
            "probability"
        )
    total = math.fsum(strategy.values())
    if not abs(total - 1) <= ROUNDING:
        raise InputError(f"strategy() returned probabilities that add up to {total:g}, not to 1")
    return {action: float(chance) / total for action, chance in strategy.items() if chance}


def sample_seeds(view: View, count: int) -> range:
    """Return seeds for sampling a decision. They depend on the view alone, and are below 2**63."""
    first = zlib.crc32(view._data) << 31
    return range(first, first + count)


def _with_stream(view: View, seed: int) -> View:
    """Return the same view with other random numbers, for Python and for compiled code."""
    data = view._data[:_SEAT_RNG] + seed.to_bytes(8, "little") + view._data[_SEAT_RNG + 8 :]
    return View(data, Context(Stream(seed), view.payouts))
