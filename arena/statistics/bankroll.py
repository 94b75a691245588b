"""Downswings and the risk of ruin, from a run of results in buy-ins."""

import math
from collections import Counter

import numpy as np
from scipy.optimize import brentq
from scipy.special import logsumexp

from arena.statistics.arrays import Floats

STRETCH = 1000  # tournaments, for the downswing to be expected
STRETCHES = 2000
PRECISION = 1000  # results are counted to a thousandth of a buy-in


class Swings:
    """One player's results, taken in the order in which they were played."""

    def __init__(self) -> None:
        self.counts: Counter[int] = Counter()
        self.below_peak, self.since_peak = 0, 0
        self.deepest, self.longest = 0, 0

    def add(self, results: Floats) -> None:
        """Take in the next results, in buy-ins."""
        steps = np.rint(results * PRECISION).astype(np.int64)
        values, counts = np.unique(steps, return_counts=True)
        self.counts.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))
        path = np.cumsum(steps) - self.below_peak
        below = np.maximum.accumulate(np.maximum(path, 0)) - path
        peaks = np.concatenate([[-self.since_peak - 1], np.flatnonzero(below == 0), [len(path)]])
        self.deepest = max(self.deepest, int(below.max()))
        self.longest = max(self.longest, int(np.diff(peaks).max()) - 1)
        self.below_peak, self.since_peak = int(below[-1]), int(peaks[-1] - peaks[-2]) - 1

    def distribution(self) -> tuple[Floats, Floats]:
        """Return the results seen, and the share of tournaments that gave each."""
        values, counts = np.array(sorted(self.counts.items())).T
        return values / PRECISION, counts / counts.sum()

    def expected_downswings(self, *quantiles: float) -> list[float]:
        """Return quantiles of the deepest downswing in `STRETCH` tournaments, by resampling."""
        values, shares = self.distribution()
        paths = (
            np.random.default_rng(0).choice(values, (STRETCHES, STRETCH), p=shares).cumsum(axis=1)
        )
        deepest = (np.maximum.accumulate(np.maximum(paths, 0), axis=1) - paths).max(axis=1)
        return [float(depth) for depth in np.quantile(deepest, quantiles)]


def risk_of_ruin(values: Floats, shares: Floats, bankroll: float) -> float:
    """Return the chance of ever losing `bankroll`, by Lundberg's bound.

    That is exp(-r * bankroll), where r makes the mean of exp(-r * result) one. It is exact when
    every loss is one whole buy-in.
    """
    mean = float(values @ shares)
    if values.min() >= 0:
        return 0.0
    if mean <= 1e-9:
        return 1.0

    def growth(rate: float) -> float:
        return float(logsumexp(-rate * values, b=shares))

    high = 1.0
    while growth(high) < 0:
        high *= 2
    low = high
    while growth(low) >= 0 and low > 1e-12:
        low /= 2
    return math.exp(-brentq(growth, low, high) * bankroll) if growth(low) < 0 else 1.0
