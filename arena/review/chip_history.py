"""The course of one tournament, from its hands: everybody's chips and equity, round by round."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from arena.calculators.icm import icm
from arena.config.structure import Structure
from arena.history.phh.read import player_ids

MAX_FOR_ICM = 100  # players left; the work grows with the square of it


@dataclass(frozen=True)
class ChipHistory:
    """The arrays are by round, and then by player. The last row is for after the last hand."""

    hands: list[int]  # each row is as this hand began
    chips: Any  # stacks; or in a cash game, chips won so far
    equity: Any  # ICM's, of the final prize pool without bounties; NaN where it is not worked out


def _prizes(structure: Structure, pool: int) -> list[float]:
    """A spin's multiplier is not stored, but the pool that was paid out shows it."""
    shares = min(structure.pools, key=lambda each: abs(each.cents - pool)).shares
    return [pool * share / sum(shares) / 100 for share in shares]


def _equity(structure: Structure, stacks: Any, entries: Any) -> Any:
    if structure.settings.is_cash:
        return np.full(stacks.shape, np.nan)
    won = entries["prize"] - entries["bounties"]
    equity, prizes = np.tile(won / 100, (len(stacks), 1)), _prizes(structure, int(won.sum()))
    for row, chips in zip(equity[:-1], stacks, strict=False):
        left = np.flatnonzero(chips)
        row[left] = icm(chips[left].tolist(), prizes) if len(left) <= MAX_FOR_ICM else np.nan
    return equity


def chip_history_of(
    documents: Sequence[dict[str, Any]], structure: Structure, entries: Any
) -> ChipHistory:
    """`documents` are whole rounds of hands, in order, up to the last."""
    cash, chips = structure.settings.is_cash, np.zeros(structure.entrants, np.int64)
    for hand in () if cash else reversed(documents):  # one may have to wait for a table at first
        chips[player_ids(hand)] = hand["starting_stacks"]
    numbers, rows = [], []
    for number, group in groupby(documents, key=lambda hand: int(hand["hand"])):
        after = chips.copy()
        for hand in group:
            players, start = player_ids(hand), np.array(hand["starting_stacks"])
            if not cash:
                chips[players] = start  # with any that were bought
            after[players] = chips[players] + hand["finishing_stacks"] - start
        numbers.append(number)
        rows.append(chips)
        chips = after
    table = np.array([*rows, chips])
    return ChipHistory([*numbers, numbers[-1] + 1], table, _equity(structure, table, entries))
