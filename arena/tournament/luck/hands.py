"""The luck of a whole hand, weighted by the stacks before it.

The same equity is worth more to some bots than to others, and it matters who else has the chips.
"""

import math
from typing import Any

import numpy as np

from arena.engine.state import has
from arena.jit.decorator import kernel
from arena.jit.vectors import sum_lanes
from arena.tournament.batch import Batch
from arena.tournament.icm import CASES, load_cases
from arena.tournament.luck import terms as term
from arena.tournament.luck.streets import SHALLOW
from arena.tournament.luck.terms import (
    MAX_RIVALS,
    Luck,
    aggression,
    chips_dealt_in,
    looseness,
    luck_at,
    rival_term,
    seat_floats,
)
from arena.tournament.luck.weights import WEIGHTS
from arena.tournament.state import Setup, Table, Tournament, bots_of, tiers_of

HAND_WEIGHTS: Any = np.pad(WEIGHTS[: term.BY_STACK], (0, -term.BY_STACK % CASES))


@kernel
def mean_pool(setup: Setup) -> float:
    mean, below = 0.0, 0.0
    for tier in tiers_of(setup):
        mean, below = mean + (tier.odds_below - below) * tier.pool, tier.odds_below
    return mean


@kernel
def weighted_total(luck: Luck) -> float:
    """Return the weighted sum of the terms that are credited during a hand."""
    sums = load_cases(HAND_WEIGHTS, 0) * load_cases(luck.terms, 0)
    for start in range(CASES, len(HAND_WEIGHTS), CASES):
        sums += load_cases(HAND_WEIGHTS, start) * load_cases(luck.terms, start)
    return sum_lanes(sums)


@kernel(separate=True)
def credit_hand(setup: Setup, batch: Batch, tournament: Tournament, table: Table) -> None:
    """Add a finished hand's luck terms. Call it before `close_hand` updates the reads."""
    hand, lucks, chips = table.hand, seat_floats(), chips_dealt_in(table.hand)
    for seat in range(hand.seats):
        if has(table.occupied, seat):
            luck = luck_at(setup, batch, tournament, hand, seat)
            total = weighted_total(luck)
            lucks[seat], luck.total = total - luck.total, total
            if tournament.hand_number == 1 and len(tiers_of(setup)) > 1:
                pool = tiers_of(setup)[tournament.tier].pool
                luck.terms[term.JACKPOT] = (pool - mean_pool(setup)) / setup.entrants
    for seat in range(hand.seats):
        if setup.cash or not has(table.occupied, seat):
            continue
        luck = luck_at(setup, batch, tournament, hand, seat)
        share = hand.starting_stacks[seat] / chips
        luck.terms[term.BY_STACK] += lucks[seat] * share
        luck.terms[term.BY_BLINDS] += lucks[seat] * min(SHALLOW * hand.big_blind / chips, 1.0)
        for other in range(hand.seats):
            if other != seat and has(table.occupied, other):
                theirs = lucks[other] * math.sqrt(share) * (1 - share)
                luck.terms[term.OF_THE_LOOSE] += theirs * looseness(tournament, hand, other)
                luck.terms[term.OF_THE_AGGRESSIVE] += theirs * aggression(tournament, hand, other)
                if len(bots_of(setup)) <= MAX_RIVALS:
                    rival = luck.rivals[rival_term(setup, tournament, hand, other) :]
                    its_share = hand.starting_stacks[other] / chips
                    rival[term.ITS_LUCK] += theirs
                    rival[term.ITS_LUCK_BY_STACK] += theirs * its_share
                    rival[term.LUCK_AGAINST_IT] += lucks[seat] * its_share
