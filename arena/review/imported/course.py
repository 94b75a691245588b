"""The chips and equity of an imported session's players, hand by hand."""

from collections.abc import Sequence

import numpy as np

from arena.calculators.icm import icm
from arena.history.record import HandRecord
from arena.review.chip_history import ChipHistory
from arena.review.imported.winnings import equity_of


def course_of(
    hands: Sequence[HandRecord], is_cash: bool, payouts: Sequence[float] | None
) -> ChipHistory:
    """Build the history of a whole session. A player's stack is the last that a hand showed."""
    count = 1 + max(player for hand in hands for player in hand.players)
    chips = np.zeros((len(hands) + 1, count), np.int64)
    equity = np.full(chips.shape, np.nan) if payouts else np.broadcast_to(np.nan, chips.shape)
    for row, hand in enumerate(hands):
        players, before, after = hand.players, hand.starting_stacks, hand.finishing_stacks
        if not is_cash:
            chips[row, players] = before
        chips[row + 1] = chips[row]
        chips[row + 1, players] += np.subtract(after, before)
        if payouts:
            equity[row, players] = icm(before, payouts)
            equity[row + 1] = equity[row]
            worths = [equity_of(index, before, after, payouts) for index in range(len(players))]
            equity[row + 1, players] = worths
    return ChipHistory(list(range(1, len(hands) + 2)), chips, equity)
