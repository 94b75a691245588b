"""A compiled bot or a policy as a Python `Agent`, for `load_agent` and for an isolated process."""

from collections import Counter
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from arena.bot import action
from arena.bot.action import Action
from arena.bot.agent import Agent, Strategy, sample_seeds
from arena.bot.records import offset_of
from arena.bot.view import Stream, View, checked_view
from arena.bot.view_record import ViewRecord
from arena.encoding.information import information_hash
from arena.encoding.layout import check_fit, encode
from arena.encoding.network import MAX_WIDTH, forward
from arena.errors import InputError
from arena.helpers.helper import view_words
from arena.jit.decorator import unchecked
from arena.seats.lineup.batched import needed_layout, strategy_of_weights
from arena.seats.lineup.chart_agent import chart_agent
from arena.seats.lineup.kinds import is_policy
from arena.seats.lineup.player import Player
from arena.seats.lineup.policies.table import StrategyTable

SAMPLES = 1000
HOLE, DISCARDED, BOARD, RNG = (
    offset_of(ViewRecord, name) // 8 for name in ("hole", "discarded", "board", "seat_rng")
)


@dataclass
class _Seat:
    """What a compiled bot keeps for one player in one tournament, and where it last acted."""

    params: NDArray[np.uint8]
    memory: NDArray[np.float64]
    hand_number: int = 0
    cards_seen: int = 0


def _cards_seen(words: NDArray[np.int64]) -> int:
    return int(words[HOLE] | words[DISCARDED] | words[BOARD])


class CompiledAgent(Agent):
    """Gives a compiled bot the same view, parameters and memory as the loop does.

    Each player whose views it is shown has a memory of its own, so one instance can serve any
    number of seats and tournaments.
    """

    def __init__(self, player: Player) -> None:
        self.player, self.__name__ = player, player.name
        self._act, self._buy = (code and code.entry_point for code in player.bot.code)
        self._params = np.frombuffer(bytearray(player.bot.pack(player.params)), np.uint8)
        self._seats: WeakKeyDictionary[Stream, _Seat] = WeakKeyDictionary()

    def _new_seat(self) -> _Seat:
        params = self._params if self.player.bot.trusted else self._params.copy()
        return _Seat(params, np.zeros(self.player.bot.memory))

    def _seat_for(self, view: View, cards_seen: int) -> _Seat:
        """Return the player's memory, or a blank one if the view cannot follow its last one."""
        seat = self._seats.get(view._context.stream)
        if seat is None or view.hand_number < seat.hand_number:
            return self._new_seat()
        other_cards = view.hand_number == seat.hand_number and seat.cards_seen & ~cards_seen
        return self._new_seat() if other_cards else seat

    def _words(self, view: View) -> NDArray[np.int64]:
        return view_words(checked_view(view))

    def act(self, view: View) -> Action:
        words = self._words(view)
        cards_seen = _cards_seen(words)
        seat = self._seats[view._context.stream] = self._seat_for(view, cards_seen)
        seat.hand_number, seat.cards_seen = view.hand_number, cards_seen
        return Action(self._act(words, seat.params, seat.memory))

    def buy(self, view: View) -> bool | None:
        if not self._buy:
            return None
        seat = self._seats.setdefault(view._context.stream, self._new_seat())
        return bool(self._buy(self._words(view), seat.params, seat.memory) == action.CALL)

    def _sampled_strategy(self, view: View) -> Strategy:
        words = self._words(view)
        seat, codes = self._seat_for(view, _cards_seen(words)), Counter[int]()
        for seed in sample_seeds(view, SAMPLES):
            shown = words.copy()
            shown[RNG] = seed
            codes[self._act(shown, seat.params.copy(), seat.memory.copy())] += 1
            if shown[RNG] == seed:  # it drew no random number, so it always does the same
                break
        return {Action(code): count / codes.total() for code, count in codes.most_common()}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.player,)

    def __deepcopy__(self, memo: object) -> "CompiledAgent":
        """Share the compiled code. The copy's memories start blank."""
        return type(self)(self.player)

    def __repr__(self) -> str:
        return f"<agent {self.player.name}>"


def check_policy_fits(player: Player, view: View) -> None:
    """Refuse a view that a policy has no room for, or whose game it was not trained on."""
    training, start = player.bot.training, f"the bot {player.name!r} was trained"
    check_fit(training.layout, needed_layout(view._data), f"{start} for another game")
    games = training.games if view.game != "custom" else ()  # a view does not name such a game
    if games and view.game not in games and not player.params.get("any_game"):
        raise InputError(f"{start} on {', '.join(games)}, not {view.game}; add ,any_game=true")


class PolicyAgent(CompiledAgent):
    """A `.npz` policy, which gives its exact strategy."""

    def _words(self, view: View) -> NDArray[np.int64]:
        words = super()._words(view)
        check_policy_fits(self.player, view)
        return words

    def strategy(self, view: View) -> Strategy:
        self._words(view)
        layout = self.player.bot.training.layout
        observations, codes, _ = encode(layout, view._data, np.zeros(1, np.int64))
        network = np.frombuffer(self._params, self.player.bot.params_dtype, count=1)[0]
        values: Any = np.zeros((2, MAX_WIDTH), np.float32)
        values[0, : layout.size] = observations[0]
        forward(network, values[0], values[1])
        allowed = codes[0][codes[0] != 0]
        logits = values[0, : layout.actions][codes[0] != 0].astype(float)
        if not np.isfinite(logits).all():
            raise FloatingPointError("the policy's output is NaN or infinite")
        if network["temperature"] == 0:
            return {Action(int(allowed[logits.argmax()])): 1.0}
        weights = np.exp((logits - logits.max()) / network["temperature"])
        return strategy_of_weights(allowed, weights)


class TableAgent(CompiledAgent):
    """A table of strategies, which are exact."""

    def strategy(self, view: View) -> Strategy:
        words: Any = self._words(view)
        strategy: Strategy = self.player.bot.strategy_at(unchecked(information_hash)(words))
        return strategy or self._sampled_strategy(view)


def agent_of(player: Player) -> Agent:
    """Return a new `Agent` that plays as a player of this process does."""
    if player.chart:
        return chart_agent(player, agent_of(player.base))
    if not player.is_compiled:
        return player.new_agent()
    if isinstance(player.bot, StrategyTable):
        return TableAgent(player)
    return PolicyAgent(player) if is_policy(player.bot) else CompiledAgent(player)
