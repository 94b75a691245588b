"""Intervals that stay valid however often you look, and stop when you like."""

import math
from typing import Any

import numpy as np

from arena.statistics.arrays import Floats
from arena.statistics.intervals import student_quantile

ALPHA = 0.05
TIGHTEST_AT = 5000  # samples. Any number is valid; the interval is only a little wider elsewhere.
MIN_SAMPLES = 32
PRIOR_WEIGHT = 300  # in samples: how firmly a fit holds on to its starting coefficients

Spread = float | Floats  # one standard deviation, or several


def anytime_error(
    count: int, deviation: Spread, alpha: float = ALPHA, reach: float = 0.0
) -> Floats:
    """Return half the width of an interval that holds however often it is looked at.

    It is the confidence sequence of Waudby-Smith and others (https://arxiv.org/abs/2103.06476).
    `reach` is how far one sample can be from the mean. When bots seldom part ways, the samples so
    far may all agree, so the interval is never less than what such unseen ones could add.
    """
    logs = -2 * math.log(alpha)
    tuning = (logs + math.log(logs + 1)) / TIGHTEST_AT
    grown = count * tuning + 1
    factor = math.sqrt(2 * grown / (count**2 * tuning) * math.log(math.sqrt(grown) / alpha))
    return np.maximum(deviation * factor, _unseen(count, alpha, reach))


def _unseen(count: int, alpha: float, reach: float) -> float:
    return reach * math.log(2 / alpha) / count


def plain_error(count: int, deviation: Spread, alpha: float = ALPHA, reach: float = 0.0) -> Floats:
    """Return half the width of Student's interval, for one look at a count fixed in advance."""
    factor = student_quantile(count - 1, 1 - alpha / 2) / math.sqrt(count)
    return np.maximum(deviation * factor, _unseen(count, alpha, reach))


def error_with_last_look(
    count: int, last: int, deviation: Spread, alpha: float, reach: float
) -> Floats:
    """Return half the width of an interval, when play is known to end at `last` samples.

    Half the chance of error is kept for a plain interval there, which is far narrower, and the
    other half pays for stopping early.
    """
    return (plain_error if count == last else anytime_error)(count, deviation, alpha / 2, reach)


class Moments:
    """The running means of some columns, and their covariances."""

    def __init__(self, columns: int) -> None:
        self.count = 0
        self.sums, self.products = np.zeros(columns), np.zeros((columns, columns))

    def add(self, samples: Floats) -> None:
        self.count += len(samples)
        self.sums += samples.sum(axis=0)
        self.products += np.einsum("ni,nj->ij", samples, samples)  # BLAS's sums vary with threads

    def only(self, columns: list[int]) -> "Moments":
        kept = Moments(len(columns))
        kept.count, kept.sums = self.count, self.sums[columns]
        kept.products = self.products[np.ix_(columns, columns)]
        return kept

    def to_dict(self) -> dict[str, Any]:
        """Return the sums as a checkpoint stores them."""
        return {"count": self.count, "sums": self.sums.tolist(), "products": self.products.tolist()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Moments":
        """Rebuild the sums that `to_dict` returned."""
        moments = cls(len(stored["sums"]))
        moments.count = stored["count"]
        moments.sums[:], moments.products[:] = stored["sums"], stored["products"]
        return moments

    @property
    def means(self) -> Floats:
        return self.sums / max(self.count, 1)

    @property
    def covariance(self) -> Floats:
        return (self.products - np.outer(self.sums, self.means)) / max(self.count - 1, 1)

    @property
    def deviations(self) -> Floats:
        return np.sqrt(np.maximum(self.covariance.diagonal(), 0))

    def gaps_to(self, column: int) -> tuple[Floats, Floats]:
        """Return the mean and the standard deviation of each column less this one."""
        spread = self.covariance
        variance = spread.diagonal() + spread[column, column] - 2 * spread[column]
        return self.means - self.means[column], np.sqrt(np.maximum(variance, 0))


class LuckFit:
    """Takes luck out of samples, with coefficients fitted on earlier samples only.

    Each term of luck has a mean of zero, so no coefficients can change the samples' expected mean.
    """

    def __init__(self, prior: Floats | list[float]) -> None:
        self.prior = self.coefficients = np.asarray(prior, float)
        self.moments = Moments(len(self.prior) + 1)

    def to_dict(self) -> dict[str, Any]:
        """Return the fit as a checkpoint stores it."""
        return {
            "prior": self.prior.tolist(),
            "coefficients": self.coefficients.tolist(),
            "samples": self.moments.to_dict(),
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "LuckFit":
        """Rebuild the fit that `to_dict` returned."""
        fit = cls(stored["prior"])
        fit.coefficients = np.array(stored["coefficients"], float)
        fit.moments = Moments.from_dict(stored["samples"])
        return fit

    def remove(self, samples: Floats, luck: Floats) -> Floats:
        """Return the samples less their luck, at the coefficients so far."""
        credited: Floats = (luck * self.coefficients).sum(axis=-1)
        return samples - credited

    def learn(self, samples: Floats, luck: Floats) -> None:
        """Fit the coefficients again with these samples, by ridge regression toward the prior."""
        left = samples - (luck * self.prior).sum(axis=-1)
        self.moments.add(np.column_stack([luck, left]))
        spread = self.moments.covariance
        sizes = np.sqrt(spread.diagonal()[:-1].clip(0))
        used = sizes > 1e-9
        scaled = spread[:-1, :-1][np.ix_(used, used)] / np.outer(sizes[used], sizes[used])
        scaled += np.eye(used.sum()) * PRIOR_WEIGHT / self.moments.count
        self.coefficients = self.prior.copy()
        self.coefficients[used] += (
            np.linalg.solve(scaled, spread[-1, :-1][used] / sizes[used]) / sizes[used]
        )


def verdict(low: float, high: float, margin: float) -> str:
    """Return `a`, `b`, `equal` or `undecided`, from the interval of a's score less b's."""
    if low > 0 or high < 0:
        return "a" if low > 0 else "b"
    return "equal" if -margin <= low and high <= margin else "undecided"
