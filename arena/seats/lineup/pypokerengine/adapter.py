"""An `Agent` that lets a PyPokerEngine player decide."""

import inspect
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from arena.bot.action import Action
from arena.bot.agent import Agent, HandEnd, TournamentStart
from arena.bot.view import View
from arena.errors import brief
from arena.seats.lineup.pypokerengine.messages import Message, Round, uuid_of

FACTORY = "setup_ai"  # the function with which a file names its player for PyPokerGUI
MAX_ROUND = 1000  # players are told a number of hands, and a tournament has none


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seed the global generators that these players use, so that their results can be repeated."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def action_of(answer: Any, view: View, call_amount: int, least_raise: int) -> Action:
    """Read a player's answer. As in PyPokerEngine, a wrong amount is a fold, and no fault.

    A raise that only our rules forbid, such as one past the pot limit, is the most that they allow.
    """
    everything = view.stack + view.bets[view.seat]
    if isinstance(answer, str):  # as some courses' versions have it
        amounts = {"call": call_amount, "raise": least_raise if least_raise > 0 else everything}
        answer = answer, amounts.get(answer)
    match answer:
        case ["fold", _]:
            return Action.fold()
        case ["call", amount]:
            is_all_in = amount >= everything
            if is_all_in and amount > call_amount:
                return Action.all_in()
            return Action.call() if is_all_in or amount == call_amount else Action.fold()
        case ["raise", amount]:
            if amount != everything and not 0 < least_raise <= amount < everything:
                return Action.fold()
            is_legal = view.can_raise and amount < view.max_raise_to
            return Action.raise_to(int(amount)) if is_legal else Action.all_in()
    raise ValueError(f'declare_action() returned {brief(answer)}, not a pair such as ("call", 20)')


class PyPokerEngineAgent(Agent):
    """Sends a player all its messages in order, when its turn comes or the hand ends."""

    make_player: Callable[..., Any]

    def __init__(self, **params: Any) -> None:
        self.player = type(self).make_player(**params)
        self.round: Round | None = None
        self.occupants: dict[int, int] = {}
        self.seed = self.initial_stack = 0

    def on_tournament_start(self, start: TournamentStart) -> None:
        self.initial_stack = start.stack  # its first decision may come some hands later

    def _send(self, messages: Iterable[Message]) -> None:
        # All are made first, so that an exception in the player leaves the round up to date.
        for method, arguments in list(messages):
            with suppress(NotImplementedError):  # from the base class
                getattr(self.player, method, lambda *_: None)(*arguments)

    def _new_round(self, view: View) -> Iterator[Message]:
        if len(view.hole) != 2 or any(view.up_cards):
            raise ValueError(f"a PyPokerEngine player knows only hold'em, not {view.game}")
        is_first = not self.occupants
        kept = {seat: id for seat, id in self.occupants.items() if id not in view.players}
        self.occupants = kept | {seat: id for seat, id in enumerate(view.players) if id >= 0}
        self.round = Round(view, self.occupants)
        if is_first:
            self.player.uuid = uuid_of(view.players[view.seat])
            rule = {
                "initial_stack": self.initial_stack or view.starting_stacks[view.seat],
                "max_round": MAX_ROUND,
                "small_blind_amount": view.small_blind,
                "ante": view.ante,
                "blind_structure": {},
            }
            seats = self.round.seats(view.starting_stacks)
            game = {"player_num": len(seats), "rule": rule, "seats": seats}
            yield "receive_game_start_message", (game,)
        yield from self.round.start()

    def act(self, view: View) -> Action:
        self.seed = int(view.rng.integers(2**62))
        is_new = self.round is None or self.round.number != view.hand_number
        messages = list(self._new_round(view)) if is_new else []
        assert self.round is not None
        with _seeded(self.seed):
            self._send([*messages, *self.round.catch_up(view.history, view.board, view.street)])
            actions, hole, state = self.round.request(view)
            amounts = actions[1]["amount"], actions[2]["amount"]["min"]  # which it may overwrite
            return action_of(self.player.declare_action(actions, hole, state), view, *amounts)

    def on_hand_end(self, hand: HandEnd) -> None:
        # A hand in which the player had no decision is passed over, since we never saw its cards.
        finished, self.round = self.round, None
        if finished is not None and finished.number == hand.hand_number:
            with _seeded(self.seed + 1):
                self._send(finished.finish(hand))


@cache
def _agent_for(make_player: Callable[..., Any], module: str) -> type[Agent]:
    namespace = {
        "make_player": staticmethod(make_player),
        "__signature__": inspect.signature(make_player),
        "__module__": module,
        "__doc__": make_player.__doc__,
    }
    return type(make_player.__name__, (PyPokerEngineAgent,), namespace)


def players_in(module: ModuleType) -> dict[str, type[Agent]]:
    """Return an Agent class for each PyPokerEngine player in a module, and for its `setup_ai`."""
    return {
        name: _agent_for(value, value.__module__)
        for name, value in vars(module).items()
        if (name == FACTORY and inspect.isfunction(value))
        or (
            isinstance(value, type)
            and hasattr(value, "declare_action")
            and not value.__module__.startswith("pypokerengine")
        )
    }


def is_helper(name: str, module: ModuleType) -> bool:
    """Return whether a player is used by another's methods, as a model of its opponents is."""
    return any(
        name in method.__code__.co_names
        for other in players_in(module).keys() - {name, FACTORY}
        for method in vars(vars(module)[other]).values()
        if inspect.isfunction(method)
    )
