"""Every player's chips and equity through one tournament, round by round."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from arena.calculators.icm import icm
from arena.config.structure import Structure
from arena.history.record import HandRecord

MAX_FOR_ICM = 100  # players left; the work grows with the square of it


@dataclass(frozen=True)
class ChipHistory:
    """Chips and equity by round, and then by player. The last row is for after the last hand."""

    hands: list[int]  # each row is as this hand began
    chips: NDArray[np.int64]  # stacks; or in a cash game, chips won so far
    equity: NDArray[np.float64]  # by ICM, without bounties; NaN where it is not worked out


NO_CHIP_HISTORY = ChipHistory([], np.zeros((0, 0), np.int64), np.zeros((0, 0)))


def _prizes(structure: Structure, pool: int) -> list[float]:
    """Return the prizes. A spin's multiplier is not stored, but the pool that was paid shows it."""
    shares = min(structure.pools, key=lambda each: abs(each.cents - pool)).shares
    return [pool * share / sum(shares) / 100 for share in shares]


def _equity(
    structure: Structure, stacks: NDArray[np.int64], entries: NDArray[np.void]
) -> NDArray[np.float64]:
    if structure.settings.is_cash:
        return np.full(stacks.shape, np.nan)
    won = entries["prize"] - entries["bounties"]
    equity, prizes = np.tile(won / 100, (len(stacks), 1)), _prizes(structure, int(won.sum()))
    for row, chips in zip(equity[:-1], stacks, strict=False):
        left = np.flatnonzero(chips)
        row[left] = icm(chips[left].tolist(), prizes) if len(left) <= MAX_FOR_ICM else np.nan
    return equity


def chip_history_of(
    hands: Sequence[HandRecord], structure: Structure, entries: NDArray[np.void]
) -> ChipHistory:
    """Build the history from whole rounds of hands, in order, up to the tournament's last."""
    cash, chips = structure.settings.is_cash, np.zeros(structure.entrants, np.int64)
    for hand in () if cash else reversed(hands):  # one may have to wait for a table at first
        chips[hand.players] = hand.starting_stacks
    numbers, rows = [], []
    for number, group in groupby(hands, key=lambda hand: hand.number):
        after = chips.copy()
        for hand in group:
            players, start = hand.players, np.array(hand.starting_stacks)
            if not cash:
                chips[players] = start  # with any that were bought
            after[players] = chips[players] + hand.finishing_stacks - start
        numbers.append(number)
        rows.append(chips)
        chips = after
    table = np.array([*rows, chips])
    return ChipHistory([*numbers, numbers[-1] + 1], table, _equity(structure, table, entries))
