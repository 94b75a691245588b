"""One hold'em hand against another before the flop, by the players' rules of thumb."""

from arena.cards.preflop import chart_cell
from arena.jit.decorator import kernel

OVERPAIR, PAIR_OVER_BOTH, PAIR_OVER_ONE, COIN_FLIP = 0.81, 0.84, 0.71, 0.54
DOMINATING, TWO_OVERCARDS, INTERLEAVED, SURROUNDING = 0.71, 0.66, 0.63, 0.58
SUITED_EDGE = 0.03


@kernel
def better_hand_equity(high: int, low: int, other_high: int, other_low: int) -> float:
    """Return the equity of the stronger of two hands: the pair, or else the higher cards."""
    if high == low:
        if other_high == other_low:
            return OVERPAIR
        if other_high <= high:
            return PAIR_OVER_BOTH
        return PAIR_OVER_ONE if other_low <= high else COIN_FLIP
    if high == other_high or low == other_high or low == other_low:
        return DOMINATING
    if low > other_high:
        return TWO_OVERCARDS
    return INTERLEAVED if low > other_low else SURROUNDING


@kernel
def matchup_equity(hole: int, other: int) -> float:
    """Estimate the share of an all-in pot that `hole` wins against `other`."""
    row, column = divmod(chart_cell(hole), 13)
    other_row, other_column = divmod(chart_cell(other), 13)
    high, low = max(row, column), min(row, column)
    other_high, other_low = max(other_row, other_column), min(other_row, other_column)
    edge = SUITED_EDGE * (int(row > column) - int(other_row > other_column))
    order = 256 * (high == low) + 16 * high + low
    other_order = 256 * (other_high == other_low) + 16 * other_high + other_low
    if order == other_order:
        return 0.5 + edge
    if order > other_order:
        return better_hand_equity(high, low, other_high, other_low) + edge
    return 1 - better_hand_equity(other_high, other_low, high, low) + edge
