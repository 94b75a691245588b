"""A solve takes far longer than a tournament, so `nash` reads its ranges from a small network that
was fitted to thousands of them. `scripts/nash_ranges.py` makes it."""

from pathlib import Path
from typing import Any

import numpy as np

import arena
from arena import Action, helpers
from arena.helpers import CompiledView

from .reads import MEMORY, watch
from .spots import FEATURES, describe, stake
from .tag import STYLE, play

_network = np.load(Path(__file__).with_name("nash.npy"))
# A row for each unit, or for each hand, that ends with its bias.
FIRST, SECOND, BY_HAND = (_network[name].copy() for name in ("first", "second", "by_hand"))
UNITS, PATTERNS = len(FIRST), len(SECOND)
MAX_IN_A_POT = 3


def is_push_or_fold(view: CompiledView, short: float) -> bool:
    """Whether stacks are short, and all who have spoken have folded or are as good as all in."""
    if view.street or not (helpers.is_holdem(view) and helpers.is_no_limit(view)):
        return False
    if view.to_call == 0 or helpers.effective_stack(view) > short * view.big_blind:
        return False
    entered = 0
    for move in view.history:
        if move.kind != helpers.FOLDED:
            covers = view.bets[move.seat] >= stake(view, view.seat)
            if move.seat == view.seat or (view.stacks[move.seat] and not covers):
                return False
            entered += 1
    return entered < MAX_IN_A_POT


def weigh(weights: Any, inputs: Any) -> float:
    total = weights[len(inputs)]
    for i in range(len(inputs)):
        total += weights[i] * inputs[i]
    return float(total)


def is_in_range(view: CompiledView, scratch: Any) -> bool:
    features, units = scratch[:FEATURES], scratch[FEATURES : FEATURES + UNITS]
    patterns = scratch[FEATURES + UNITS :]
    describe(view, features)
    for i in range(UNITS):
        units[i] = max(weigh(FIRST[i], features), 0.0)
    for i in range(PATTERNS):
        patterns[i] = max(weigh(SECOND[i], units), 0.0)
    return weigh(BY_HAND[helpers.chart_index(view)], patterns) > 0


@arena.compiled(memory=MEMORY + FEATURES + UNITS + PATTERNS, **STYLE)
def nash(view: CompiledView, params: Any, memory: Any) -> Action:
    """Plays push/fold equilibrium ranges when short, by ICM, and as tag when deep."""
    if not is_push_or_fold(view, params.short):
        return play(view, params, memory)
    watch(view, memory)
    return Action.all_in() if is_in_range(view, memory[MEMORY:]) else Action.fold()
