"""Ways to rank bots, and how sure a ranking is. Matrices have a row and a column for each bot."""

import math

import numpy as np

from arena.statistics.arrays import Floats, Integers
from arena.statistics.intervals import CONFIDENCE

DRAWS, MAX_DRAWN = 20_000, 1_000_000  # imagined leagues; and bots in all of them
ELO_POINTS = 400 / math.log(10)  # to a unit of log-odds
MEAN_RATING = 1500
PRIOR_GAMES = 1.0  # drawn, against an average bot: they keep an unbeaten bot's rating finite
NEWTON_STEPS, CLOSE_ENOUGH = 100, 1e-9


def margin_in_errors(samples: Integers) -> Floats:
    """Return how many standard errors make half an interval."""
    from scipy.special import stdtrit

    return np.asarray(stdtrit(samples - 1, (1 + CONFIDENCE) / 2))


def can_be_told_apart(
    scores: Floats, covariance: Floats, samples: Integers, a: int, b: int
) -> bool:
    """Return whether the gap between two bots' scores is beyond its own interval.

    Bots that share tables share luck, so this is not whether their intervals overlap.
    """
    fewest = min(samples[a], samples[b])
    variance = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
    gap = abs(scores[a] - scores[b])
    return bool(fewest > 1 and gap > margin_in_errors(fewest) * math.sqrt(max(variance, 0)))


def rank_chances(scores: Floats, covariance: Floats, samples: Integers) -> Floats:
    """Return the chance of each rank, by bot and then by rank.

    The true scores are drawn many times from what the results leave likely. Every bot needs two
    samples.
    """
    bots, rng = len(scores), np.random.default_rng(0)
    draws, freedom = min(DRAWS, MAX_DRAWN // bots), samples.min() - 1
    sizes, axes = np.linalg.eigh(covariance)
    noise = rng.standard_normal((draws, bots)) @ (axes * np.sqrt(sizes.clip(0))).T
    noise /= np.sqrt(rng.chisquare(freedom, (draws, 1)) / freedom)
    noise += 1e-12 * rng.random((draws, bots))  # exact ties fall either way
    by_rank = np.argsort(-(scores + noise), axis=1)
    counts = np.bincount((by_rank * bots + np.arange(bots)).ravel(), minlength=bots * bots)
    return counts.reshape(bots, bots) / draws


def ratings(ahead: Floats) -> Floats:
    """Return Bradley-Terry strengths on Elo's scale.

    `ahead[a, b]` counts the times that a finished ahead of b, a tie being a half.
    """
    from scipy.special import expit

    games, strengths = ahead + ahead.T, np.zeros(len(ahead))
    for _ in range(NEWTON_STEPS):
        chance, of_average = expit(strengths[:, None] - strengths), expit(strengths)
        slope = (ahead - games * chance).sum(axis=1) + PRIOR_GAMES * (0.5 - of_average)
        weights = games * chance * chance.T
        own = weights.sum(axis=1) + PRIOR_GAMES * of_average * (1 - of_average)
        step = np.linalg.solve(np.diag(own) - weights, slope)
        strengths += step / max(1, abs(step).max())
        if abs(step).max() < CLOSE_ENOUGH:
            break
    return MEAN_RATING + ELO_POINTS * (strengths - float(strengths.mean()))


def run_off(edges: Floats, worst_first: list[int]) -> list[int]:
    """Rank the bots by instant run-off, best first.

    The bot with the worst mean edge over those left is dropped, and the rest are scored again, so
    that beating the weak counts for nothing at the top. `edges` is NaN for two that never met. Of
    bots that are level, the earlier in `worst_first` goes.
    """
    left, dropped = list(worst_first), []
    met, edges = ~np.isnan(edges), np.nan_to_num(edges)
    totals, rivals = edges.sum(axis=1), met.sum(axis=1)
    while left:
        means = np.round(totals[left] / np.maximum(rivals[left], 1), 12)
        dropped.append(worst := left.pop(int(means.argmin())))
        totals, rivals = totals - edges[:, worst], rivals - met[:, worst]
    return dropped[::-1]
