"""Taking the luck out of a bot's results. docs/luck.md explains the method.

Each term of luck has a mean of zero, so any multiple of it can be taken off a prize without bias,
provided that the multiple was not chosen on the same deal. So the deals are split into folds, and
each fold is adjusted with coefficients fitted on the others.
"""

from collections.abc import Iterable

import numpy as np

from arena.statistics.arrays import BigIntegers, Floats, Integers, Records
from arena.statistics.intervals import Ratio
from arena.statistics.luck_mix import PRIOR

__all__ = ["FOLDS", "PRIOR", "adjusted", "fit", "sums_of", "variance_cut"]

FOLDS = 5
GRAINS = 10_000  # to an entry's cost. Luck is rounded to these, for sums that do not vary in order.
PRIOR_SPREAD = 0.4  # how far a bot's own coefficients are likely to lie from `PRIOR`
SCALE = 2**40  # coefficients are rounded to whole parts of this
EXACT_IN_A_FLOAT = 2**53

# A sample is a row of these, and then the terms of luck.
ONE, PRIZE, PAID, HANDS, FIRST_TERM = range(5)


def sums_of(rows: Records, luck: Floats, deals: Integers, cost: int) -> BigIntegers:
    """Return the sums of products of some samples' columns.

    `rows`, `luck` and `deals` are one bot's entries, in order. Those of a deal are one sample.
    """
    grains = np.rint(luck * (GRAINS / cost)).astype(np.int64)
    entries = np.column_stack([rows["prize"], rows["paid"], rows["hands"], grains])
    samples = np.add.reduceat(entries, np.flatnonzero(np.diff(deals, prepend=-1)))
    samples = np.column_stack([np.ones(len(samples), np.int64), samples])
    if int(abs(samples).max()) ** 2 * len(samples) < EXACT_IN_A_FLOAT:
        floats = samples.astype(float)
        return np.array((floats.T @ floats).astype(np.int64), object)
    return np.asarray(samples.T.astype(object) @ samples.astype(object))


def fit(sums: BigIntegers, cost: int) -> Floats:
    """Return the coefficients of luck that best explain net winnings.

    They are drawn towards `PRIOR` as far as the samples leave them in doubt.
    """
    count, prior = sums[ONE, ONE], np.zeros(len(sums) - FIRST_TERM)
    prior[: len(PRIOR)] = PRIOR  # any further terms are for particular rivals
    if count < 2:
        return prior
    moments = (count * sums - np.outer(sums[ONE], sums[ONE])).astype(float) / count
    grain, terms = cost / GRAINS, slice(FIRST_TERM, None)
    luck = moments[terms, terms] * grain**2
    with_net = (moments[terms, PRIZE] - moments[terms, PAID]) * grain
    raw = moments[PRIZE, PRIZE] - 2 * moments[PRIZE, PAID] + moments[PAID, PAID]
    left = raw - 2 * prior @ with_net + prior @ luck @ prior
    # A bot that holds every seat, say, has no luck to remove.
    start = prior if left < raw else 0 * prior
    noise = max(min(left, raw) / (count - 1), grain**2)
    pull = noise / PRIOR_SPREAD**2 * np.eye(len(prior))
    return start + np.linalg.solve(luck + pull, with_net - luck @ start)


def adjusted(folds: Iterable[BigIntegers], cost: int) -> tuple[Ratio, Ratio]:
    """Return adjusted prizes over money paid, and net cents over hands, from each fold's sums."""
    folds = list(folds)
    total, returns, winnings = np.sum(folds, axis=0), Ratio(), Ratio()
    for sums in folds:
        column = SCALE * np.eye(len(sums), dtype=object)
        prize = column[PRIZE].copy()
        prize[FIRST_TERM:] = [-round(c * cost / GRAINS * SCALE) for c in fit(total - sums, cost)]
        _add(returns, sums, prize, column[PAID])
        _add(winnings, sums, prize - column[PAID], column[HANDS])
    return returns, winnings


def _add(ratio: Ratio, sums: BigIntegers, top: BigIntegers, bottom: BigIntegers) -> None:
    """Add a fold's samples. `top` and `bottom` weigh their columns."""
    ratio.count += sums[ONE, ONE]
    ratio.top += sums[ONE] @ top
    ratio.bottom += sums[ONE] @ bottom
    used = np.flatnonzero(bottom)  # products of such large integers are slow
    with_bottom = bottom[used] @ sums[used]
    ratio.top_top += top @ sums @ top
    ratio.top_bottom += with_bottom @ top
    ratio.bottom_bottom += with_bottom @ bottom


def variance_cut(raw: Ratio, without_luck: Ratio) -> float | None:
    """Return how many times as many tournaments the raw figure needs for the same interval."""
    before, after = raw.estimate(), without_luck.estimate()
    if before.low is None or after.low is None or after.low == after.value:
        return None
    return ((before.value - before.low) / (after.value - after.low)) ** 2
