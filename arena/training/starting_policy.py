"""Going on from a policy: which one a best response starts from, and giving it new bet sizes."""

import math
from typing import Any

import numpy as np

from arena.config.structure import Structure
from arena.encoding.layout import Layout
from arena.encoding.plan import FIRST_BET_SIZE, MIN_RAISE
from arena.seats.lineup.champions import fitting_champion
from arena.seats.lineup.player import load_player
from arena.seats.lineup.policies.file_format import Layer
from arena.seats.lineup.policies.npz import Policy

NO_START = "none"
ODD_SIZES = (0.2, 0.55, 2.6)  # pots: a response adds these, which few bots choose or expect
USUAL_SIZES = (0.33, 0.75, 1.25)
NEW_SIZE_LOGIT = -1.5  # beside that of the nearest size that the policy knows


def response_options(structure: Structure, given: dict[str, Any]) -> dict[str, Any]:
    """Fill in a best response's starting policy and bet sizes, unless they were given."""
    options = dict(given)
    if not {"start", "hidden", "layout"} & given.keys():
        options["start"] = fitting_champion(structure)
    if options.get("start") in (None, NO_START):
        options.pop("start", None)
    if "bet_sizes" not in options and not isinstance(options.get("layout"), Layout | dict):
        bot = load_player(options["start"]).bot if "start" in options else None
        known = bot.training.layout.bet_sizes if isinstance(bot, Policy) else USUAL_SIZES
        options["bet_sizes"] = sorted({*known, *ODD_SIZES})
    return options


def layers_for(policy: Policy, layout: Layout) -> list[Layer]:
    """Return a policy's layers, with outputs for the bet sizes of a layout like its own.

    A new size starts as a less likely copy of the nearest that the policy knows.
    """
    known, (*hidden, (weights, biases)) = policy.training.layout.bet_sizes, policy.layers

    def nearest(size: float) -> int:
        distances = [abs(math.log(other / size)) for other in known]
        return FIRST_BET_SIZE + int(np.argmin(distances)) if known else MIN_RAISE

    later = range(FIRST_BET_SIZE + len(known), len(biases))
    sources = [*range(FIRST_BET_SIZE), *map(nearest, layout.bet_sizes), *later]
    biases = biases[sources]
    for i, size in enumerate(layout.bet_sizes):
        biases[FIRST_BET_SIZE + i] += NEW_SIZE_LOGIT * (size not in known)
    return [*hidden, (weights[:, sources], biases)]
