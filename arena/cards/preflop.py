"""Hold'em's 169 starting hands: where each stands, and its equity against ranges."""

import numpy as np

from arena.bot.card import RANKS
from arena.cards.ranges import COMBOS, preflop_table
from arena.jit.decorator import kernel
from arena.jit.intrinsics import highest_bit, lowest_bit

_header, *_rows = preflop_table()
WIDTHS = np.array([float(title.rstrip("%")) / 100 for title in _header[1:]])
PERCENTILES = np.zeros(13 * 13)  # the share of hands that are as good or better
EQUITIES = np.zeros((13 * 13, len(WIDTHS)))


def _fill_tables() -> None:
    better = 0
    for name, *equities in _rows:
        high, low = RANKS.index(name[0]), RANKS.index(name[1])
        cell = 13 * high + low if name.endswith("s") else 13 * low + high
        better += {"s": 4, "o": 12}.get(name[-1], 6)
        PERCENTILES[cell] = better / COMBOS
        EQUITIES[cell] = [float(equity) for equity in equities]


_fill_tables()


@kernel
def chart_cell(hole: int) -> int:
    """Two cards' place in a 13 by 13 chart: the high rank is the row if they are suited."""
    first, second = lowest_bit(hole) & 63, highest_bit(hole) & 63
    low, high = min(first & 15, second & 15, 12), min(max(first & 15, second & 15), 12)
    return 13 * high + low if first >> 4 == second >> 4 else 13 * low + high


@kernel
def holdem_percentile(hole: int) -> float:
    """Return the share of hold'em hands that are as good as this one or better."""
    percentile: float = PERCENTILES[chart_cell(hole)]
    return percentile


@kernel
def holdem_equity(hole: int, width: float) -> float:
    """All-in equity against the best `width` of hands."""
    above = 1
    for column in range(1, len(WIDTHS) - 1):
        above += WIDTHS[column] < width
    part = min(max((width - WIDTHS[above - 1]) / (WIDTHS[above] - WIDTHS[above - 1]), 0.0), 1.0)
    cell = chart_cell(hole)
    equity: float = (1 - part) * EQUITIES[cell, above - 1] + part * EQUITIES[cell, above]
    return equity
