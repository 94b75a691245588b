"""`BatchedAgent`: a bot that decides for many tables in one call."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bot.action import Action
from arena.bot.agent import Agent, Strategy
from arena.bot.records import dtype_of, offset_of
from arena.bot.view import View, checked_view
from arena.bot.view_record import Rules, ViewRecord
from arena.encoding.layout import Encoded, Layout, check_fit, encode, masked_out, smallest_layout
from arena.errors import InputError, brief

GAME, SEATS, RULES = (offset_of(ViewRecord, name) for name in ("game", "seats", "rules"))


class BatchedAgent(Agent):
    """A bot that is given arrays of observations and masks, as the environments make them.

    Write `act_batch`. One instance plays all the bot's seats in many tournaments at once, so it
    should remember nothing from one call to the next.
    """

    #: The layout that the policy expects. None: the default one for the game being played.
    layout: Layout | None = None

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
        return Action(self._codes_for(view._data, [0])[0])

    def strategy(self, view: View) -> Strategy:
        """Return the allowed actions' weights from `act_batch`, scaled to add up to 1."""
        layout, encoded, answer = self._ask(checked_view(view)._data, np.zeros(1, np.int64))
        if _is_weights(answer, encoded.codes):
            return strategy_of_weights(encoded.codes[0], _allowed(answer, encoded.codes)[0])
        return {Action(int(_chosen_codes(layout, encoded.codes, answer)[0])): 1.0}

    def _codes_for(self, outbox: bytes, starts: list[int]) -> list[int]:
        """Return the action code for the view at each offset. See `PythonSeats.decide`."""
        offsets, codes = np.array(starts, np.int64), np.empty(len(starts), np.int64)
        games = np.frombuffer(outbox, np.int32)[(offsets + GAME) // 4]
        for game in np.flatnonzero(np.bincount(games)):  # in a mix, each has its own needs
            rows = games == game
            codes[rows] = self._decide(outbox, offsets[rows])
        answers: list[int] = codes.tolist()
        return answers

    def _layout_for(self, needed: Layout) -> Layout:
        return needed if self.layout is None else self.layout

    def _ask(self, outbox: bytes, starts: NDArray[np.int64]) -> tuple[Layout, Encoded, Any]:
        """Encode views of one game, and return them with their layout and the bot's answer."""
        needed = needed_layout(outbox, starts[0])
        layout = self._layout_for(needed)
        if not isinstance(layout, Layout):
            raise InputError(f"layout = {brief(layout)}: must be an arena.envs.Layout, or None")
        check_fit(layout, needed)
        encoded = encode(layout, outbox, starts)
        masks = (encoded.codes != 0).view(np.int8)
        return layout, encoded, np.asarray(self.act_batch(encoded.observations, masks))

    def _decide(self, outbox: bytes, starts: NDArray[np.int64]) -> Any:
        layout, (_, codes, uniforms), answer = self._ask(outbox, starts)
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
