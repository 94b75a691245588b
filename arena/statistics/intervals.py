"""Intervals for a ratio such as ROI, where each sample is one tournament."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

from arena.statistics.arrays import Integers

CONFIDENCE = 0.95
NEARLY_NORMAL = 1000  # degrees of freedom


class Estimate(NamedTuple):
    """A figure and its 95% interval."""

    value: float
    low: float | None  # None with fewer than two samples
    high: float | None


def student_quantile(freedom: int, quantile: float) -> float:
    """Return a quantile of Student's t distribution with so many degrees of freedom.

    Importing SciPy would add a tenth to a default run, so large samples use Fisher's expansion.
    """
    if freedom > NEARLY_NORMAL:
        z = NormalDist().inv_cdf(quantile)
        terms = (
            (z**3 + z) / 4,
            (5 * z**5 + 16 * z**3 + 3 * z) / 96,
            (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        )
        return z + sum(term / float(freedom) ** power for power, term in enumerate(terms, 1))

    from scipy.special import stdtrit

    return float(stdtrit(freedom, quantile))


def exact_sum(a: Integers) -> int:
    """Sum whole numbers without overflow, so that batching cannot change the total."""
    if len(a) and int(abs(a).max()) * len(a) >= 2**63:
        a = a.astype(object)
    return int(a.sum())


def exact_dot(a: Integers, b: Integers) -> int:
    """Return the dot product of two arrays of whole numbers, without overflow."""
    if len(a) and int(abs(a).max()) * int(abs(b).max()) * len(a) >= 2**63:
        a, b = a.astype(object), b.astype(object)
    return int(a @ b)


@dataclass
class Ratio:
    """Running sums for sum(top) / sum(bottom), both in whole numbers."""

    count: int = 0
    top: int = 0
    bottom: int = 0
    top_top: int = 0
    top_bottom: int = 0
    bottom_bottom: int = 0

    def add(self, tops: Integers, bottoms: Integers) -> None:
        """Take in the numerators and denominators of some samples."""
        self.count += len(tops)
        self.top += exact_sum(tops)
        self.bottom += exact_sum(bottoms)
        self.top_top += exact_dot(tops, tops)
        self.top_bottom += exact_dot(tops, bottoms)
        self.bottom_bottom += exact_dot(bottoms, bottoms)

    def estimate(
        self, bounds: tuple[float, float] | None = None, all_or_nothing: bool = False
    ) -> Estimate:
        """Return the ratio, with Student's interval by the delta method.

        `bounds` are the least and the most of one sample, for a ratio that cannot be negative. A
        few samples can all miss a rare outcome, and look far steadier than they are. So with
        bounds, the interval always reaches as far as one that went unseen could move the mean.

        Where samples are `all_or_nothing`, too few wins also show too little spread. The interval
        then takes in Wilson's, which uses the spread that the samples would have at each end.
        """
        value, n = self.top / self.bottom, self.count
        if bounds is not None:
            value = max(value, 0.0)  # taking luck off a few prizes can leave less than nothing
        if n < 2:
            return Estimate(value, None, None)
        spread = (
            self.top_top * self.bottom**2
            - 2 * self.top_bottom * self.top * self.bottom
            + self.bottom_bottom * self.top**2
        ) / self.bottom**4
        tail = (1 - CONFIDENCE) / 2
        quantile = student_quantile(n - 1, 1 - tail)
        error = quantile * math.sqrt(spread * n / (n - 1))
        if bounds is None:
            return Estimate(value, value - error, value + error)
        least, most = min(bounds[0], value), max(bounds[1], value)
        unseen = 1 - tail ** (1 / n)
        low = value - max(error, unseen * (value - least))
        high = value + max(error, unseen * (most - value))
        if all_or_nothing:
            pull = quantile**2 / (n + quantile**2)
            shift = pull * ((least + most) / 2 - value)
            reach = math.sqrt(shift**2 + (1 - pull) * error**2)
            low, high = min(low, value + shift - reach), max(high, value + shift + reach)
        return Estimate(value, max(low, least), high)
