"""Nash averaging: a ranking that copies of a bot cannot shift.

A mean over all rivals rewards whoever beats the most common kind of bot. Here the table of edges is
taken as a zero-sum game, in which each of two players picks a bot, and every bot is scored against
that game's equilibrium. The method is from Balduzzi and others, "Re-evaluating Evaluation" (2018).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.statistics.arrays import Floats, Integers

DECIMALS = 6  # those of the published edges


class NashAveraging(NamedTuple):
    """Each field has a value for each bot."""

    weights: Floats  # the mixture of bots that no bot beats
    averages: Floats  # the edge over that mixture: zero for those in it, and at most zero otherwise
    ranks: Integers  # equal averages share a rank and no rank is skipped, so a copy moves nobody


def nash_averaging(edges: Floats) -> NashAveraging:
    """Score each bot against the equilibrium mixture. `edges[a, b]` must be `-edges[b, a]`.

    Of several equilibria, the most evenly spread is used. Bots with the same edges count as one in
    that choice and share its weight, for otherwise a copy would draw weight towards itself.
    """
    _, firsts, kinds, copies = np.unique(
        edges, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    distinct = edges[np.ix_(firsts, firsts)]
    mixture = _equilibrium(distinct / (abs(distinct).max() or 1))
    averages = (distinct @ mixture).round(DECIMALS).clip(max=0) + 0.0  # adding clears a zero's sign
    ranks = np.unique(-averages, return_inverse=True)[1] + 1
    kinds = kinds.ravel()
    return NashAveraging((mixture / copies)[kinds], averages[kinds], ranks[kinds])


def _equilibrium(edges: Floats) -> Floats:
    """Return the equilibrium of greatest entropy."""
    mixture = _widest_equilibrium(edges)
    used = mixture > 0
    if used.sum() - np.linalg.matrix_rank(edges[np.ix_(used, used)]) > 1:  # there are others
        mixture[used] = _most_even(edges[:, used], used)
    return mixture


def _widest_equilibrium(edges: Floats) -> Floats:
    """Return an equilibrium that uses every bot that any equilibrium uses.

    By Tucker's theorem there is one in which each bot either has weight or loses to the mixture.
    A linear program finds it, by making the least of those weights and losses as large as it can.
    """
    from scipy.optimize import linprog

    bots = len(edges)
    ones = np.ones((bots, 1))
    solution = linprog(  # the unknowns are the weights, and then that least amount
        c=[0] * bots + [-1],
        A_ub=np.block([[edges, 0 * ones], [edges - np.eye(bots), ones]]),
        b_ub=np.zeros(2 * bots),
        A_eq=[[1] * bots + [0]],
        b_eq=[1],
    )
    weights = solution.x[:bots]
    weights = np.where(weights > abs(edges @ weights), weights, 0)  # the rest is rounding error
    return np.asarray(weights / weights.sum())


def _most_even(edges: Floats, used: NDArray[np.bool_]) -> Floats:
    """Return the weights of greatest entropy, for the columns of `edges`, that no row beats.

    The dual problem is solved, which has a multiplier for each row. The rows that are `used` must
    come out level, so their multipliers may have either sign.
    """
    from scipy.optimize import minimize
    from scipy.special import logsumexp, softmax

    def dual(multipliers: Floats) -> tuple[float, Floats]:
        logits = -multipliers @ edges
        return logsumexp(logits), -edges @ softmax(logits)

    bounds = [(None if is_used else 0, None) for is_used in used]
    options = {"ftol": 0, "gtol": 1e-12}
    best = minimize(dual, np.zeros(len(edges)), jac=True, bounds=bounds, options=options)
    return np.asarray(softmax(-best.x @ edges))
