"""`arena.icm`: what stacks are worth in prize money."""

from collections.abc import Iterable
from numbers import Real

import numpy as np

from arena.errors import InputError, brief
from arena.tournament.icm import icm as icm_kernel

MAX_PLAYERS = 10_000
WIDEST_SPREAD = 1e18  # of the largest stack to the smallest above zero


def _amounts(name: str, values: Iterable[float]) -> list[float]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"{name} = {brief(values)}: must be a list of numbers")
    amounts = list(values)
    if not 1 <= len(amounts) <= MAX_PLAYERS:
        raise InputError(f"{name} has {len(amounts):,} numbers; give from 1 to {MAX_PLAYERS:,}")
    for amount in amounts:
        if not isinstance(amount, Real) or not (amount < 1e100 and float(amount) >= 0):
            raise InputError(f"{name} has {brief(amount)}; each must be a number, zero or more")
    return [float(amount) for amount in amounts]


def icm(stacks: Iterable[float], payouts: Iterable[float]) -> list[float]:
    """Each stack's exact Malmuth-Harville equity, in the units of `payouts` (first place first).

    Players with no chips share the last places. Prizes beyond the number of players are taken to
    have been paid already.
    """
    chips, prizes = np.array(_amounts("stacks", stacks)), np.array(_amounts("payouts", payouts))
    if not chips.any():
        raise InputError("stacks are all 0; at least one player must have chips")
    if chips.max() > WIDEST_SPREAD * chips[chips > 0].min():
        raise InputError(f"stacks are too far apart; the limit is a ratio of {WIDEST_SPREAD:g}")
    equities = np.zeros(len(chips))
    icm_kernel(chips / chips.max(), prizes, equities)
    return [float(equity) for equity in equities]
