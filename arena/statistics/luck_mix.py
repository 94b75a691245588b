"""Mixing the kernel's details of luck into the terms that are fitted for each bot.

The kernel measures more details than a run could fit, so fixed weights combine them.
"""

import numpy as np

from arena.statistics.arrays import Floats, Records
from arena.tournament.luck import terms as term
from arena.tournament.luck.weights import WEIGHTS

_HITS = np.arange(term.HITS, term.HOLES).reshape(term.ROLES, term.HIT_KINDS)
_HOLES = np.arange(term.HOLES, term.BY_STACK).reshape(term.ROLES, term.HOLE_SPOTS, term.HOLE_KINDS)

# Details that are terms as they stand.
_SINGLES = [*range(term.ALL_IN, term.FLOP), *range(term.BY_STACK, term.DETAILS)]
# Details that are weighted and added up.
_GROUPS = [
    [term.FLOP, term.TURN, term.LATER_STREET],
    [term.FLOP_BEHIND, term.TURN_BEHIND, term.LOOSE_POT],
    [term.OTHERS_POT],
    *_HITS,
    *_HOLES[term.PLAYER],
    _HOLES[term.RIVAL].ravel(),
    _HOLES[term.ONLOOKER].ravel(),
]
# Where bots differ most from the weights, added up evenly: in how far they go with a hit, in what
# they pay off with, and in which starting hands they play.
_STYLES = [
    *_HITS[term.PLAYER, [0, 1, 4], None],
    *_HITS[term.RIVAL, [0, 1, 4, 5], None],
    *_HOLES[term.PLAYER].T[[0, 1, 5, 6]],
]

PRIOR = np.r_[WEIGHTS[_SINGLES], np.ones(len(_GROUPS)), np.zeros(len(_STYLES))]


def terms_of(records: Records) -> Floats:
    """Return the luck in the kernel's records, by entry and then by term."""
    # A matrix product's rounding would vary with the size of the batch.
    details = np.ascontiguousarray(records["terms"].T)
    groups = [sum(WEIGHTS[i] * details[i] for i in group) for group in _GROUPS]
    styles = [sum(details[i] for i in style) for style in _STYLES]
    return np.column_stack([*details[_SINGLES], *groups, *styles])


def rival_terms(records: Records, bots: int) -> Floats:
    """Return the further terms that a small line-up has for each of its bots."""
    count = term.RIVAL_TERMS * bots if bots <= term.MAX_RIVALS else 0
    return records["rivals"][:, :count].copy()
