"""Quantiles of Student's t. SciPy has them, but importing it would be a fifth of a warm start."""

import math
from functools import lru_cache
from statistics import NormalDist

NEARLY_NORMAL = 1000  # degrees of freedom


def _chance_within(angle: float, freedom: int) -> float:
    """Of |t| < sqrt(freedom) tan(angle), which is a finite sum in the angle's cosine."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, total = cosine**odd, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total


@lru_cache(maxsize=256)
def student(freedom: int, quantile: float) -> float:
    """For a quantile above a half."""
    if freedom > NEARLY_NORMAL:  # Fisher's expansion about the normal
        z = NormalDist().inv_cdf(quantile)
        terms = (
            (z**3 + z) / 4,
            (5 * z**5 + 16 * z**3 + 3 * z) / 96,
            (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        )
        return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
    low, high = 0.0, math.pi / 2
    while low < (middle := (low + high) / 2) < high:
        if _chance_within(middle, freedom) < 2 * quantile - 1:
            low = middle
        else:
            high = middle
    return math.sqrt(freedom) * math.tan(middle)
