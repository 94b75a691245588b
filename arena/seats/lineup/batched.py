"""`BatchedAgent`: a bot that decides for many tables in one call."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bot.action import Action
from arena.bot.agent import Agent, Strategy, TournamentStart
from arena.bot.records import dtype_of, offset_of
from arena.bot.view import View, checked_view
from arena.bot.view_record import Rules, ViewRecord
from arena.encoding.layout import Encoded, Layout, check_fit, encode, masked_out, smallest_layout
from arena.errors import InputError, brief
from arena.seats.lineup.entry_state import EntryState, ask_with_states, extra_arguments

GAME, SEATS, RULES = (offset_of(ViewRecord, name) for name in ("game", "seats", "rules"))
HISTORY = offset_of(ViewRecord, "history")  # what comes before it tells any two decisions apart


class BatchedAgent(Agent):
    """A bot that is given arrays of observations and masks, as the environments make them.

    Write `act_batch`. One instance plays all the bot's seats in many tournaments at once. To
    remember anything about an entry, give `act_batch` any of these further arguments:

    memory: float32, with `memory_size` numbers for each row, which start at 0. What you write to
        it in place comes back with that entry's next decision.
    entries: a number for each row, which stays the same through that entry's tournament.
    new: true in a row that is its entry's first decision, for numbers are used again.
    """

    #: The layout that the policy expects. None: the default one for the game being played.
    layout: Layout | None = None
    #: How many numbers each entry keeps, if `act_batch` takes a `memory`.
    memory_size: int = 0

    def act_batch(self, observations: NDArray[np.float32], masks: NDArray[np.int8]) -> Any:
        """Decide for each row of `observations` (float32) and `masks` (int8).

        Return an action's number for each row. Or return a weight for every action of each row,
        such as its probability: one that the mask allows is then drawn from the seat's own random
        stream, and so the run can be repeated.
        """
        raise NotImplementedError(
            f"{type(self).__name__} must define act_batch(self, observations, masks)"
        )

    def act(self, view: View) -> Action:
        return self._act_as(self._own_state(view), view)

    def strategy(self, view: View) -> Strategy:
        """Return the allowed actions' weights from `act_batch`, scaled to add up to 1."""
        state = self._own_state(checked_view(view))
        if state and "entries" not in self._extra_arguments:
            state = replace(state)  # so that the question leaves no trace in the memory
        layout, encoded, answer = self._ask(view._data, np.zeros(1, np.int64), [state])
        if _is_weights(answer, encoded.codes):
            return strategy_of_weights(encoded.codes[0], _allowed(answer, encoded.codes)[0])
        return {Action(int(_chosen_codes(layout, encoded.codes, answer)[0])): 1.0}

    def on_tournament_start(self, start: TournamentStart) -> None:
        """Forget the earlier calls of `act`. The arena's own seats keep their states apart."""
        self._own_states.clear()

    @cached_property
    def _extra_arguments(self) -> list[str]:
        return extra_arguments(self)

    @cached_property
    def _own_states(self) -> dict[int, EntryState]:
        return {}

    def _own_state(self, view: View) -> EntryState | None:
        """Return the state of the player in a view, for a caller of `act` or `strategy`."""
        if not self._extra_arguments:
            return None
        player = view.players[view.seat]
        return self._own_states.setdefault(player, EntryState(player))

    def _act_as(self, state: EntryState | None, view: View) -> Action:
        return Action(self._codes_for(view._data, [0], [state])[0])

    def _codes_for(self, outbox: bytes, starts: list[int], states: Sequence[Any] = ()) -> list[int]:
        """Return the action code for the view at each offset. See `PythonSeats.decide`.

        A bot that takes extra arguments needs each row's `EntryState`.
        """
        offsets, codes = np.array(starts, np.int64), np.empty(len(starts), np.int64)
        games = np.frombuffer(outbox, np.int32)[(offsets + GAME) // 4]
        for game in np.flatnonzero(np.bincount(games)):  # in a mix, each has its own needs
            rows = games == game
            codes[rows] = self._decide(outbox, offsets[rows], list(compress(states, rows)))
        answers: list[int] = codes.tolist()
        return answers

    def _layout_for(self, needed: Layout) -> Layout:
        return needed if self.layout is None else self.layout

    def _ask(
        self, outbox: bytes, starts: NDArray[np.int64], states: Sequence[Any]
    ) -> tuple[Layout, Encoded, Any]:
        """Encode views of one game, and return them with their layout and the bot's answer."""
        needed = needed_layout(outbox, starts[0])
        layout = self._layout_for(needed)
        if not isinstance(layout, Layout):
            raise InputError(f"layout = {brief(layout)}: must be an arena.envs.Layout, or None")
        check_fit(layout, needed)
        encoded = encode(layout, outbox, starts)
        masks = (encoded.codes != 0).view(np.int8)
        if not self._extra_arguments:
            return layout, encoded, np.asarray(self.act_batch(encoded.observations, masks))
        views = [outbox[start : start + HISTORY] for start in starts.tolist()]
        return layout, encoded, ask_with_states(self, encoded.observations, masks, states, views)

    def _decide(self, outbox: bytes, starts: NDArray[np.int64], states: Sequence[Any]) -> Any:
        layout, (_, codes, uniforms), answer = self._ask(outbox, starts, states)
        if _is_weights(answer, codes):
            answer = _draw(_allowed(answer, codes), uniforms)
        return _chosen_codes(layout, codes, answer)


def needed_layout(data: bytes, start: int = 0) -> Layout:
    """Return the smallest layout that fits the view at an offset in `data`."""
    view = data[start : start + RULES + dtype_of(Rules).itemsize]
    return _needed_layout(view[SEATS : SEATS + 8], view[RULES:])


@lru_cache(maxsize=64)
def _needed_layout(seats: bytes, rules: bytes) -> Layout:
    count = int(np.frombuffer(seats, np.int64)[0])
    return smallest_layout(count, np.frombuffer(rules, dtype_of(Rules)))


def _is_weights(answer: NDArray[Any], codes: NDArray[np.int64]) -> bool:
    return answer.shape == codes.shape and answer.dtype.kind in "biuf"


def _allowed(answer: NDArray[Any], codes: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return checked weights, with 0 for the actions that are masked out."""
    weights = np.where(codes != 0, answer, 0).astype(np.float64)
    totals = weights.sum(axis=1)
    if not ((weights >= 0).all() and np.isfinite(totals).all() and (totals > 0).all()):
        raise InputError(
            "act_batch() returned weights that are negative, infinite or NaN, or that are all "
            "zero for the actions allowed"
        )
    return weights


def _draw(weights: NDArray[np.float64], uniforms: NDArray[np.float64]) -> Any:
    sums = np.cumsum(weights, axis=1)
    return (sums / sums[:, -1:] > uniforms[:, None]).argmax(axis=1)


def strategy_of_weights(codes: NDArray[np.int64], weights: NDArray[np.float64]) -> Strategy:
    """Return the strategy that plays each action's code in proportion to its weight."""
    chances = zip(codes.tolist(), (weights / weights.sum()).tolist(), strict=True)
    return {Action(code): chance for code, chance in chances if chance}


def _chosen_codes(layout: Layout, codes: NDArray[np.int64], actions: NDArray[Any]) -> Any:
    if actions.shape != codes.shape[:1] or actions.dtype.kind not in "iu":
        raise InputError(
            f"act_batch() returned {actions.dtype} of shape {actions.shape}; it must return "
            f"integers of shape {codes.shape[:1]}, or weights of shape {codes.shape}"
        )
    wrong = actions[(actions < 0) | (actions >= layout.actions)]
    if len(wrong):
        raise InputError(
            f"act_batch() returned the action {wrong[0]}; they go from 0 to {layout.actions - 1}"
        )
    chosen = codes[np.arange(len(codes)), actions]
    if not chosen.all():
        row = chosen.argmin()
        raise InputError(masked_out(layout, int(actions[row]), codes[row]))
    return chosen
