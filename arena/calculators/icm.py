"""`arena.icm`: what stacks are worth in prize money."""

import re
from collections.abc import Iterable, Mapping, Set
from itertools import islice
from numbers import Real

import numpy as np

from arena.config.numerals import (
    exact_number,
    percentage,
    split_numbers,
    two_readings,
    unclear_mark,
)
from arena.config.values import MAX_ENTRANTS
from arena.errors import InputError, brief
from arena.tournament.icm import icm as icm_kernel

WIDEST_SPREAD = 1e18  # of the largest stack to the smallest above zero


def typed_amounts(name: str, text: str) -> list[float]:
    """Read the stacks or the payouts, as they were typed on the command line."""
    try:
        items = split_numbers(text, min_items=2 if name == "stacks" else 1)
    except ValueError as error:
        raise InputError(f"--{name} {brief(text)} {error}") from None
    amounts = []
    for item in items:
        number = percentage(item) if re.search("[%/]", item) else exact_number(item)
        if number is None:
            raise InputError(f"--{name} has {brief(item)}; give numbers, as in 5000,3000,2000")
        amounts.append(float(number))
    # Is 1.500 fifteen hundred? It is no matter if all are so, and payouts tell by their order.
    unclear = [item for item in items if unclear_mark(item) == "."]
    in_order = name == "payouts" and amounts == sorted(amounts, reverse=True)
    if 0 < len(unclear) < len(items) and not in_order:
        raise InputError(f"--{name} has {unclear[0]}, which {two_readings(unclear[0])}")
    return amounts


def _amounts(name: str, values: Iterable[float]) -> list[float]:
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise InputError(f"{name} = {brief(values)}: must be a list of numbers")
    amounts = list(islice(values, MAX_ENTRANTS + 1))
    if not 1 <= len(amounts) <= MAX_ENTRANTS:
        raise InputError(f"{name} must have from 1 to {MAX_ENTRANTS:,} numbers")
    for amount in amounts:
        if not isinstance(amount, Real) or not (amount < 1e100 and -amount <= 0):
            raise InputError(f"{name} has {brief(amount)}; each must be a number, zero or more")
    return [float(amount) for amount in amounts]


def icm(stacks: Iterable[float], payouts: Iterable[float]) -> list[float]:
    """Return each stack's exact Malmuth-Harville equity, in the units of `payouts` (best first).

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
